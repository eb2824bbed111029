/* Collecting a change, and making it a draft or a step. */
#include "base/math.h"
#include "base/text.h"
#include "editor/model/request.h"
#include "json/writer.h"

#include <string.h>

typedef struct wanted_item {
    ens_item_kind kind;
    const char *id;
} wanted_item;

struct ens_change {
    ens_workspace *workspace;
    ens_arena arena;
    const char *name, *refusal;
    ENS_ARRAY(ens_request) requests;
    ENS_ARRAY(wanted_item) selection;
};

double ens_tidy_number(double value) {
    if (!(fabs(value) < 1e9)) return value;
    return round(value * 1e6) / 1e6 + 0.0;
}

/* ---- Collecting ---- */

ens_change *ens_change_begin(ens_workspace *workspace, const char *name) {
    ens_change *change = ens_alloc(&workspace->env.alloc, 1, sizeof *change);
    name = ens_intern(workspace, name ? name : "Edit");
    if (change && name) {
        *change = (ens_change){.workspace = workspace, {.alloc = workspace->env.alloc}, name};
        return change;
    }
    ens_free(&workspace->env.alloc, change);
    ens_log_out_of_memory(workspace);
    return NULL;
}

void ens_change_drop(ens_change *change) {
    if (!change) return;
    ens_allocator alloc = change->arena.alloc;
    ens_array_free(&alloc, &change->requests);
    ens_array_free(&alloc, &change->selection);
    ens_arena_free(&change->arena);
    ens_free(&alloc, change);
}

ens_arena *ens_change_arena(ens_change *change) {
    return change ? &change->arena : NULL;
}

void ens_change_refuse(ens_change *change, const char *format, ...) {
    if (!change || change->refusal) return;
    va_list arguments;
    va_start(arguments, format);
    change->refusal = ens_arena_vformat(&change->arena, format, arguments);
    va_end(arguments);
}

/* A string that is NULL is one that memory ran out for. */
static void add_request(ens_change *change, ens_request request) {
    if (!change) return;
    bool is_pointer = !request.field || !request.field[0] || request.field[0] == '/';
    if (!is_pointer && request.verb != ENS_VERB_CREATE_FILE)
        ens_change_refuse(change, "The field \"%s\" is no JSON Pointer.", request.field);
    request.field = ens_arena_string(&change->arena, request.field);
    request.json = ens_arena_string(&change->arena, request.json);
    if (!request.field || !request.json ||
        !ens_array_push(&change->arena.alloc, &change->requests, request))
        change->arena.failed = true;
}

void ens_change_set(ens_change *change, ens_item item, const char *field, const char *json) {
    add_request(change, (ens_request){.verb = ENS_VERB_SET, item, field, json});
}

void ens_change_set_in(ens_change *change, ens_document *document, const char *pointer,
                       const char *json) {
    add_request(
        change,
        (ens_request){.verb = ENS_VERB_SET, .field = pointer, .json = json, .document = document});
}

void ens_change_insert(ens_change *change, ens_item item, const char *field, const char *json) {
    add_request(change, (ens_request){.verb = ENS_VERB_INSERT, item, field, json});
}

void ens_change_remove(ens_change *change, ens_item item, const char *field) {
    add_request(change, (ens_request){.verb = ENS_VERB_REMOVE, item, field, ""});
}

void ens_change_set_string(ens_change *change, ens_item item, const char *field, const char *text) {
    if (!change) return;
    ens_buffer quoted = {.alloc = change->arena.alloc};
    if (text) ens_buffer_add_quoted(&quoted, text);
    ens_change_set(change, item, field, quoted.failed ? NULL : quoted.bytes);
    ens_buffer_free(&quoted);
}

void ens_change_set_vec3(ens_change *change, ens_item item, const char *field, ens_vec3 value) {
    add_request(change, (ens_request){.verb = ENS_VERB_SET_VEC3, item, field, "", value});
}

