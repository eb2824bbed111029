/* Loading, reloading, editing and saving a level. */
#include "format/level.h"

#include "base/report.h"
#include "base/text.h"
#include "build/scene.h"
#include "format/amendment.h"
#include "format/splice.h"

static bool copy_description(ens_level *level, const ens_load_desc *desc) {
    ens_arena *arena = &level->arena;
    ens_load_desc *copy = &level->desc;
    *copy = *desc;
    copy->text = NULL;
    copy->path = ens_arena_string(arena, desc->path ? desc->path : "");
    copy->project = ens_arena_string(arena, desc->project);
    copy->env.root = ens_arena_string(arena, desc->env.root);
    copy->env.cache = ens_arena_string(arena, desc->env.cache);
    ens_library_desc *libraries = ENS_NEW(arena, ens_library_desc, desc->library_count);
    for (size_t i = 0; libraries && i < desc->library_count; i++) {
        libraries[i].name = ens_arena_string(arena, desc->libraries[i].name);
        libraries[i].url = ens_arena_string(arena, desc->libraries[i].url);
    }
    ens_preset *presets = ens_arena_copy(arena, desc->presets, desc->preset_count, sizeof *presets);
    for (size_t i = 0; presets && i < desc->preset_count; i++) {
        presets[i].name = ens_arena_string(arena, presets[i].name);
    }
    copy->libraries = libraries;
    copy->presets = presets;
    return !arena->failed;
}

static void run_content_checks(const ens_content *content, ens_report *report) {
    const ens_table *checks = &content->project.registry->tables[ENS_CHECKS];
    for (size_t i = 0; i < checks->entries.count; i++) {
        const ens_entry *entry = &checks->entries.items[i];
        if (entry->content_check) entry->content_check(content, report);
    }
}

/* Makes `*scene`, or brings it up to the content. */
static void run_scene_checks(ens_content *content, ens_scene **scene, ens_report *report) {
    const ens_table *checks = &content->project.registry->tables[ENS_CHECKS];
    bool needs_scene = false;
    for (size_t i = 0; i < checks->entries.count; i++)
        needs_scene |= checks->entries.items[i].check != NULL;
    if (!needs_scene) return;
    if (*scene && !ens_scene_sync(*scene, content, (ens_insertion){0}, NULL, report)) return;
    if (!*scene) *scene = ens_scene_for_checks(content, report);
    if (!*scene) return;
    (*scene)->report = report;
    for (size_t i = 0; i < checks->entries.count; i++) {
        const ens_entry *entry = &checks->entries.items[i];
        if (entry->check) entry->check(*scene, report, entry->check_user);
    }
    (*scene)->report = NULL;
}

/* Takes over `doc`, which may be NULL. `found` holds the problems from reading it. A content
 * takes those over too, so `found` is left with problems only where there is none. */
static ens_content *check_text(const ens_level *level, ens_json_doc *doc, ens_stamp file,
                               ens_stamp_set *seen, ens_report *found) {
    ens_content *content =
        doc ? ens_content_make(&level->desc, level->bundle, doc, level->content, seen, found)
            : NULL;
    if (!content) return NULL;
    ens_scene *scene = NULL;
    run_content_checks(content, found);
    run_scene_checks(content, &scene, found);
    ens_dispose(scene);
    if (!ens_stamp_set_add(&content->shelf.files, file)) ens_report_out_of_memory(found);
    if (found->out_of_memory) {
        ens_content_release(content);
        return NULL;
    }
    content->problems = *found;
    *found = (ens_report){.alloc = found->alloc};
    return content;
}

static void drop_check_scene(ens_level *level) {
    ens_dispose(level->check_scene);
    level->check_scene = NULL;
}

static void note_change(ens_level *level) {
    ens_stamp_set_free(&level->refused);
    ens_buffer_free(&level->whole_text);
}

static size_t registry_version(const ens_level *level) {
    return level->desc.registry ? level->desc.registry->version : 0;
}

static void take_content(ens_level *level, ens_content *content) {
    drop_check_scene(level);
    ens_content_release(level->content);
    level->content = content;
    if (content) level->registry_version = registry_version(level);
    note_change(level);
}

static bool hand_over(const ens_report *problems, ens_report *report) {
    bool had_run_out = report && report->out_of_memory;
    ens_report_append(report, problems);
    return !report || had_run_out || !report->out_of_memory;
}

static bool hand_over_problems(const ens_content *content, ens_report *found, ens_report *report) {
    bool is_told = hand_over(content ? &content->problems : found, report);
    ens_report_free(found);
    return is_told;
}

ens_level *ens_load(const ens_load_desc *desc, ens_report *report) {
    return ens_load_bundled(desc, NULL, report);
}

