/* The interactive features of a place's pieces, as mechanisms and colliders. */
#include "world/live/live.h"

#include "base/report.h"
#include "base/text.h"
#include "build/scene.h"

typedef struct gathering {
    ens_live *live;
    uint32_t place;
    ens_scene *scene;
    ens_report *report;
    ens_map collidable; /* by entity id: 1 or 0, where a piece says so itself */
} gathering;

bool ens_feature_moves(const ens_content *content, const char *feature) {
    const ens_entry *entry = ens_registry_find(content->project.registry, ENS_FEATURES, feature);
    return entry && ens_get_bool(entry->json, "x-moves", false);
}

static bool is_simulated(const ens_binding *binding) {
    return binding && binding->is_bound && binding->behaviour.user == &ens_simulated_mark;
}

static bool is_feature(const ens_binding *binding, const char *name) {
    return is_simulated(binding) && ens_same(binding->feature, name);
}

static ens_entity entity_of(const ens_binding *binding) {
    return ens_node_entity(binding->context.node);
}

/* ---- Colliders ---- */

static bool make_box(const gathering *g, uint32_t slot) {
    return ens_collide_as_box(g->live->world, ens_store_at(&g->live->world->store, slot),
                              g->report);
}

/* The nearest piece that says anything decides. */
static bool is_collidable(const gathering *g, uint32_t slot) {
    const ens_world *world = g->live->world;
    for (; slot; slot = world->hierarchy.nodes.items[slot].parent) {
        uint32_t said = ens_map_get(&g->collidable, world->store.slots.items[slot].id);
        if (said != ENS_NONE) return said;
    }
    return true;
}

static bool drop_collider(const gathering *g, uint32_t slot) {
    ens_world *world = g->live->world;
    return is_collidable(g, slot) ||
           ens_remove_component(world, ens_store_at(&world->store, slot), ENS_COLLIDER, g->report);
}

static bool each_below(const gathering *g, uint32_t top,
                       bool (*visit)(const gathering *g, uint32_t slot)) {
    for (uint32_t at = top; at; at = ens_hierarchy_next(&g->live->world->hierarchy, top, at)) {
        if (!visit(g, at)) return false;
    }
    return true;
}

/* A game may have given one of the preset's features a schema that does not say so. */
static bool carries(const gathering *g, const ens_binding *binding) {
    static const char *const own[] = {"door", "pickup", "platform", "spin"};
    return (is_simulated(binding) && ens_is_among(binding->feature, own, ENS_COUNT(own))) ||
           ens_feature_moves(g->scene->layout.content, binding->feature);
}

/* `pack` has done this already, but a world may be older than that, or written by hand. */
static bool settle_colliders(gathering *g) {
    const ens_bindings *bindings = &g->scene->bindings;
    for (size_t i = 0; i < bindings->count; i++) {
        const ens_binding *binding = bindings->items[i];
        if (!is_feature(binding, "collidable") || binding->context.part) continue;
        if (!ens_map_put(&g->collidable, ens_entity_id(g->live->world, entity_of(binding)),
                         ens_get_bool(binding->context.settings, "enabled", true))) {
            return ens_report_out_of_memory(g->report);
        }
    }
    bool is_settled = true;
    for (size_t i = 0; is_settled && i < bindings->count; i++) {
        const ens_binding *binding = bindings->items[i];
        if (!binding->is_bound || binding->context.part) continue;
        uint32_t slot = entity_of(binding).slot;
        if (is_feature(binding, "collidable")) {
            is_settled = each_below(g, slot, drop_collider);
        } else if (carries(g, binding)) {
            is_settled = each_below(g, slot, make_box);
        }
    }
    return is_settled;
}

/* ---- Doors ---- */

/* The door's own, or else that of its piece or of the nearest piece above. */
static const ens_json *find_lock(const gathering *g, const ens_binding *door) {
    const ens_bindings *bindings = &g->scene->bindings;
    const ens_context *context = &door->context;
    const ens_binding *lock = NULL;
    if (context->part)
        lock = ens_bindings_find(bindings, context->id, context->part->name, "lockable");
    for (ens_piece piece = context->piece; !is_simulated(lock) && piece.slot;) {
        ens_piece_info info = ens_describe(g->scene, piece);
        lock = ens_bindings_find(bindings, info.id, "", "lockable");
        piece = info.parent;
    }
    return lock && is_simulated(lock) ? lock->context.settings : NULL;
}

/* Kits centre their meshes, and a leaf that turns about its middle still stands in its doorway. So
 * one whose origin lies in the middle half of its width hangs from its edge. */
static ens_vec3 pivot_of(const gathering *g, const ens_mechanism *mechanism) {
    ens_bounds leaf = mechanism->part
                          ? mechanism->bounds
                          : ens_entity_mesh_bounds(g->live->world, mechanism->self.entity);
    if (ens_bounds_is_empty(leaf)) return (ens_vec3){0};
    ens_pose unmirrored = {.rotation = ENS_QUAT_IDENTITY,
                           .scale = ens_flip_vec3(mechanism->flip, mechanism->rest.scale)};
    ens_mat4 matrix = ens_mat4_from_pose(&unmirrored);
    leaf = ens_bounds_transform(&matrix, leaf);
    ens_vec3 size = ens_vec3_sub(leaf.max, leaf.min);
    if (size.x >= size.z)
        return (ens_vec3){fmin(-leaf.min.x, leaf.max.x) > size.x / 4 ? leaf.min.x : 0, 0, 0};
    return (ens_vec3){0, 0, fmin(-leaf.min.z, leaf.max.z) > size.z / 4 ? leaf.min.z : 0};
}