void ens_change_add(ens_change *change, ens_item_kind kind, ens_item owner, const char *json) {
    if (!change) return;
    ens_change_insert(change, owner.kind == ENS_NO_ITEM ? ENS_DOCUMENT_ITEM : owner,
                      ens_arena_format(&change->arena, "%s/-", ens_list_pointer(kind)), json);
}

void ens_change_revert(ens_change *change, ens_item item, const char *field) {
    add_request(change, (ens_request){.verb = ENS_VERB_REVERT, item, field, ""});
}

void ens_change_create_file(ens_change *change, const char *path, const char *text) {
    add_request(change, (ens_request){.verb = ENS_VERB_CREATE_FILE, .field = path, .json = text});
}

void ens_change_select(ens_change *change, ens_item_kind kind, const char *id) {
    if (!change) return;
    wanted_item wanted = {kind, ens_arena_string(&change->arena, id)};
    if (!ens_array_push(&change->arena.alloc, &change->selection, wanted))
        change->arena.failed = true;
}

/* ---- The selection afterwards ---- */

/* An item that is given another id, or a link other ends, gets another key in the same place. */
typedef struct rekeyed_item {
    ens_item item;
    size_t index, count;
} rekeyed_item;

static rekeyed_item *note_rekeyed(ens_change *change) {
    ens_workspace *workspace = change->workspace;
    rekeyed_item *found = ENS_NEW(&change->arena, rekeyed_item, change->requests.count + 1);
    for (size_t i = 0, count = 0; found && i < change->requests.count; i++) {
        const ens_request *request = &change->requests.items[i];
        if (request->verb != ENS_VERB_SET || ens_request_reach(request) != ENS_REACH_STRUCTURE ||
            !ens_is_selected(workspace, request->item))
            continue;
        found[count++] = (rekeyed_item){request->item, ens_item_index(workspace, request->item),
                                        ens_item_count(workspace, request->item.kind)};
    }
    return found;
}

static void select_rekeyed(ens_workspace *workspace, const rekeyed_item *rekeyed) {
    for (; rekeyed->item.kind != ENS_NO_ITEM; rekeyed++) {
        ens_item item = rekeyed->item;
        if (ens_is_selected(workspace, item) ||
            ens_item_count(workspace, item.kind) != rekeyed->count)
            continue;
        item = item.owner ? ens_item_owned(workspace, ens_item_parent(workspace, item), item.kind,
                                           rekeyed->index)
                          : ens_item_at(workspace, item.kind, rekeyed->index);
        ens_select(workspace, (ens_item_list){&item, 1}, ENS_SELECT_ADD);
    }
}

static void select_wanted(const ens_change *change, ens_item *items) {
    for (size_t i = 0; i < change->selection.count; i++) {
        wanted_item wanted = change->selection.items[i];
        items[i] = ens_item_find(change->workspace, wanted.kind, wanted.id);
    }
    ens_select(change->workspace, (ens_item_list){items, change->selection.count}, ENS_SELECT_ONLY);
}

/* ---- Making it ---- */

static bool add_to_draft(ens_change *change, const char *name) {
    ens_workspace *workspace = change->workspace;
    if (change->refusal || !workspace->level) {
        ens_log(workspace, ENS_LOG_ERROR, "%s",
                change->refusal ? change->refusal : "There is no level to change.");
        return false;
    }
    const rekeyed_item *rekeyed = note_rekeyed(change);
    ens_item *wanted = ENS_NEW(&change->arena, ens_item, change->selection.count);
    if (change->arena.failed) return ens_log_out_of_memory(workspace);
    ens_reach reach = ENS_REACH_POSES;
    for (size_t i = 0; i < change->requests.count; i++) {
        ens_reach own = ens_request_reach(&change->requests.items[i]);
        if (own > reach) reach = own;
    }
    ens_request_list requests = {change->requests.items, change->requests.count};
    ens_revision_list revisions;
    if (!ens_resolve_requests(workspace, requests, &change->arena, &revisions) ||
        !ens_draft_revisions(workspace, name, revisions.items, revisions.count, reach))
        return false;
    if (change->selection.count > 0) {
        select_wanted(change, wanted);
    } else {
        select_rekeyed(workspace, rekeyed);
    }
    return true;
}