ens_level *ens_load_bundled(const ens_load_desc *desc, const ens_bundle *bundle,
                            ens_report *report) {
    if (!desc || (!desc->path && !desc->text)) {
        ens_report_error(report, "cannot-read", NULL, "there is no path and no text to load");
        return NULL;
    }
    const ens_allocator *alloc = &desc->env.alloc;
    ens_level *level = ens_alloc(alloc, 1, sizeof *level);
    if (level)
        *level = (ens_level){.arena.alloc = *alloc,
                             .bundle = bundle,
                             .refused = ens_stamp_set_make(*alloc),
                             .whole_text.alloc = *alloc};
    if (!level || !copy_description(level, desc)) {
        ens_unload(level);
        ens_report_out_of_memory(report);
        return NULL;
    }
    const char *path = level->desc.path;
    ens_report found = {.alloc = *alloc};
    level->file = ens_stamp_of(&desc->env, path);
    ens_json_doc *doc = desc->text
                            ? ens_json_parse(alloc, path, desc->text, desc->text_size, &found)
                            : ens_json_load(&desc->env, path, &found);
    take_content(level, check_text(level, doc, level->file, NULL, &found));
    if (hand_over_problems(level->content, &found, report) && level->content) return level;
    ens_unload(level);
    return NULL;
}

void ens_unload(ens_level *level) {
    if (!level) return;
    ens_allocator alloc = level->arena.alloc;
    for (ens_scene *scene = level->scenes; scene; scene = scene->next) scene->link = NULL;
    take_content(level, NULL);
    ens_arena_free(&level->arena);
    ens_free(&alloc, level);
}

const ens_json *ens_level_document(const ens_level *level) {
    return level ? &level->content->doc->root : NULL;
}

const ens_json *ens_level_values(const ens_level *level) {
    return level ? level->content->values : NULL;
}

ens_string_list ens_level_objectives(const ens_level *level) {
    return level ? level->content->objectives : (ens_string_list){0};
}

ens_string_list ens_level_files(const ens_level *level) {
    if (!level) return (ens_string_list){0};
    const ens_stamp_set *files = &level->content->shelf.files;
    return (ens_string_list){files->present.items, files->present.count};
}

bool ens_level_is_stale(const ens_level *level) {
    if (!level) return false;
    bool was_refused = level->refused.stamps.count > 0;
    return ens_stamp_set_is_stale(was_refused ? &level->refused : &level->content->shelf.files,
                                  &level->desc.env);
}

static bool read_again(ens_level *level, bool takes_errors, ens_report *report) {
    if (!level) return false;
    const ens_env *env = &level->desc.env;
    ens_report found = {.alloc = env->alloc};
    ens_stamp file = ens_stamp_of(env, level->desc.path);
    ens_stamp_set seen = ens_stamp_set_make(env->alloc);
    if (!ens_stamp_set_add(&seen, file)) ens_report_out_of_memory(&found);
    ens_json_doc *doc = ens_json_load(env, level->desc.path, &found);
    ens_content *content = check_text(level, doc, file, &seen, &found);

    bool had_memory = !found.out_of_memory;
    had_memory &= hand_over_problems(content, &found, report);
    takes_errors |= level->content->problems.errors > 0;
    bool is_taken = had_memory && content && (takes_errors || content->problems.errors == 0);
    if (is_taken) {
        take_content(level, content);
        level->file = file;
    } else {
        ens_content_release(content);
    }
    if (!is_taken && had_memory) {
        ens_stamp_set older = level->refused;
        level->refused = seen;
        seen = older;
    }
    ens_stamp_set_free(&seen);
    return is_taken;
}

bool ens_level_reload(ens_level *level, ens_report *report) {
    return read_again(level, false, report);
}

bool ens_level_reread(ens_level *level, ens_report *report) {
    return read_again(level, true, report);
}

const ens_report *ens_level_problems(ens_level *level) {
    return &level->content->problems;
}

/* ---- Its text ---- */

size_t ens_level_text_size(const ens_level *level) {
    return ens_json_text_size(level->content->doc);
}

const char *ens_level_text(ens_level *level, size_t *size) {
    const ens_json_doc *doc = level->content->doc;
    const ens_buffer *text = doc->grafts.count > 0 ? &level->whole_text : &doc->text;
    if (!text->bytes) {
        ens_buffer_free(&level->whole_text);
        ens_json_add_text(doc, 0, ens_json_text_size(doc), &level->whole_text);
    }
    if (size) *size = text->size;
    return text->bytes;
}

void ens_level_text_range(const ens_level *level, size_t at, size_t size, ens_buffer *out) {
    ens_json_add_text(level->content->doc, at, size, out);
}

/* ---- Editing ---- */

bool ens_level_splices(ens_level *level, const ens_edit *edits, size_t count, ens_arena *arena,
                       ens_splice_list *splices, ens_report *report) {
    return ens_json_splices(level->content->doc, edits, count, arena, splices, report);
}

static bool has_other_stale_file(const ens_level *level) {
    const ens_stamp_set *files = &level->content->shelf.files;
    for (size_t i = 0; i < files->stamps.count; i++) {
        const ens_stamp *stamp = &files->stamps.items[i];
        if (!ens_same(stamp->path, level->file.path) && ens_stamp_is_stale(&level->desc.env, stamp))
            return true;
    }
    return false;
}

