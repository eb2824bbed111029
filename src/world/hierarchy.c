/* An update takes each node that the transaction wrote out of the forest, puts it back as the store
 * now says, and works out the matrices below it. After a refusal the same update, run on the
 * reverted store, restores everything: so there is no journal here. */
#include "world/hierarchy.h"

#include "base/math.h"
#include "base/report.h"
#include "world/components.h"

/* A walk down the links jumps about in memory. Where it would reach more than one node in so many,
 * it is quicker to sweep over all of them in the order in which they lie. */
enum { SWEEP_SHARE = 32, LOOK_AHEAD = 12 };

typedef struct update {
    ens_hierarchy *hierarchy;
    ens_hierarchy_node *nodes;
    const ens_store *store;
    ens_report *report;
    const double *pose_columns[10];
    const uint32_t *pose_rows;
    size_t budget;
} update;

static const char *id_of(const update *u, uint32_t slot) {
    return u->store->slots.items[slot].id;
}

static bool get(const update *u, uint32_t slot, uint32_t component, void *value) {
    return ens_store_get(u->store, ens_store_at(u->store, slot), component, value);
}

static ens_report *blame(const update *u, uint32_t slot) {
    u->hierarchy->culprit = slot;
    return u->report;
}

static void unlink_node(const update *u, uint32_t slot) {
    ens_hierarchy_node *node = &u->nodes[slot];
    if (node->previous_sibling) {
        u->nodes[node->previous_sibling].next_sibling = node->next_sibling;
    } else if (node->parent) {
        u->nodes[node->parent].first_child = node->next_sibling;
    }
    if (node->next_sibling) u->nodes[node->next_sibling].previous_sibling = node->previous_sibling;
    node->parent = node->next_sibling = node->previous_sibling = 0;
}

/* Its children stay linked to it. */
static bool take_out(update *u, uint32_t slot) {
    ens_hierarchy_node *node = &u->nodes[slot];
    unlink_node(u, slot);
    if (node->place) u->hierarchy->node_count--;
    node->place = NULL;
    node->stale = false;
    node->sweep = 0;
    return true;
}

/* A refusal leaves it linked as it was. */
static bool link_to_parent(const update *u, uint32_t slot, const char *parent_id) {
    uint32_t parent = ens_store_find(u->store, parent_id).slot;
    if (!get(u, parent, ENS_TRANSFORM, NULL)) {
        return ens_report_error(blame(u, slot), "missing-parent", NULL,
                                "the parent \"%s\" of \"%s\" %s", parent_id, id_of(u, slot),
                                parent ? "has no Transform" : "does not exist");
    }
    unlink_node(u, slot);
    ens_hierarchy_node *node = &u->nodes[slot];
    node->parent = parent;
    node->next_sibling = u->nodes[parent].first_child;
    if (node->next_sibling) u->nodes[node->next_sibling].previous_sibling = slot;
    u->nodes[parent].first_child = slot;
    return true;
}

/* The slot holds no node any more, but a new entity may have taken its id. */
static bool hand_over_children(const update *u, uint32_t slot) {
    for (uint32_t child; (child = u->nodes[slot].first_child);) {
        ens_parent parent = {0};
        get(u, child, ENS_PARENT, &parent);
        if (!link_to_parent(u, child, parent.parent_id)) return false;
    }
    return true;
}

static bool put_back(update *u, uint32_t slot) {
    ens_hierarchy *hierarchy = u->hierarchy;
    ens_hierarchy_node *node = &u->nodes[slot];
    if (node->place) return true;

    ens_place_membership member = {0};
    ens_parent parent = {0};
    get(u, slot, ENS_PLACE_MEMBERSHIP, &member);
    get(u, slot, ENS_PARENT, &parent);
    if (!get(u, slot, ENS_TRANSFORM, NULL)) {
        if (parent.parent_id) {
            return ens_report_error(blame(u, slot), "invalid-value", NULL,
                                    "\"%s\" has a Parent and no Transform", id_of(u, slot));
        }
        return !node->first_child || hand_over_children(u, slot);
    }
    if (!member.place_id) {
        return ens_report_error(blame(u, slot), "invalid-value", NULL,
                                "\"%s\" has a Transform and no PlaceMembership", id_of(u, slot));
    }
    node->place = member.place_id;
    node->stale = true;
    if (++hierarchy->node_count > hierarchy->max_nodes) {
        return ens_report_error(blame(u, slot), "too-many-nodes", NULL,
                                "this world holds at most %zu nodes", hierarchy->max_nodes);
    }
    return !parent.parent_id || link_to_parent(u, slot, parent.parent_id);
}

