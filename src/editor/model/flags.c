/* What is hidden and what is locked. Flags go by ids of the flat level, so they hold in every
 * context. */
#include "editor/model/state.h"

#include <string.h>

static ens_map *flags_of_kind(ens_workspace *workspace, ens_item_kind kind) {
    return &workspace->flags[kind == ENS_ITEM_PREVIEW ? ENS_ITEM_PIECE : kind % ENS_ITEM_KINDS];
}

static unsigned flags_in(const ens_map *map, const char *id) {
    uint32_t flags = ens_map_get(map, id);
    return flags == ENS_NONE ? 0 : flags;
}

unsigned ens_item_flags(ens_workspace *workspace, ens_item item) {
    const ens_map *map = flags_of_kind(workspace, item.kind);
    return map->count > 0 ? flags_in(map, ens_flat_id(workspace, item)) : 0;
}

/* A piece's own, and those of whatever nests or generates it. */
static unsigned flags_along_id(const ens_map *map, const ens_content_piece *piece) {
    unsigned flags = flags_in(map, piece->id);
    char id[1025];
    for (const ens_instance *instance = piece->instance; instance && instance->prefix[0];
         instance = instance->outer) {
        size_t length = strlen(instance->prefix) - 1;
        if (length >= sizeof id) continue;
        memcpy(id, instance->prefix, length);
        id[length] = '\0';
        flags |= flags_in(map, id);
    }
    return flags;
}

unsigned ens_piece_flags(ens_workspace *workspace, ens_piece piece) {
    const ens_map *map = flags_of_kind(workspace, ENS_ITEM_PIECE);
    unsigned flags = 0;
    uint32_t index = map->count > 0 ? ens_scene_index(workspace->scene, piece) : ENS_NONE;
    while (index != ENS_NONE) {
        const ens_content_piece *found = &workspace->scene->layout.content->pieces[index];
        flags |= flags_along_id(map, found);
        index = found->parent;
    }
    return flags;
}

static void note_other_flags(ens_workspace *workspace) {
    workspace->revisions.selection++;
    workspace->revisions.any++;
}

void ens_set_item_flag(ens_workspace *workspace, ens_item item, ens_item_flag flag, bool is_on) {
    if (!item.key || ens_item_index(workspace, item) == SIZE_MAX) return;
    ens_map *map = flags_of_kind(workspace, item.kind);
    const char *id = ens_intern(workspace, ens_flat_id(workspace, item));
    unsigned old = id ? flags_in(map, id) : 0, flags = is_on ? old | flag : old & ~(unsigned)flag;
    if (id && flags == old) return;
    if (id && flags == 0) {
        ens_map_remove(map, id);
    } else if (!id || !ens_map_put(map, id, flags)) {
        ens_log_out_of_memory(workspace);
        return;
    }
    note_other_flags(workspace);
}

void ens_clear_item_flags(ens_workspace *workspace, ens_item_flag flag) {
    for (size_t kind = 0; kind < ENS_ITEM_KINDS; kind++) {
        ens_map *map = &workspace->flags[kind];
        bool has_any = false;
        for (size_t i = 0; i < map->capacity; i++) {
            map->entries[i].value &= ~(unsigned)flag;
            has_any |= map->entries[i].key && map->entries[i].value != 0;
        }
        if (!has_any) ens_map_free(map);
    }

    note_other_flags(workspace);
}
