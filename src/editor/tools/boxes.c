#include "editor/tools/boxes.h"

#include "build/scene.h"

enum { LEAF_SIZE = 16, FEW_LOOSE = 256, PLANTED_FOR_EACH_LOOSE = 8 };

void ens_boxes_free(ens_piece_boxes *boxes) {
    ens_array_free(&boxes->alloc, &boxes->entries);
    ens_array_free(&boxes->alloc, &boxes->waiting);
    ens_array_free(&boxes->alloc, &boxes->planted);
    ens_array_free(&boxes->alloc, &boxes->loose);
    ens_bvh_free(&boxes->alloc, &boxes->tree);
    boxes->is_built = false;
}

static bool reserve_slot(ens_piece_boxes *boxes, size_t slot) {
    if (!ens_array_reserve(&boxes->alloc, &boxes->entries, slot + 1)) return false;
    while (boxes->entries.count <= slot) {
        boxes->entries.items[boxes->entries.count++] = (ens_box_entry){0};
    }
    return true;
}

static ens_piece piece_in(const ens_piece_boxes *boxes, uint32_t slot) {
    return (ens_piece){slot, boxes->entries.items[slot].generation};
}

/* ---- Following the scene ---- */

static bool add_waiting(ens_piece_boxes *boxes, ens_piece piece) {
    if (!reserve_slot(boxes, piece.slot)) return false;
    ens_box_entry *entry = &boxes->entries.items[piece.slot];
    entry->generation = piece.generation;
    if (entry->is_waiting) return true;
    entry->is_waiting = true;
    return ens_array_push(&boxes->alloc, &boxes->waiting, piece);
}

static void hear_of(ens_piece_boxes *boxes, ens_string_list ids) {
    ens_scene *scene = ens_workspace_scene(boxes->workspace);
    for (size_t i = 0; boxes->is_built && i < ids.count; i++) {
        ens_piece piece = ens_find_piece(scene, ids.items[i]);
        if (piece.slot && !add_waiting(boxes, piece)) boxes->is_built = false;
    }
}

/* A removed piece stays until its slot is used again: its handle is refused meanwhile. */
void ens_boxes_hear(ens_piece_boxes *boxes, const ens_changes *changes) {
    if (!changes) {
        boxes->is_built = false;
        return;
    }
    hear_of(boxes, changes->added);
    hear_of(boxes, changes->moved);
    hear_of(boxes, changes->changed);
}

static void set_parent(ens_box_entry *entries, uint32_t slot, uint32_t parent) {
    ens_box_entry *entry = &entries[slot];
    if (entry->parent == parent) return;
    if (entry->next_sibling)
        entries[entry->next_sibling].previous_sibling = entry->previous_sibling;
    if (entry->previous_sibling) {
        entries[entry->previous_sibling].next_sibling = entry->next_sibling;
    } else if (entry->parent) {
        entries[entry->parent].first_child = entry->next_sibling;
    }
    entry->parent = parent;
    entry->previous_sibling = 0;
    entry->next_sibling = parent ? entries[parent].first_child : 0;
    if (entry->next_sibling) entries[entry->next_sibling].previous_sibling = slot;
    if (parent) entries[parent].first_child = slot;
}

static void take_out(ens_piece_boxes *boxes, ens_box_entry *entry) {
    entry->is_in_tree = false;
    if (!entry->loose) return;
    ens_bvh_item last = boxes->loose.items[--boxes->loose.count];
    boxes->loose.items[entry->loose - 1] = last;
    boxes->entries.items[last.id].loose = entry->loose;
    entry->loose = 0;
}

static bool enter(ens_piece_boxes *boxes, const ens_piece_info *info) {
    uint32_t slot = info->piece.slot;
    if (!reserve_slot(boxes, slot) || !reserve_slot(boxes, info->parent.slot)) return false;
    boxes->entries.items[slot].generation = info->piece.generation;
    set_parent(boxes->entries.items, slot, info->parent.slot);
    ens_bvh_item item = {.id = slot};
    if (!info->mesh ||
        !ens_bvh_box_around(ens_bounds_transform(&info->matrix, info->mesh->bounds), &item.box)) {
        return true;
    }
    if (!ens_array_push(&boxes->alloc, &boxes->loose, item)) return false;
    boxes->entries.items[slot].loose = (uint32_t)boxes->loose.count;
    return true;
}

/* A rebuild lists no child that only went along with its parent, so the list grows here. */
static bool catch_up(ens_piece_boxes *boxes, ens_scene *scene) {
    for (size_t i = 0; i < boxes->waiting.count; i++) {
        uint32_t slot = boxes->waiting.items[i].slot;
        ens_piece_info info = ens_describe(scene, piece_in(boxes, slot));
        take_out(boxes, &boxes->entries.items[slot]);
        if (info.id && !enter(boxes, &info)) return false;
        for (uint32_t child = boxes->entries.items[slot].first_child; child;
             child = boxes->entries.items[child].next_sibling) {
            if (!add_waiting(boxes, piece_in(boxes, child))) return false;
        }
    }
    for (size_t i = 0; i < boxes->waiting.count; i++) {
        boxes->entries.items[boxes->waiting.items[i].slot].is_waiting = false;
    }
    boxes->waiting.count = 0;
    return true;
}

