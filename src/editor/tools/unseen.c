/* Keeps the list of pieces that need a stand-in. Only a change of structure reads every piece. */
#include "editor/tools/state.h"

enum { MOST_DOUBTS = 1 << 16 };

static void forget_doubts(ens_tools *tools) {
    ens_array_free(&tools->alloc, &tools->unseen.doubtful);
    ens_arena_free(&tools->unseen.ids);
}

void ens_unseen_free(ens_tools *tools) {
    forget_doubts(tools);
    ens_array_free(&tools->alloc, &tools->unseen.items);
}

static bool doubt(ens_tools *tools, ens_string_list ids) {
    ens_unseen *unseen = &tools->unseen;
    if (unseen->doubtful.count + ids.count > MOST_DOUBTS) return false;
    for (size_t i = 0; i < ids.count; i++) {
        const char *id = ens_arena_string(&unseen->ids, ids.items[i]);
        if (!id || !ens_array_push(&tools->alloc, &unseen->doubtful, id)) return false;
    }
    return true;
}

void ens_unseen_hear(ens_tools *tools, const ens_changes *changes) {
    if (changes && tools->unseen.structure && doubt(tools, changes->added) &&
        doubt(tools, changes->removed) && doubt(tools, changes->changed)) {
        return;
    }
    tools->unseen.structure = 0;
    forget_doubts(tools);
}

typedef struct mesh_search {
    ens_scene *scene;
    bool has_mesh;
} mesh_search;

static void look_for_mesh(void *user, ens_piece piece) {
    mesh_search *search = user;
    search->has_mesh = search->has_mesh || ens_describe(search->scene, piece).mesh;
}

/* One whose parent is disabled has no stand-in: the parent's stands for both. */
static bool is_unseen(ens_workspace *workspace, ens_item item) {
    const ens_json *json = ens_item_json(workspace, item);
    if (!ens_json_is(json, ENS_JSON_OBJECT)) return false;
    if (!ens_get_bool(json, "enabled", true)) return true;
    if (ens_get_string(json, "mesh", NULL)) return false;
    mesh_search search = {.scene = ens_workspace_scene(workspace)};
    ens_item_each_piece(workspace, item, look_for_mesh, &search);
    return !search.has_mesh;
}

static bool read_all(ens_tools *tools) {
    tools->unseen.items.count = 0;
    for (ens_item_kind kind = ENS_ITEM_PIECE; kind <= ENS_ITEM_PREVIEW; kind++) {
        for (size_t i = 0, count = ens_item_count(tools->workspace, kind); i < count; i++) {
            ens_item item = ens_item_at(tools->workspace, kind, i);
            if (is_unseen(tools->workspace, item) &&
                !ens_array_push(&tools->alloc, &tools->unseen.items, item)) {
                return false;
            }
        }
    }
    return true;
}

static bool read_one(ens_tools *tools, ens_item item) {
    ens_unseen *unseen = &tools->unseen;
    bool belongs = is_unseen(tools->workspace, item);
    for (size_t i = 0; i < unseen->items.count; i++) {
        if (!ens_item_equal(unseen->items.items[i], item)) continue;
        if (!belongs) unseen->items.items[i] = unseen->items.items[--unseen->items.count];
        return true;
    }
    return !belongs || ens_array_push(&tools->alloc, &unseen->items, item);
}

static bool settle_doubts(ens_tools *tools) {
    ens_item last = {0};
    for (size_t i = 0; i < tools->unseen.doubtful.count; i++) {
        const char *id = tools->unseen.doubtful.items[i];
        ens_item item = ens_item_of_id(tools->workspace, ENS_ITEM_PIECE, id);
        if (!ens_is_piece(item) || ens_item_equal(item, last)) continue;
        if (!read_one(tools, item)) return false;
        last = item;
    }
    return true;
}

ens_item_list ens_unseen_items(ens_tools *tools) {
    ens_unseen *unseen = &tools->unseen;
    uint64_t structure = ens_workspace_revisions(tools->workspace).structure + 1;
    bool is_whole = unseen->structure == structure ? settle_doubts(tools) : read_all(tools);
    unseen->structure = is_whole ? structure : 0;
    forget_doubts(tools);
    return (ens_item_list){unseen->items.items, unseen->items.count};
}