static bool may_amend(const ens_level *level) {
    for (const ens_scene *scene = level->scenes; scene; scene = scene->next) {
        if (scene->is_busy) return false;
    }
    return level->registry_version == registry_version(level);
}

static bool hold_amended_pieces(ens_scene *scene, ens_amendment *amendment) {
    if (!scene || scene->layout.content != amendment->content) return true;
    for (size_t i = 0; i < amendment->pieces.count && !amendment->scratch.failed; i++) {
        if (!ens_hold_piece(&scene->holds, &scene->layout.landing,
                            amendment->pieces.items[i].index))
            amendment->scratch.failed = true;
    }
    return !amendment->scratch.failed;
}

/* Content checks look at every piece, but at no pose. So after a mere move they would again find
 * nothing, if they found nothing before. */
static void check_amended(ens_level *level, ens_amendment *amendment) {
    ens_content *content = level->content;
    if (amendment->changes_settings || content->problems.count > content->checked_count)
        run_content_checks(content, &amendment->found);
    run_scene_checks(content, &level->check_scene, &amendment->found);
}

typedef enum edit_outcome { EDIT_MADE, EDIT_DECLINED, EDIT_FAILED } edit_outcome;

/* Here and below, `problems` gets all that the level then has, and `report` the cause of a failure.
 */
static edit_outcome amend_level(ens_level *level, ens_splice_list splices, ens_report *problems,
                                ens_report *report) {
    ens_amendment amendment;
    bool is_made = ens_amendment_begin(&amendment, level->content, splices) &&
                   hold_amended_pieces(level->check_scene, &amendment);
    for (ens_scene *scene = level->scenes; is_made && scene; scene = scene->next)
        is_made = hold_amended_pieces(scene, &amendment);
    is_made = is_made && ens_amendment_make(&amendment);
    if (is_made) check_amended(level, &amendment);
    is_made = is_made && ens_amendment_list_problems(&amendment);
    bool is_told = !is_made || hand_over(&amendment.problems, problems);

    if (is_made && is_told) {
        note_change(level);
    } else {
        drop_check_scene(level);
    }
    if (ens_amendment_end(&amendment, is_made && is_told) && is_told)
        return is_made ? EDIT_MADE : EDIT_DECLINED;
    ens_report_out_of_memory(report);
    return EDIT_FAILED;
}

static bool check_spliced_text(ens_level *level, ens_splice_list splices, ens_report *problems,
                               ens_report *report) {
    const ens_json_doc *old = level->content->doc;
    ens_report found = {.alloc = level->arena.alloc};
    ens_buffer text = {.alloc = level->arena.alloc};
    ens_json_add_spliced(&text, old, 0, ens_json_text_size(old), splices);
    ens_json_doc *doc = ens_json_adopt(old->file, &text, &found);
    if (doc) doc->encoding = old->encoding;
    ens_content *content = check_text(level, doc, level->file, NULL, &found);
    if (!hand_over_problems(content, &found, content ? problems : report) || !content) {
        ens_content_release(content);
        return false;
    }
    take_content(level, content);
    return true;
}

static bool splice_level(ens_level *level, ens_splice_list splices, bool trusts_files,
                         ens_report *problems, ens_report *report) {
    if (!ens_splices_fit(splices, ens_level_text_size(level))) {
        return ens_report_error(report, "bad-edit", level->content->doc->file,
                                "the changes do not fit the text");
    }
    edit_outcome outcome = EDIT_DECLINED;
    if (may_amend(level) && (trusts_files || !has_other_stale_file(level)))
        outcome = amend_level(level, splices, problems, report);
    if (outcome == EDIT_DECLINED) return check_spliced_text(level, splices, problems, report);
    return outcome == EDIT_MADE;
}

bool ens_level_splice(ens_level *level, const ens_splice *splices, size_t count,
                      ens_report *report) {
    return level && splice_level(level, (ens_splice_list){splices, count}, true, NULL, report);
}

bool ens_level_edit(ens_level *level, const ens_edit *edits, size_t count, ens_report *report) {
    if (!level) return false;
    ens_arena arena = {.alloc = level->arena.alloc};
    ens_splice_list splices;
    bool is_done = ens_level_splices(level, edits, count, &arena, &splices, report) &&
                   splice_level(level, splices, false, report, report);
    ens_arena_free(&arena);
    return is_done;
}

bool ens_level_save(ens_level *level, ens_report *report) {
    if (!level) return false;
    const ens_env *env = &level->desc.env;
    const ens_json_doc *doc = level->content->doc;
    ens_buffer bytes = {.alloc = env->alloc};
    size_t size;
    const char *text = ens_level_text(level, &size);
    if (text) ens_encode_text(doc->encoding, text, size, &bytes);
    bool is_saved = !text || bytes.failed
                        ? ens_report_out_of_memory(report)
                        : ens_file_save(env, doc->file, bytes.bytes, bytes.size, report);
    ens_buffer_free(&bytes);
    if (is_saved) {
        level->file = ens_stamp_of(env, level->desc.path);
        ens_stamp_set_renew(&level->content->shelf.files, level->file);
        ens_stamp_set_free(&level->refused);
    }
    return is_saved;
}
