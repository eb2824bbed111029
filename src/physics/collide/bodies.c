#include "physics/collide/bodies.h"

#include "base/math.h"
#include "base/report.h"
#include "base/text.h"
#include "world/environment.h"
#include "world/live/live.h"

/* An update on its way. Until it is published, it has only struck bodies out. */
typedef struct body_update {
    ENS_ARRAY(ens_body) bodies; /* the new ones, and then those of the tiers that it takes in */
    size_t new_count;
    ENS_ARRAY(uint32_t) struck_slots;
    size_t first_taken; /* the lowest of those tiers */
    ens_tier top;
} body_update;

static ens_body *body_in(const ens_bodies *bodies, uint32_t slot) {
    if (slot >= bodies->addresses.count) return NULL;
    ens_body_address address = bodies->addresses.items[slot];
    return address.is_taken ? &bodies->tiers[address.tier].bodies[address.index] : NULL;
}

static void release_body(const ens_bodies *bodies, const ens_body *body) {
    ens_hull_release(bodies->hulls, body->hull);
    ens_name_release(&bodies->world->store.names, body->id);
}

static const ens_mesh_asset *asset_of(const ens_world *world, ens_entity entity,
                                      const char *proxy) {
    ens_render_mesh mesh = {.asset_id = proxy};
    bool is_own = !*proxy || ens_same(proxy, ENS_BOUNDS_PROXY);
    if (is_own && !ens_store_get(&world->store, entity, ENS_RENDER_MESH, &mesh)) return NULL;
    return ens_asset_find(&world->assets, mesh.asset_id);
}

/* It gets a hull, which is held, if the slot has something that collides here; and no id yet. */
static bool describe_body(const ens_bodies *bodies, uint32_t slot, ens_body *body,
                          ens_report *report) {
    const ens_world *world = bodies->world;
    ens_entity entity = ens_store_at(&world->store, slot);
    body->hull = NULL;
    ens_collider collider;
    if (!ens_store_get(&world->store, entity, ENS_COLLIDER, &collider)) return true;
    const ens_mat4 *matrix = ens_matrix_in(world, slot, bodies->place);
    if (!matrix || ens_hosted_at(world, slot).collapsed) return true;
    const ens_mesh_asset *asset = asset_of(world, entity, collider.proxy_asset_id);
    if (!asset || asset->part_count == 0) return true;

    bool as_box = ens_same(collider.proxy_asset_id, ENS_BOUNDS_PROXY);
    ens_hull *hull = ens_hull_hold(bodies->hulls, asset, as_box, report);
    if (!hull) return false;
    *body = (ens_body){.groups = collider.enabled ? collider.groups : 0,
                       .mask = collider.mask,
                       .is_sensor = collider.sensor,
                       .entity = entity,
                       .matrix = ens_mat4_mul_affine(matrix, &asset->matrix)};
    /* A snapshot does not keep the sign of a zero. */
    for (size_t i = 0; i < ENS_COUNT(body->matrix.m); i++) body->matrix.m[i] += 0.0;
    body->mirrors = ens_mat4_determinant(&body->matrix) < 0;
    ens_bounds bounds = ens_bounds_transform(&body->matrix, ens_bvh_bounds(&hull->shape.bvh));
    if (ens_mat4_invert_affine(&body->matrix, &body->inverse) &&
        ens_bvh_box_around(bounds, &body->box)) {
        body->hull = hull;
    } else {
        ens_hull_release(bodies->hulls, hull);
    }
    return true;
}

static bool is_same_body(const ens_body *a, const ens_body *b) {
    for (size_t i = 0; i < ENS_COUNT(a->matrix.m); i++) {
        if (a->matrix.m[i] != b->matrix.m[i]) return false;
    }
    return a->hull == b->hull && a->entity.generation == b->entity.generation &&
           a->groups == b->groups && a->mask == b->mask && a->is_sensor == b->is_sensor;
}

static void set_struck_out(ens_bodies *bodies, uint32_t slot, bool is_struck_out) {
    ens_body_address address = bodies->addresses.items[slot];
    ens_tier *tier = &bodies->tiers[address.tier];
    tier->bodies[address.index].is_struck_out = is_struck_out;
    tier->struck_count = is_struck_out ? tier->struck_count + 1 : tier->struck_count - 1;
}

static bool cover_slot(ens_bodies *bodies, uint32_t slot) {
    if (!ens_array_reserve(&bodies->world->alloc, &bodies->addresses, (size_t)slot + 1))
        return false;
    while (bodies->addresses.count <= slot) {
        bodies->addresses.items[bodies->addresses.count++] = (ens_body_address){0};
    }
    return true;
}

static bool follow_slot(ens_bodies *bodies, body_update *update, uint32_t slot,
                        ens_report *report) {
    ens_store *store = &bodies->world->store;
    const ens_body *old = body_in(bodies, slot);
    ens_body body;
    if (!describe_body(bodies, slot, &body, report)) return false;
    if (body.hull) {
        bool is_same = old && is_same_body(old, &body);
        body.id =
            ens_name_hold(&store->names, store->slots.items[slot].id); /* it is held already */
        if (is_same || !cover_slot(bodies, slot) ||
            !ens_array_push(&store->alloc, &update->bodies, body)) {
            release_body(bodies, &body);
            return is_same || ens_report_out_of_memory(report);
        }
        update->new_count++;
    }
    if (!old) return true;
    if (!ens_array_push(&store->alloc, &update->struck_slots, slot)) {
        return ens_report_out_of_memory(report);
    }
    set_struck_out(bodies, slot, true);
    return true;
}