static bool refuse_depth(const update *u, uint32_t slot) {
    /* With as many steps up as there are nodes, only a loop has not come to an end. */
    uint32_t above = slot;
    for (size_t i = 0; above && i < u->hierarchy->node_count; i++) above = u->nodes[above].parent;
    if (above) {
        return ens_report_error(blame(u, slot), "parent-cycle", NULL, "\"%s\" is its own ancestor",
                                id_of(u, above));
    }
    return ens_report_error(blame(u, slot), "too-deep", NULL, "\"%s\" has more than %d ancestors",
                            id_of(u, slot), ENS_MAX_NODE_DEPTH);
}

/* The hottest loop of all reads the ten columns itself. */
static ens_pose pose_of(const update *u, uint32_t slot) {
    const double *const *columns = u->pose_columns;
    uint32_t row = u->pose_rows[slot];
    return (ens_pose){{columns[0][row], columns[1][row], columns[2][row]},
                      {columns[3][row], columns[4][row], columns[5][row], columns[6][row]},
                      {columns[7][row], columns[8][row], columns[9][row]}};
}

static bool fits(ens_vec3 column) {
    return fabs(column.x) <= ENS_MAX_MATRIX_ELEMENT && fabs(column.y) <= ENS_MAX_MATRIX_ELEMENT &&
           fabs(column.z) <= ENS_MAX_MATRIX_ELEMENT;
}

static bool resolve_node(const update *u, uint32_t slot) {
    ens_hierarchy_node *node = &u->nodes[slot];
    ens_pose pose = pose_of(u, slot);
    pose.rotation = ens_quat_normalize(pose.rotation);
    ens_mat4 local = ens_mat4_from_pose(&pose);
    node->stale = false;
    u->hierarchy->resolved.items[u->hierarchy->resolved.count++] = slot;
    if (!node->parent) {
        node->matrix = local;
        node->depth = 0;
        return true;
    }

    const ens_hierarchy_node *parent = &u->nodes[node->parent];
    if (parent->place != node->place) {
        return ens_report_error(blame(u, slot), "cross-place-parent", NULL,
                                "\"%s\" is in \"%s\", and its parent \"%s\" is in \"%s\"",
                                id_of(u, slot), node->place, id_of(u, node->parent), parent->place);
    }
    if (parent->depth == ENS_MAX_NODE_DEPTH) return refuse_depth(u, slot);
    node->depth = (uint16_t)(parent->depth + 1);
    node->matrix = ens_mat4_mul_affine(&parent->matrix, &local);
    for (size_t i = 0; i < 4; i++) {
        if (fits(ens_mat4_column(&node->matrix, i))) continue;
        return ens_report_error(blame(u, slot), "matrix-too-large", NULL,
                                "under its parents, the scale or position of \"%s\" passes 1e9",
                                id_of(u, slot));
    }
    return true;
}

uint32_t ens_hierarchy_next(const ens_hierarchy *hierarchy, uint32_t top, uint32_t at) {
    const ens_hierarchy_node *nodes = hierarchy->nodes.items;
    if (nodes[at].first_child) return nodes[at].first_child;
    while (at != top && !nodes[at].next_sibling) at = nodes[at].parent;
    return at == top ? 0 : nodes[at].next_sibling;
}

/* Starts from the highest stale ancestor, so that no node is resolved twice. */
static bool resolve_below(update *u, uint32_t slot) {
    if (!u->nodes[slot].stale) return true;
    uint32_t top = slot;
    size_t depth = 0;
    for (uint32_t above = u->nodes[slot].parent; above; above = u->nodes[above].parent) {
        if (++depth > ENS_MAX_NODE_DEPTH) return refuse_depth(u, slot);
        if (u->nodes[above].stale) top = above;
    }
    for (uint32_t at = top; at; at = ens_hierarchy_next(u->hierarchy, top, at)) {
        if (!resolve_node(u, at)) return false;
    }
    return true;
}

/* Takes a step of the budget for each node, so it ends in a loop of parents too. */
static bool is_within_budget(update *u, uint32_t slot) {
    for (uint32_t at = slot; at; at = ens_hierarchy_next(u->hierarchy, slot, at)) {
        if (u->budget-- == 0) return false;
    }
    return true;
}

/* Resolves the node if it or an ancestor is stale: first those ancestors that the sweep has not
 * come to yet, from the top down. */
static bool sweep_node(const update *u, uint32_t slot) {
    uint32_t sweep = u->hierarchy->sweep, waiting[ENS_MAX_NODE_DEPTH + 1];
    size_t count = 0;
    for (uint32_t at = slot; at && u->nodes[at].sweep != sweep; at = u->nodes[at].parent) {
        if (count == ENS_COUNT(waiting)) return refuse_depth(u, slot);
        waiting[count++] = at;
    }
    while (count-- > 0) {
        ens_hierarchy_node *node = &u->nodes[waiting[count]];
        node->sweep = sweep;
        node->moved = node->stale || u->nodes[node->parent].moved;
        if (node->moved && !resolve_node(u, waiting[count])) return false;
    }
    return true;
}

