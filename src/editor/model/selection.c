/* The selection, and the standpoints that history returns to. */
#include "editor/model/state.h"

#include <stdio.h>
#include <string.h>

struct ens_standpoint {
    size_t references;
    size_t context_count, item_count;
    ens_context_state contexts[]; /* and then the items */
};

typedef struct selection_key {
    char text[48];
} selection_key;

/* Keys are interned, so their addresses tell one piece's point from another's. */
static const char *key_in_selection(ens_item item, selection_key *room) {
    if (!item.owner) return item.key ? item.key : "";
    snprintf(room->text, sizeof room->text, "\xfe%p%p", (const void *)item.owner,
             (const void *)item.key);
    return room->text;
}

ens_item_list ens_selection(const ens_workspace *workspace) {
    return (ens_item_list){workspace->selection.items, workspace->selection.count};
}

static uint32_t place_in_selection(const ens_workspace *workspace, ens_item item) {
    selection_key room;
    if ((size_t)item.kind >= ENS_ITEM_KINDS) return ENS_NONE;
    return ens_map_get(&workspace->selected[item.kind], key_in_selection(item, &room));
}

bool ens_is_selected(const ens_workspace *workspace, ens_item item) {
    return place_in_selection(workspace, item) != ENS_NONE;
}

/* It leaves a gap, for close_gaps. */
static void unselect_at(ens_workspace *workspace, size_t index) {
    ens_item *item = &workspace->selection.items[index];
    selection_key room;
    ens_map_remove(&workspace->selected[item->kind], key_in_selection(*item, &room));
    *item = (ens_item){0};
}

static bool note_place(ens_workspace *workspace, ens_item item, size_t index) {
    selection_key room;
    const char *key = key_in_selection(item, &room);
    if (item.owner) key = ens_intern(workspace, key);
    return key && ens_map_put(&workspace->selected[item.kind], key, (uint32_t)index);
}

static void close_gaps(ens_workspace *workspace) {
    size_t kept = 0;
    for (size_t i = 0; i < workspace->selection.count; i++) {
        ens_item item = workspace->selection.items[i];
        if (item.kind == ENS_NO_ITEM) continue;
        if (kept < i && !note_place(workspace, item, kept)) {
            unselect_at(workspace, i);
            ens_log_out_of_memory(workspace);
            continue;
        }
        workspace->selection.items[kept++] = item;
    }
    workspace->selection.count = kept;
    ens_leave_standpoint(workspace);
    workspace->revisions.selection++;
    workspace->revisions.any++;
}

static bool is_the_selection(const ens_workspace *workspace, ens_item_list items) {
    if (items.count != workspace->selection.count) return false;
    for (size_t i = 0; i < items.count; i++) {
        if (!ens_item_equal(items.items[i], workspace->selection.items[i])) return false;
    }
    return true;
}

static bool select_one(ens_workspace *workspace, ens_item item, bool toggles) {
    uint32_t place = place_in_selection(workspace, item);
    if (place != ENS_NONE) unselect_at(workspace, place);
    if ((toggles && place != ENS_NONE) || ens_item_index(workspace, item) == SIZE_MAX) return true;
    size_t count = workspace->selection.count;
    return ens_array_reserve(&workspace->env.alloc, &workspace->selection, count + 1) &&
           note_place(workspace, item, count) &&
           ens_array_push(&workspace->env.alloc, &workspace->selection, item);
}

void ens_select(ens_workspace *workspace, ens_item_list items, ens_select_mode mode) {
    if (mode == ENS_SELECT_ONLY ? is_the_selection(workspace, items) : items.count == 0) return;
    /* The items may be a part of the selection itself. */
    const ens_allocator *alloc = &workspace->env.alloc;
    ens_item one, *copy = items.count > 1 ? ens_alloc(alloc, items.count, sizeof one) : &one;
    if (!copy) {
        ens_log_out_of_memory(workspace);
        return;
    }
    if (items.count > 0) memcpy(copy, items.items, items.count * sizeof one);
    while (mode == ENS_SELECT_ONLY && workspace->selection.count > 0)
        unselect_at(workspace, --workspace->selection.count);
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < items.count; i++)
        has_memory = select_one(workspace, copy[i], mode == ENS_SELECT_TOGGLE);
    if (!has_memory) ens_log_out_of_memory(workspace);
    if (copy != &one) ens_free(alloc, copy);
    close_gaps(workspace);
}

void ens_prune_selection(ens_workspace *workspace) {
    bool has_gaps = false;
    for (size_t i = 0; i < workspace->selection.count; i++) {
        if (ens_item_index(workspace, workspace->selection.items[i]) != SIZE_MAX) continue;
        unselect_at(workspace, i);
        has_gaps = true;
    }
    if (has_gaps) close_gaps(workspace);
}

void ens_free_selection(ens_workspace *workspace) {
    ens_leave_standpoint(workspace);
    ens_array_free(&workspace->env.alloc, &workspace->selection);
    for (size_t kind = 0; kind < ENS_ITEM_KINDS; kind++) {
        ens_map_free(&workspace->selected[kind]);
        ens_map_free(&workspace->flags[kind]);
    }
    workspace->revisions.selection++;
}

/* ---- Standpoints ---- */

static ens_item *items_of(ens_standpoint *standpoint) {
    return (ens_item *)(void *)(standpoint->contexts + standpoint->context_count);
}

ens_standpoint *ens_hold_standpoint(ens_workspace *workspace) {
    if (!workspace->standpoint) {
        size_t contexts = workspace->contexts.count, items = workspace->selection.count;
        size_t size = sizeof(ens_standpoint) + contexts * sizeof(ens_context_state) +
                      items * sizeof(ens_item);
        ens_standpoint *made = ens_alloc(&workspace->env.alloc, size, 1);
        if (!made) return NULL;
        *made = (ens_standpoint){1, contexts, items};
        memcpy(made->contexts, workspace->contexts.items, contexts * sizeof(ens_context_state));
        if (items > 0) memcpy(items_of(made), workspace->selection.items, items * sizeof(ens_item));
        workspace->standpoint = made;
    }
    workspace->standpoint->references++;
    return workspace->standpoint;
}

void ens_release_standpoint(ens_workspace *workspace, ens_standpoint *standpoint) {
    if (standpoint && --standpoint->references == 0) ens_free(&workspace->env.alloc, standpoint);
}

void ens_leave_standpoint(ens_workspace *workspace) {
    ens_release_standpoint(workspace, workspace->standpoint);
    workspace->standpoint = NULL;
}

void ens_return_to(ens_workspace *workspace, ens_standpoint *standpoint) {
    if (!standpoint || standpoint == workspace->standpoint) return;
    ens_return_to_contexts(workspace, standpoint->contexts, standpoint->context_count);
    if (workspace->contexts.count != standpoint->context_count) return;
    ens_select(workspace, (ens_item_list){items_of(standpoint), standpoint->item_count},
               ENS_SELECT_ONLY);
}
