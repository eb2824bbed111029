/* The level's problems. Checking lists all of its own each time, but a rebuild reports only on the
 * pieces that it touched, so those are kept here for as long as they hold. */
#include "base/report.h"
#include "base/text.h"
#include "editor/model/state.h"
#include "format/splice.h"
#include "world/host.h"

#include <string.h>

/* ---- From building ---- */

static const ens_content_piece *piece_at_fault(const ens_workspace *workspace, size_t fault) {
    const char *id = fault < workspace->culprits.count ? workspace->culprits.items[fault] : NULL;
    if (!workspace->scene || !id) return NULL;
    const ens_content *content = workspace->scene->layout.content;
    uint32_t index = ens_content_find(content, id);
    return index == ENS_NONE ? NULL : &content->pieces[index];
}

static bool has_failed_link(const ens_scene *scene, const char *id) {
    for (size_t i = 0; i < scene->bindings.count; i++) {
        const ens_binding *binding = scene->bindings.items[i];
        if (binding->has_failed && binding->is_bound && ens_same(binding->context.id, id))
            return true;
    }
    return false;
}

static bool still_holds(const ens_workspace *workspace, size_t number, const ens_map *touched) {
    const ens_problem *fault = &workspace->faults.problems[number];
    const ens_scene *scene = workspace->scene;
    if (ens_same(fault->code, "placement-degraded")) return ens_scene_placement(scene).degraded;
    const ens_content_piece *piece = piece_at_fault(workspace, number);
    if (!piece || ens_map_get(touched, piece->id) != ENS_NONE) return false;
    if (ens_same(fault->code, "link-failed")) return has_failed_link(scene, piece->id);
    uint32_t index = (uint32_t)(piece - scene->layout.content->pieces);
    return ens_scene_slot(scene, index)->has_node != ens_same(fault->code, "host-refused");
}

/* Gathers the ids of the pieces that were built again, and the messages that were told again. */
static bool gather_news(ens_map *news, const ens_report *found, const ens_changes *changes) {
    const ens_string_list lists[] = {changes->added, changes->moved, changes->changed};
    bool has_memory = true;
    for (size_t i = 0; i < ENS_COUNT(lists); i++) {
        for (size_t j = 0; j < lists[i].count; j++)
            has_memory &= ens_map_put(news, lists[i].items[j], 0);
    }
    for (size_t i = 0; i < found->count; i++) {
        const ens_problem *problem = &found->problems[i];
        bool is_single = ens_same(problem->code, "placement-degraded");
        has_memory &= ens_map_put(news, is_single ? problem->code : problem->message, 0);
    }
    return has_memory;
}

/* A host can only say so by refusing a piece. */
static bool has_run_out(const ens_report *found) {
    for (size_t i = 0; i < found->count; i++) {
        if (ens_ends_with_nocase(found->problems[i].message, ENS_NO_MEMORY)) return true;
    }
    return found->out_of_memory;
}

/* With room for the old faults too. NULL if there are none at all, or memory runs out. */
static const char **list_culprits(ens_workspace *workspace, ens_report *found) {
    size_t room = found->count + workspace->faults.count;
    if (room == 0) return NULL;
    const char **ids = (const char **)ens_alloc_zeroed(&workspace->env.alloc, room, sizeof *ids);
    const ens_scene *scene = workspace->scene;
    bool has_memory = ids != NULL;
    for (size_t i = 0; has_memory && scene && i < scene->blames.count; i++) {
        ens_blame blame = scene->blames.items[i];
        if (blame.problem >= found->count) continue;
        ids[blame.problem] = ens_intern(workspace, blame.id);
        has_memory = ids[blame.problem] != NULL;
    }
    if (!has_memory) ens_log_out_of_memory(workspace);
    return ids;
}

void ens_keep_faults(ens_workspace *workspace, ens_report *found, const ens_changes *changes) {
    ens_report *old = &workspace->faults;
    ens_map news = {.alloc = workspace->env.alloc};
    if (changes && old->count > 0 && !gather_news(&news, found, changes))
        ens_report_out_of_memory(found);
    const char **culprits = list_culprits(workspace, found);
    size_t count = culprits ? found->count : 0;
    for (size_t i = 0; culprits && changes && i < old->count; i++) {
        const ens_problem *fault = &old->problems[i];
        bool is_retold = ens_map_get(&news, fault->message) != ENS_NONE ||
                         ens_map_get(&news, fault->code) != ENS_NONE;
        if (is_retold || !still_holds(workspace, i, &news)) continue;
        const ens_content_piece *piece = piece_at_fault(workspace, i);
        ens_report_add(found, fault);
        if (found->count > count) culprits[count++] = piece ? workspace->culprits.items[i] : NULL;
    }
    ens_map_free(&news);
    if (has_run_out(found)) ens_log_out_of_memory(workspace);
    ens_report_free(old);
    *old = *found;
    ens_array_free(&workspace->env.alloc, &workspace->culprits);
    workspace->culprits.items = culprits;
    workspace->culprits.count = count;
    workspace->problems_are_fresh = false;
}

/* Edits move the text about, so a fault's place is found again. */
static void add_fault(ens_workspace *workspace, size_t number) {
    const ens_problem *fault = &workspace->faults.problems[number];
    const ens_content_piece *piece = piece_at_fault(workspace, number);
    ens_json_fault place = {fault->severity, fault->code, .value = piece ? piece->source : NULL};
    if (piece) {
        place.below = strstr(fault->path, "/subsystems/");
        if (!place.below) place.below = strstr(fault->path, "/features/");
    } else if (ens_same(fault->code, "placement-degraded")) {
        place.below = "/placement";
    } else {
        ens_report_add(&workspace->problems, fault);
        return;
    }
    ens_instance_report(piece ? piece->instance : workspace->level->content->top,
                        &workspace->problems, place, "%s", fault->message);
}