static bool sweep_all(const update *u) {
    ens_hierarchy *hierarchy = u->hierarchy;
    if (++hierarchy->sweep == 0) hierarchy->sweep = 1;
    for (uint32_t slot = 1; slot < hierarchy->nodes.count; slot++) {
        /* Parents lie anywhere, so each is sent for well before it is needed. */
        if (slot + 2 * LOOK_AHEAD < hierarchy->nodes.count) {
            const ens_hierarchy_node *soon = &u->nodes[slot + LOOK_AHEAD];
            ens_prefetch(&u->nodes[soon->parent], 0, sizeof *soon + 63);
            ens_prefetch(soon + LOOK_AHEAD, 0, sizeof *soon);
        }
        if (u->nodes[slot].place && !sweep_node(u, slot)) return false;
    }
    return true;
}

static bool each_written(update *u, bool (*visit)(update *u, uint32_t slot)) {
    uint32_t last = 0;
    for (size_t i = 0; i < u->store->steps.count; i++) {
        const ens_step *step = &u->store->steps.items[i];
        bool spatial = step->component == ENS_TRANSFORM || step->component == ENS_PARENT ||
                       step->component == ENS_PLACE_MEMBERSHIP;
        if (!spatial || step->slot == last) continue;
        last = step->slot;
        if (!visit(u, step->slot)) return false;
    }
    return true;
}

static bool run_update(ens_hierarchy *hierarchy, const ens_store *store, ens_report *report) {
    const ens_dense_table *poses = &store->tables.items[ENS_TRANSFORM];
    update u = {
        hierarchy, hierarchy->nodes.items,         store,
        report,    .pose_rows = poses->rows.items, .budget = hierarchy->nodes.count / SWEEP_SHARE};
    for (size_t i = 0; i < ENS_COUNT(u.pose_columns); i++) {
        u.pose_columns[i] = (const void *)poses->columns.items[i].cells;
    }
    hierarchy->resolved.count = 0;
    if (!each_written(&u, take_out) || !each_written(&u, put_back)) return false;
    return each_written(&u, is_within_budget) ? each_written(&u, resolve_below) : sweep_all(&u);
}

bool ens_hierarchy_check_place(ens_hierarchy *hierarchy, const ens_store *store, uint32_t slot,
                               ens_report *report) {
    ens_place_membership member;
    if (!hierarchy->places ||
        !ens_store_get(store, ens_store_at(store, slot), ENS_PLACE_MEMBERSHIP, &member) ||
        ens_map_get(hierarchy->places, member.place_id) != ENS_NONE) {
        return true;
    }
    hierarchy->culprit = slot;
    return ens_report_error(report, "unknown-place", NULL,
                            "\"%s\" is in the place \"%s\", which does not exist",
                            store->slots.items[slot].id, member.place_id);
}

static bool check(void *user, const ens_store *store, ens_report *report) {
    ens_hierarchy *hierarchy = user;
    hierarchy->begun = false;
    size_t wanted = 0;
    for (size_t i = 0; i < store->steps.count; i++) {
        const ens_step *step = &store->steps.items[i];
        if (step->slot >= wanted) wanted = (size_t)step->slot + 1;
        if (step->component == ENS_PLACE_MEMBERSHIP &&
            !ens_hierarchy_check_place(hierarchy, store, step->slot, report)) {
            return false;
        }
    }
    hierarchy->begun = ens_array_reserve(&hierarchy->alloc, &hierarchy->nodes, wanted) &&
                       ens_array_reserve(&hierarchy->alloc, &hierarchy->resolved, wanted);
    if (!hierarchy->begun) return ens_report_out_of_memory(report);
    while (hierarchy->nodes.count < wanted) {
        hierarchy->nodes.items[hierarchy->nodes.count++] = (ens_hierarchy_node){0};
    }
    return run_update(hierarchy, store, report);
}

static void revert(void *user, const ens_store *store) {
    ens_hierarchy *hierarchy = user;
    if (hierarchy->begun) run_update(hierarchy, store, NULL);
}

static void publish(void *user, ens_store *store) {
    const ens_hierarchy *hierarchy = user;
    for (size_t i = 0; i < hierarchy->resolved.count; i++) {
        ens_store_touch(store, hierarchy->resolved.items[i]);
    }
}

ens_invariant ens_spatial_invariant(ens_hierarchy *hierarchy) {
    return (ens_invariant){check, revert, publish, hierarchy};
}

void ens_hierarchy_free(ens_hierarchy *hierarchy) {
    ens_array_free(&hierarchy->alloc, &hierarchy->nodes);
    ens_array_free(&hierarchy->alloc, &hierarchy->resolved);
}