/* Whether it means the same whatever drafts came before it. */
static bool can_be_replayed(const ens_change *change) {
    for (size_t i = 0; i < change->requests.count; i++) {
        const ens_request *request = &change->requests.items[i];
        const char *last_step = strrchr(request->field, '/');
        bool shifts_items = request->verb == ENS_VERB_INSERT || !last_step || last_step[1] == '-' ||
                            (request->verb == ENS_VERB_REMOVE && ens_is_digit(last_step[1]));
        if (shifts_items || ens_request_reach(request) == ENS_REACH_STRUCTURE) return false;
    }
    return true;
}

static const char *field_name(ens_arena *arena, const ens_request *request) {
    const char *name = ens_arena_format(arena, "%d %p %p %s", (int)request->item.kind,
                                        (const void *)request->item.owner,
                                        (const void *)request->item.key, request->field);
    return name ? name : "";
}

/* The last request for each field, of the drafts so far and this change. NULL if memory runs out,
 * and the drafts are then kept as they stand. */
static ens_change *last_requests(const ens_change *drafted, ens_change *change) {
    ens_change *merged = ens_change_begin(change->workspace, change->name);
    ens_map fields = {.alloc = change->arena.alloc};
    bool has_memory = merged != NULL;
    for (size_t i = 0; i < change->requests.count; i++)
        has_memory &=
            ens_map_put(&fields, field_name(&change->arena, &change->requests.items[i]), 0);
    for (size_t i = 0; i < drafted->requests.count; i++) {
        const ens_request *request = &drafted->requests.items[i];
        if (ens_map_get(&fields, field_name(&change->arena, request)) == ENS_NONE)
            add_request(merged, *request);
    }
    for (size_t i = 0; i < change->requests.count; i++)
        add_request(merged, change->requests.items[i]);
    ens_map_free(&fields);
    if (has_memory && !merged->arena.failed && !change->arena.failed) return merged;
    ens_log_out_of_memory(change->workspace);
    ens_change_drop(merged);
    return NULL;
}

bool ens_change_draft(ens_change *change) {
    if (!change) return false;
    ens_workspace *workspace = change->workspace;
    bool is_first = !ens_has_draft(workspace);
    bool is_made = add_to_draft(change, change->name);
    if (is_made && is_first && can_be_replayed(change)) {
        workspace->drafted = change;
        workspace->wants_replay = false;
        return true;
    }
    if (is_made && workspace->drafted) {
        ens_change *drafted = workspace->drafted;
        workspace->drafted = can_be_replayed(change) ? last_requests(drafted, change) : NULL;
        workspace->wants_replay = true;
        ens_change_drop(drafted);
    }
    ens_change_drop(change);
    return is_made;
}

/* A drag may have passed through any spelling, so its last values are set anew in the old text. */
static bool replay_drafts(ens_workspace *workspace, ens_change *drafted) {
    const char *name = workspace->history.draft.name;
    return !ens_take_back_draft(workspace) || add_to_draft(drafted, name);
}

bool ens_keep_draft(ens_workspace *workspace) {
    ens_change *drafted = workspace->drafted;
    workspace->drafted = NULL;
    bool is_kept = !drafted || !workspace->wants_replay || replay_drafts(workspace, drafted);
    ens_change_drop(drafted);
    ens_finish_draft(workspace);
    return is_kept;
}

bool ens_change_commit(ens_change *change) {
    ens_workspace *workspace = change ? change->workspace : NULL;
    return ens_change_draft(change) && ens_keep_draft(workspace);
}
