/* An update takes each node that the transaction wrote out of the forest, puts it back as the store
 * now says, and works out the matrices below it. After a refusal the same update, run on the
 * reverted store, restores everything: so there is no journal here. */
#include "world/hierarchy.h"

#include "base/math.h"
#include "base/report.h"
#include "world/components.h"

typedef struct update {
    ens_hierarchy *hierarchy;
    ens_hierarchy_node *nodes;
    const ens_store *store;
    ens_report *report;
} update;

static const char *id_of(const update *u, uint32_t slot) {
    return u->store->slots.items[slot].id;
}

static bool get(const update *u, uint32_t slot, uint32_t component, void *value) {
    return ens_store_get(u->store, ens_store_at(u->store, slot), component, value);
}

/* Its children stay linked to it. */
static bool take_out(const update *u, uint32_t slot) {
    ens_hierarchy_node *node = &u->nodes[slot];
    if (node->previous_sibling) {
        u->nodes[node->previous_sibling].next_sibling = node->next_sibling;
    } else if (node->parent) {
        u->nodes[node->parent].first_child = node->next_sibling;
    }
    if (node->next_sibling) u->nodes[node->next_sibling].previous_sibling = node->previous_sibling;
    if (node->place) u->hierarchy->node_count--;
    node->parent = node->next_sibling = node->previous_sibling = 0;
    node->place = NULL;
    node->stale = false;
    return true;
}

static bool link_to_parent(const update *u, uint32_t slot, const char *parent_id) {
    uint32_t parent = ens_store_find(u->store, parent_id).slot;
    if (!get(u, parent, ENS_TRANSFORM, NULL)) {
        return ens_report_error(u->report, "missing-parent", NULL, "the parent \"%s\" of \"%s\" %s",
                                parent_id, id_of(u, slot),
                                parent ? "has no Transform" : "does not exist");
    }
    ens_hierarchy_node *node = &u->nodes[slot];
    node->parent = parent;
    node->next_sibling = u->nodes[parent].first_child;
    if (node->next_sibling) u->nodes[node->next_sibling].previous_sibling = slot;
    u->nodes[parent].first_child = slot;
    return true;
}

static bool put_back(const update *u, uint32_t slot) {
    ens_hierarchy *hierarchy = u->hierarchy;
    ens_hierarchy_node *node = &u->nodes[slot];
    if (node->place) return true;

    ens_place_membership member = {0};
    ens_parent parent = {0};
    get(u, slot, ENS_PLACE_MEMBERSHIP, &member);
    get(u, slot, ENS_PARENT, &parent);
    if (member.place_id && hierarchy->places &&
        ens_map_get(hierarchy->places, member.place_id) == ENS_NONE) {
        return ens_report_error(u->report, "unknown-place", NULL,
                                "\"%s\" is in the place \"%s\", which does not exist",
                                id_of(u, slot), member.place_id);
    }
    if (!get(u, slot, ENS_TRANSFORM, NULL)) {
        if (node->first_child) {
            return ens_report_error(u->report, "missing-parent", NULL,
                                    "\"%s\" is still the parent of \"%s\"", id_of(u, slot),
                                    id_of(u, node->first_child));
        }
        return !parent.parent_id ||
               ens_report_error(u->report, "invalid-value", NULL,
                                "\"%s\" has a Parent and no Transform", id_of(u, slot));
    }
    if (!member.place_id) {
        return ens_report_error(u->report, "invalid-value", NULL,
                                "\"%s\" has a Transform and no PlaceMembership", id_of(u, slot));
    }
    node->place = member.place_id;
    node->stale = true;
    if (++hierarchy->node_count > hierarchy->max_nodes) {
        return ens_report_error(u->report, "too-many-nodes", NULL,
                                "this world holds at most %zu nodes", hierarchy->max_nodes);
    }
    return !parent.parent_id || link_to_parent(u, slot, parent.parent_id);
}