static bool build(ens_piece_boxes *boxes, ens_scene *scene) {
    ens_boxes_free(boxes);
    for (size_t i = 0, count = ens_piece_count(scene); i < count; i++) {
        ens_piece_info info = ens_describe(scene, ens_piece_at(scene, i));
        if (!enter(boxes, &info)) return false;
    }
    boxes->planted = boxes->loose;
    boxes->loose = (ens_bvh_items){0};
    for (size_t i = 0; i < boxes->planted.count; i++) {
        ens_box_entry *entry = &boxes->entries.items[boxes->planted.items[i].id];
        entry->is_in_tree = true;
        entry->loose = 0;
    }
    return ens_bvh_build(&boxes->alloc, boxes->planted.items, boxes->planted.count, LEAF_SIZE,
                         &boxes->tree);
}

static bool same_matrix(const ens_mat4 *a, const ens_mat4 *b) {
    for (size_t i = 0; i < ENS_COUNT(a->m); i++) {
        if (a->m[i] != b->m[i]) return false;
    }
    return true;
}

static bool refresh(ens_piece_boxes *boxes) {
    ens_scene *scene = ens_workspace_scene(boxes->workspace);
    if (!scene) return false;
    ens_mat4 root = ens_scene_matrix(scene, ENS_NONE);
    bool is_good = boxes->is_built && same_matrix(&root, &boxes->root) && catch_up(boxes, scene) &&
                   boxes->loose.count <= FEW_LOOSE + boxes->planted.count / PLANTED_FOR_EACH_LOOSE;
    boxes->root = root;
    boxes->is_built = is_good || build(boxes, scene);
    return boxes->is_built;
}

/* ---- Queries ---- */

static bool ray_meets(const ens_bvh_walk *walk, const ens_bvh_box *box, double reach) {
    double enters = 0, leaves = reach;
    for (size_t axis = 0; axis < 3; axis++) {
        double low = (box->min[axis] - walk->leading[axis]) * walk->reciprocal[axis];
        double high = (box->max[axis] - walk->leading[axis]) * walk->reciprocal[axis];
        double in = low < high ? low : high, out = low < high ? high : low;
        if (in > enters) enters = in;
        if (out < leaves) leaves = out;
    }
    return enters <= leaves;
}

void ens_boxes_along(ens_piece_boxes *boxes, ens_line ray, double reach,
                     double (*each)(void *user, ens_piece piece), void *user) {
    if (!refresh(boxes)) return;
    ens_bvh_walk walk;
    ens_bvh_begin(&walk, &boxes->tree, ray.from, ray.direction);
    for (const ens_bvh_node *leaf; (leaf = ens_bvh_next(&walk, reach));) {
        for (uint32_t i = leaf->first; i < leaf->first + leaf->count; i++) {
            const ens_bvh_item *item = &boxes->planted.items[i];
            if (boxes->entries.items[item->id].is_in_tree && ray_meets(&walk, &item->box, reach)) {
                reach = each(user, piece_in(boxes, item->id));
            }
        }
    }
    for (size_t i = 0; i < boxes->loose.count; i++) {
        const ens_bvh_item *item = &boxes->loose.items[i];
        if (ray_meets(&walk, &item->box, reach)) reach = each(user, piece_in(boxes, item->id));
    }
}

static bool overlaps(const ens_bvh_box *box, ens_bounds bounds) {
    for (size_t axis = 0; axis < 3; axis++) {
        if (box->max[axis] < ens_part_of(bounds.min, axis) ||
            box->min[axis] > ens_part_of(bounds.max, axis)) {
            return false;
        }
    }
    return true;
}

void ens_boxes_within(ens_piece_boxes *boxes, ens_bounds bounds,
                      bool (*each)(void *user, ens_piece piece), void *user) {
    if (!refresh(boxes)) return;
    for (size_t i = 0; i < boxes->loose.count; i++) {
        const ens_bvh_item *item = &boxes->loose.items[i];
        if (overlaps(&item->box, bounds) && !each(user, piece_in(boxes, item->id))) return;
    }
    uint32_t waiting[ENS_BVH_DEEPEST + 1] = {0};
    for (size_t count = boxes->tree.node_count > 0; count > 0;) {
        const ens_bvh_node *node = &boxes->tree.nodes[waiting[--count]];
        if (!overlaps(&node->box, bounds)) continue;
        if (node->count == 0) {
            waiting[count++] = node->first;
            waiting[count++] = node->first + 1;
        }
        for (uint32_t i = node->first; i < node->first + node->count; i++) {
            const ens_bvh_item *item = &boxes->planted.items[i];
            bool counts = boxes->entries.items[item->id].is_in_tree && overlaps(&item->box, bounds);
            if (counts && !each(user, piece_in(boxes, item->id))) return;
        }
    }
}