const ens_report *ens_workspace_problems(ens_workspace *workspace) {
    if (!workspace->level) return &workspace->faults;
    if (workspace->faults.count == 0) return ens_level_problems(workspace->level);
    if (workspace->problems_are_fresh) return &workspace->problems;
    ens_report_free(&workspace->problems);
    ens_report_append(&workspace->problems, ens_level_problems(workspace->level));
    for (size_t i = 0; i < workspace->faults.count; i++) add_fault(workspace, i);
    workspace->problems_are_fresh = true;
    return &workspace->problems;
}

/* ---- Where a problem sits ---- */

/* Takes "/3" off the front of a pointer; SIZE_MAX if it starts with no index. */
static size_t take_index(const char **pointer) {
    const char *at = *pointer;
    if (at[0] != '/' || !ens_is_digit(at[1])) return SIZE_MAX;
    size_t index = 0;
    for (at++; ens_is_digit(*at); at++) index = index * 10 + (size_t)(*at - '0');
    *pointer = at;
    return index;
}

static ens_item take_item(ens_workspace *workspace, ens_item owner, const char **pointer) {
    for (ens_item_kind kind = ENS_ITEM_PIECE; kind <= ENS_ITEM_LINK; kind++) {
        if (!ens_starts_with(*pointer, ens_list_pointer(kind))) continue;
        const char *rest = *pointer + strlen(ens_list_pointer(kind));
        size_t index = take_index(&rest);
        ens_item item = owner.kind == ENS_ITEM_DOCUMENT
                            ? ens_item_at(workspace, kind, index)
                            : ens_item_owned(workspace, owner, kind, index);
        if (item.kind == ENS_NO_ITEM) break;
        *pointer = rest;
        return take_item(workspace, item, pointer);
    }
    return owner;
}

/* The piece of the context that nests the document, however deep. */
static ens_item item_nesting(ens_workspace *workspace, const ens_document *document) {
    const ens_content *content = workspace->level->content;
    const ens_instance *last = NULL;
    for (size_t i = 0; i < content->piece_count; i++) {
        const ens_instance *instance = content->pieces[i].instance;
        bool is_new = !last || instance->doc != last->doc || instance->prefix != last->prefix;
        last = instance;
        if (!is_new || !instance->prefix[0] || !ens_same(instance->doc->file, document->path))
            continue;
        ens_item item = ens_item_of_id(workspace, ENS_ITEM_PIECE, instance->prefix);
        if (item.kind != ENS_NO_ITEM) return item;
    }
    return (ens_item){0};
}

/* In an instance, a problem with an override belongs to the piece that it changes. */
static ens_item item_overridden(ens_workspace *workspace, ens_document *document,
                                const char **pointer) {
    const char *overrides = strstr(*pointer, "/overrides/");
    if (!overrides || !ens_innermost(workspace)->shown.edits_instance) return (ens_item){0};
    const ens_json *value = ens_document_root(workspace, document);
    const char *rest = *pointer, *id = NULL;
    while (value && rest <= overrides) {
        if (rest == overrides) id = ens_get_string(value, "id", NULL);
        value = ens_json_step(value, &rest);
    }
    const ens_json *patch = ens_json_step(value, &rest);
    ens_buffer flat = {.alloc = workspace->env.alloc};
    ens_item item = {0};
    for (size_t i = 0; patch && i < workspace->contexts.count && item.kind == ENS_NO_ITEM; i++) {
        ens_buffer_truncate(&flat, 0);
        ens_buffer_format(&flat, "%s%s%s%s", workspace->contexts.items[i].shown.prefix,
                          id ? id : "", id ? "/" : "", patch->key);
        item = ens_item_of_id(workspace, ENS_ITEM_PIECE, ens_buffer_text(&flat));
    }
    ens_buffer_free(&flat);
    if (item.kind != ENS_NO_ITEM)
        *pointer = ens_item_override(workspace, item) == patch ? rest : "";
    return item;
}

ens_item ens_problem_item(ens_workspace *workspace, const ens_problem *problem,
                          const char **field) {
    const ens_context_state *context = ens_innermost(workspace);
    ens_document *document = context ? ens_find_document(workspace, problem->file) : NULL;
    const char *pointer = problem->path;
    ens_item item = document ? item_overridden(workspace, document, &pointer) : (ens_item){0};
    if (document && item.kind == ENS_NO_ITEM) {
        bool is_encounters_own = workspace->contexts.count == 1 && ens_is_encounter(workspace) &&
                                 document == ens_own_document(workspace);
        if (is_encounters_own && context->shown.edits_instance) {
            item = ENS_DOCUMENT_ITEM;
        } else if (document == context->document && !context->shown.is_generator) {
            item = take_item(workspace, ENS_DOCUMENT_ITEM, &pointer);
        } else {
            item = item_nesting(workspace, document);
            pointer = "";
        }
    }
    if (field) *field = item.kind == ENS_NO_ITEM ? "" : pointer;
    return item;
}

bool ens_fix_problem(ens_workspace *workspace, const ens_problem *problem) {
    ens_document *document = workspace->level ? ens_find_document(workspace, problem->file) : NULL;
    if (!document || !problem->fix) {
        ens_log(workspace, ENS_LOG_ERROR, "This problem has no one right fix.");
        return false;
    }
    ens_change *change = ens_change_begin(workspace, "Fix");
    ens_change_set_in(change, document, problem->path, problem->fix);
    return ens_change_commit(change);
}