static void gather_door(const gathering *g, ens_mechanism *mechanism, const ens_binding *binding) {
    const ens_json *settings = binding->context.settings, *lock = find_lock(g, binding);
    const char *key = ens_get_string(lock, "key", "");
    ens_door door = {
        .hinge = {.slides = ens_same(ens_get_string(settings, "motion", ""), "slide"),
                  .pivot = pivot_of(g, mechanism),
                  .angle = ens_get_number(settings, "openDegrees", 90) * (ENS_PI / 180),
                  .distance = ens_get_number(settings, "slideDistance", 1),
                  .seconds = ens_get_number(settings, "seconds", 0.7),
                  .opens_on_approach = ens_same(ens_get_string(settings, "openOn", ""), "approach"),
                  .key = *key ? key : NULL},
        .is_locked = lock && ens_get_bool(lock, "locked", true),
    };
    mechanism->door = ens_arena_copy(&g->live->arena, &door, 1, sizeof door);
}

/* ---- The others ---- */

static void gather_platform(const gathering *g, ens_mechanism *mechanism,
                            const ens_json *settings) {
    const ens_path *path = ens_find_path(g->scene, ens_get_string(settings, "route", ""));
    if (!path || path->point_count < 2) return;
    ens_vec3 *offsets = ENS_NEW(&g->live->arena, ens_vec3, path->point_count);
    if (!offsets) return;
    for (size_t i = 0; i < path->point_count; i++)
        offsets[i] = ens_vec3_sub(path->points[i], path->points[0]);

    const char *mode = ens_get_string(settings, "mode", "");
    ens_doc_motion motion = {offsets, path->point_count, ENS_ROUTE_PING_PONG,
                             ens_get_number(settings, "speed", 1)};
    if (ens_same(mode, "loop")) motion.mode = ENS_ROUTE_LOOP;
    if (ens_same(mode, "one-way")) motion.mode = ENS_ROUTE_ONE_WAY;

    /* A path lies in the place, whatever the platform hangs from. */
    const ens_hierarchy_node *nodes = g->live->world->hierarchy.nodes.items;
    uint32_t parent = nodes[mechanism->self.entity.slot].parent;
    ens_mat4 to_parent = ENS_MAT4_IDENTITY;
    if (parent && !ens_mat4_invert_affine(&nodes[parent].matrix, &to_parent)) return;
    ens_mechanism_add_route(g->live, mechanism, &motion, path->closed, &to_parent);
}

static void gather_pickup(const gathering *g, ens_mechanism *mechanism,
                          const ens_context *context) {
    const char *item = ens_get_string(context->settings, "item", "");
    if (!*item) item = context->part ? context->part->name : context->id;
    if (!mechanism->source) {
        ens_item_source source = {.item = item};
        mechanism->source = ens_arena_copy(&g->live->arena, &source, 1, sizeof source);
    }
    if (mechanism->source) mechanism->source->vanishes = true;
}

static void gather_portal(const gathering *g, ens_mechanism *mechanism, const ens_json *settings) {
    ens_destination to = {.place = ens_get_string(settings, "place", ""),
                          .point = ens_get_string(settings, "point", "")};
    if (!*to.place) to.place = g->live->doc->places[g->place].id;
    mechanism->destination = ens_arena_copy(&g->live->arena, &to, 1, sizeof to);
}

/* Where an object has the same of its own, that stands. */
static void gather_feature(const gathering *g, const ens_binding *binding,
                           ens_mechanism *mechanism) {
    static const char *const known[] = {"door", "pickup", "platform", "portal", "spin"};
    const char *name = binding->feature;
    if (!is_simulated(binding) || !ens_is_among(name, known, ENS_COUNT(known))) return;
    if (!binding->context.part) mechanism = ens_mechanism_of(g->live, g->place, entity_of(binding));
    if (!mechanism) return;
    const ens_json *settings = binding->context.settings;
    if (ens_same(name, "door") && !mechanism->door) gather_door(g, mechanism, binding);
    if (ens_same(name, "pickup")) gather_pickup(g, mechanism, &binding->context);
    if (ens_same(name, "platform") && !mechanism->route) gather_platform(g, mechanism, settings);
    if (ens_same(name, "portal") && !mechanism->destination) gather_portal(g, mechanism, settings);
    if (ens_same(name, "spin")) mechanism->spin = binding->handle;
}

static bool gather_pieces(const gathering *g) {
    const ens_allocator *alloc = &g->live->arena.alloc;
    ens_binding *const *bindings = g->scene->bindings.items;
    size_t count = g->scene->bindings.count;
    ens_mechanism **parts = ens_alloc_zeroed(alloc, count, sizeof(ens_mechanism *));
    bool is_gathered = parts || ens_report_out_of_memory(g->report);
    for (size_t first = 0, end = 0; parts && is_gathered && first < count; first = end) {
        while (end < count && ens_same(bindings[end]->context.id, bindings[first]->context.id))
            end++;
        is_gathered = ens_loosen_parts(g->live, g->place, &bindings[first], end - first,
                                       &parts[first], g->report);
        for (size_t i = first; is_gathered && i < end; i++)
            gather_feature(g, bindings[i], parts[i]);
    }
    ens_free(alloc, (void *)parts);
    return is_gathered;
}

bool ens_gather_features(ens_live *live, uint32_t place, ens_report *report) {
    gathering g = {live, place, live->places[place].scene, report, {.alloc = live->arena.alloc}};
    if (!g.scene || g.scene->bindings.count == 0) return true;
    bool is_gathered = settle_colliders(&g) && gather_pieces(&g);
    ens_map_free(&g.collidable);
    return is_gathered;
}
