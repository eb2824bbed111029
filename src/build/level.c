/* Loading, reloading, editing and saving a level. */
#include "format/level.h"

#include "base/report.h"
#include "build/scene.h"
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

static void run_domain_checks(ens_content *content, ens_report *report) {
    const ens_table *checks = &content->project.registry->tables[ENS_CHECKS];
    ens_scene *scene = checks->entries.count > 0 ? ens_scene_for_checks(content, report) : NULL;
    if (!scene) return;
    scene->report = report;
    for (size_t i = 0; i < checks->entries.count; i++) {
        const ens_entry *entry = &checks->entries.items[i];
        if (entry->check) entry->check(scene, report, entry->check_user);
    }
    ens_dispose(scene);
}

/* Takes over `doc`, which may be NULL. `found` holds the problems from reading it. A content
 * takes those over too, so `found` is left with problems only where there is none. */
static ens_content *check_text(const ens_level *level, ens_json_doc *doc, ens_stamp file,
                               ens_stamp_set *seen, ens_report *found) {
    ens_content *content =
        doc ? ens_content_make(&level->desc, doc, level->content, seen, found) : NULL;
    if (!content) return NULL;
    run_domain_checks(content, found);
    if (!ens_stamp_set_add(&content->shelf.files, file)) ens_report_out_of_memory(found);
    if (found->out_of_memory) {
        ens_content_release(content);
        return NULL;
    }
    content->problems = *found;
    *found = (ens_report){.alloc = found->alloc};
    return content;
}

static void take_content(ens_level *level, ens_content *content) {
    ens_content_release(level->content);
    level->content = content;
    ens_stamp_set_free(&level->refused);
}

static bool hand_over_problems(const ens_content *content, ens_report *found, ens_report *report) {
    bool had_run_out = report && report->out_of_memory;
    ens_report_append(report, content ? &content->problems : found);
    ens_report_free(found);
    return !report || had_run_out || !report->out_of_memory;
}

ens_level *ens_load(const ens_load_desc *desc, ens_report *report) {
    if (!desc || (!desc->path && !desc->text)) {
        ens_report_error(report, "cannot-read", NULL, "there is no path and no text to load");
        return NULL;
    }
    const ens_allocator *alloc = &desc->env.alloc;
    ens_level *level = ens_alloc(alloc, 1, sizeof *level);
    if (level) *level = (ens_level){.arena.alloc = *alloc, .refused = ens_stamp_set_make(*alloc)};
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
    level->content = check_text(level, doc, level->file, NULL, &found);
    if (hand_over_problems(level->content, &found, report) && level->content) return level;
    ens_unload(level);
    return NULL;
}

void ens_unload(ens_level *level) {
    if (!level) return;
    ens_allocator alloc = level->arena.alloc;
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

const char *ens_level_text(ens_level *level, size_t *size) {
    const ens_buffer *text = &level->content->doc->text;
    if (size) *size = text->size;
    return text->bytes;
}

void ens_level_text_range(const ens_level *level, size_t at, size_t size, ens_buffer *out) {
    ens_buffer_add(out, level->content->doc->text.bytes + at, size);
}

bool ens_level_splices(ens_level *level, const ens_edit *edits, size_t count, ens_arena *arena,
                       ens_splice_list *splices, ens_report *report) {
    return ens_json_splices(level->content->doc, edits, count, arena, splices, report);
}

/* `problems` gets all that the level then has, and `report` the cause of a failure. */
static bool splice_level(ens_level *level, ens_splice_list splices, ens_report *problems,
                         ens_report *report) {
    ens_json_doc *old = level->content->doc;
    if (!ens_splices_fit(splices, old->text.size))
        return ens_report_error(report, "bad-edit", old->file, "the changes do not fit the text");
    ens_report found = {.alloc = level->arena.alloc};
    ens_buffer text = {.alloc = level->arena.alloc};
    ens_add_spliced(&text, old->text.bytes, 0, old->text.size, splices);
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

bool ens_level_splice(ens_level *level, const ens_splice *splices, size_t count,
                      ens_report *report) {
    return level && splice_level(level, (ens_splice_list){splices, count}, NULL, report);
}

bool ens_level_edit(ens_level *level, const ens_edit *edits, size_t count, ens_report *report) {
    if (!level) return false;
    ens_arena arena = {.alloc = level->arena.alloc};
    ens_splice_list splices;
    bool is_done = ens_level_splices(level, edits, count, &arena, &splices, report) &&
                   splice_level(level, splices, report, report);
    ens_arena_free(&arena);
    return is_done;
}

bool ens_level_save(ens_level *level, ens_report *report) {
    if (!level) return false;
    const ens_env *env = &level->desc.env;
    const ens_json_doc *doc = level->content->doc;
    ens_buffer bytes = {.alloc = env->alloc};
    ens_encode_text(doc->encoding, doc->text.bytes, doc->text.size, &bytes);
    bool is_saved = bytes.failed ? ens_report_out_of_memory(report)
                                 : ens_file_save(env, doc->file, bytes.bytes, bytes.size, report);
    ens_buffer_free(&bytes);
    if (is_saved) {
        level->file = ens_stamp_of(env, level->desc.path);
        ens_stamp_set_renew(&level->content->shelf.files, level->file);
        ens_stamp_set_free(&level->refused);
    }
    return is_saved;
}