static bool follow_changes(ens_bodies *bodies, body_update *update, ens_report *report) {
    const ens_store *store = &bodies->world->store;
    for (uint32_t slot = 0; (slot = ens_store_next_change(store, bodies->cursor, slot));) {
        if (!follow_slot(bodies, update, slot, report)) return false;
    }
    return true;
}

static bool take_in_tiers(const ens_bodies *bodies, body_update *update) {
    size_t kept = 0;
    while (kept < bodies->tier_count &&
           2 * bodies->tiers[kept].struck_count < bodies->tiers[kept].count) {
        kept++;
    }
    for (update->first_taken = bodies->tier_count; update->first_taken > 0; update->first_taken--) {
        const ens_tier *tier = &bodies->tiers[update->first_taken - 1];
        if (update->first_taken <= kept && tier->count > 2 * update->bodies.count) break;
        for (size_t i = 0; i < tier->count; i++) {
            if (tier->bodies[i].is_struck_out) continue;
            if (!ens_array_push(&bodies->world->alloc, &update->bodies, tier->bodies[i]))
                return false;
        }
    }
    return true;
}

static bool build_top(const ens_allocator *alloc, body_update *update) {
    ens_tier *top = &update->top;
    *top = (ens_tier){.bodies = update->bodies.items, .count = update->bodies.count};
    if (top->count == 0) return true;
    top->items = ens_alloc(alloc, top->count, sizeof *top->items);
    if (!top->items) return false;
    for (uint32_t i = 0; i < top->count; i++)
        top->items[i] = (ens_bvh_item){top->bodies[i].box, .id = i};
    return ens_bvh_build(alloc, top->items, top->count, 1, &top->bvh);
}

static void free_tier(const ens_allocator *alloc, ens_tier *tier) {
    ens_bvh_free(alloc, &tier->bvh);
    ens_free(alloc, tier->items);
    ens_free(alloc, tier->bodies);
}

static void publish_update(ens_bodies *bodies, const body_update *update) {
    for (size_t i = 0; i < update->struck_slots.count; i++) {
        uint32_t slot = update->struck_slots.items[i];
        release_body(bodies, body_in(bodies, slot));
        bodies->addresses.items[slot].is_taken = false;
    }
    while (bodies->tier_count > update->first_taken) {
        free_tier(&bodies->world->alloc, &bodies->tiers[--bodies->tier_count]);
    }
    const ens_tier *top = &update->top;
    for (uint32_t i = 0; i < top->count; i++) {
        bodies->addresses.items[top->bodies[i].entity.slot] =
            (ens_body_address){i, (uint8_t)bodies->tier_count, true};
    }
    if (top->count > 0) bodies->tiers[bodies->tier_count++] = *top;
    bodies->cursor = bodies->world->store.revision;
}

static void drop_update(ens_bodies *bodies, body_update *update) {
    for (size_t i = 0; i < update->struck_slots.count; i++) {
        set_struck_out(bodies, update->struck_slots.items[i], false);
    }
    for (size_t i = 0; i < update->new_count; i++) release_body(bodies, &update->bodies.items[i]);
    update->top.bodies = update->bodies.items;
    free_tier(&bodies->world->alloc, &update->top);
}

bool ens_bodies_update(ens_bodies *bodies, ens_report *report) {
    const ens_allocator *alloc = &bodies->world->alloc;
    body_update update = {0};
    bool is_ready = follow_changes(bodies, &update, report) &&
                    ((take_in_tiers(bodies, &update) && build_top(alloc, &update)) ||
                     ens_report_out_of_memory(report));
    if (is_ready) {
        publish_update(bodies, &update);
    } else {
        drop_update(bodies, &update);
    }
    ens_array_free(alloc, &update.struck_slots);
    return is_ready;
}

void ens_bodies_free(ens_bodies *bodies) {
    for (ens_tier *tier = bodies->tiers; tier < bodies->tiers + bodies->tier_count; tier++) {
        for (size_t i = 0; i < tier->count; i++) {
            if (!tier->bodies[i].is_struck_out) release_body(bodies, &tier->bodies[i]);
        }
        free_tier(&bodies->world->alloc, tier);
    }
    ens_array_free(&bodies->world->alloc, &bodies->addresses);
}

static void begin_tier(ens_body_walk *walk) {
    if (walk->tier == walk->bodies->tier_count) return;
    const ens_passage *passage = walk->passage;
    ens_bvh_begin_box(&walk->leaves, &walk->bodies->tiers[walk->tier].bvh, &passage->from,
                      &passage->half, &passage->direction);
}

void ens_bodies_begin(ens_body_walk *walk, const ens_bodies *bodies, const ens_passage *passage) {
    walk->bodies = bodies;
    walk->passage = passage;
    walk->tier = 0;
    begin_tier(walk);
}

const ens_body *ens_bodies_next(ens_body_walk *walk) {
    while (walk->tier < walk->bodies->tier_count) {
        const ens_tier *tier = &walk->bodies->tiers[walk->tier];
        const ens_bvh_node *leaf = ens_bvh_next(&walk->leaves, *walk->passage->length);
        if (leaf) {
            const ens_body *body = &tier->bodies[tier->items[leaf->first].id];
            if (!body->is_struck_out) return body;
        } else {
            walk->tier++;
            begin_tier(walk);
        }
    }
    return NULL;
}