static bool refuse_depth(const update *u, uint32_t slot) {
    /* With as many steps up as there are nodes, only a loop has not come to an end. */
    uint32_t above = slot;
    for (size_t i = 0; above && i < u->hierarchy->node_count; i++) above = u->nodes[above].parent;
    if (above) {
        return ens_report_error(u->report, "parent-cycle", NULL, "\"%s\" is its own ancestor",
                                id_of(u, above));
    }
    return ens_report_error(u->report, "too-deep", NULL, "\"%s\" has more than %d ancestors",
                            id_of(u, slot), ENS_MAX_NODE_DEPTH);
}

static bool resolve_node(const update *u, uint32_t slot) {
    ens_hierarchy_node *node = &u->nodes[slot];
    const ens_dense_table *transforms = &u->store->tables.items[ENS_TRANSFORM];
    ens_pose pose;
    ens_table_read(transforms, ens_table_row(transforms, slot), &pose);
    pose.rotation = ens_quat_normalize(pose.rotation);
    node->matrix = ens_mat4_from_pose(&pose);
    node->depth = 0;
    node->stale = false;
    node->next_resolved = u->hierarchy->first_resolved;
    u->hierarchy->first_resolved = slot;
    if (!node->parent) return true;

    const ens_hierarchy_node *parent = &u->nodes[node->parent];
    if (parent->place != node->place) {
        return ens_report_error(u->report, "cross-place-parent", NULL,
                                "\"%s\" is in \"%s\", and its parent \"%s\" is in \"%s\"",
                                id_of(u, slot), node->place, id_of(u, node->parent), parent->place);
    }
    if (parent->depth == ENS_MAX_NODE_DEPTH) return refuse_depth(u, slot);
    node->depth = (uint16_t)(parent->depth + 1);
    node->matrix = ens_mat4_mul_affine(&parent->matrix, &node->matrix);
    for (size_t i = 0; i < ENS_COUNT(node->matrix.m); i++) {
        if (fabs(node->matrix.m[i]) <= ENS_MAX_MATRIX_ELEMENT) continue;
        return ens_report_error(u->report, "matrix-too-large", NULL,
                                "under its parents, the scale or position of \"%s\" passes 1e9",
                                id_of(u, slot));
    }
    return true;
}

/* Starts from the highest stale ancestor, so that no node is resolved twice. */
static bool resolve(const update *u, uint32_t slot) {
    if (!u->nodes[slot].stale) return true;
    uint32_t top = slot;
    size_t depth = 0;
    for (uint32_t above = u->nodes[slot].parent; above; above = u->nodes[above].parent) {
        if (++depth > ENS_MAX_NODE_DEPTH) return refuse_depth(u, slot);
        if (u->nodes[above].stale) top = above;
    }
    for (uint32_t at = top;;) {
        if (!resolve_node(u, at)) return false;
        if (u->nodes[at].first_child) {
            at = u->nodes[at].first_child;
            continue;
        }
        while (at != top && !u->nodes[at].next_sibling) at = u->nodes[at].parent;
        if (at == top) return true;
        at = u->nodes[at].next_sibling;
    }
}

static bool each_written(const update *u, bool (*visit)(const update *u, uint32_t slot)) {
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
    update u = {hierarchy, hierarchy->nodes.items, store, report};
    hierarchy->first_resolved = 0;
    return each_written(&u, take_out) && each_written(&u, put_back) && each_written(&u, resolve);
}

static bool check(void *user, const ens_store *store, ens_report *report) {
    ens_hierarchy *hierarchy = user;
    size_t wanted = 0;
    for (size_t i = 0; i < store->steps.count; i++) {
        if (store->steps.items[i].slot >= wanted) wanted = (size_t)store->steps.items[i].slot + 1;
    }
    hierarchy->begun = ens_array_reserve(&hierarchy->alloc, &hierarchy->nodes, wanted);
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
    for (uint32_t slot = hierarchy->first_resolved; slot;
         slot = hierarchy->nodes.items[slot].next_resolved) {
        ens_store_touch(store, slot);
    }
}

ens_invariant ens_spatial_invariant(ens_hierarchy *hierarchy) {
    return (ens_invariant){check, revert, publish, hierarchy};
}

void ens_hierarchy_free(ens_hierarchy *hierarchy) {
    ens_array_free(&hierarchy->alloc, &hierarchy->nodes);
}
