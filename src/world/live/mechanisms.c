#include "world/live/live.h"

#include "base/report.h"
#include "base/text.h"

#include <string.h>

/* How near a player must be to what has no `interaction` of its own. */
#define USUAL_REACH 2.0

const char ens_simulated_mark = 0;

const char *ens_derive_id(const ens_world *world, ens_arena *arena, const char *role,
                          const char *base) {
    const char *id = ens_arena_format(arena, ENS_HELPER_PREFIX "%s:%s", role, base);
    while (id && (strlen(id) > ENS_MAX_ID_LENGTH || ens_find_entity(world, id).slot)) {
        id = ens_arena_format(arena, ENS_HELPER_PREFIX "%s#%s", role,
                              ens_sha256_of(id, strlen(id)).hex);
    }
    return id;
}

ens_mechanism *ens_find_mechanism(const ens_mechanisms *mechanisms, const char *id) {
    uint32_t index = id ? ens_map_get(&mechanisms->by_id, id) : ENS_NONE;
    return index == ENS_NONE ? NULL : mechanisms->all.items[index];
}

ens_bounds ens_entity_mesh_bounds(const ens_world *world, ens_entity entity) {
    ens_render_mesh mesh;
    if (!ens_get_component(world, entity, ENS_RENDER_MESH, &mesh)) return ENS_BOUNDS_EMPTY;
    const ens_mesh_asset *asset = ens_asset_find(&world->assets, mesh.asset_id);
    if (!asset) return ENS_BOUNDS_EMPTY;
    if (asset->model && asset->node == ENS_WHOLE_SCENE)
        return ens_bounds_transform(&asset->matrix, asset->model->bounds);
    ens_bounds bounds = ENS_BOUNDS_EMPTY;
    for (size_t i = 0; i < asset->part_count; i++)
        ens_bounds_add_draw(&bounds, &asset->matrix, &asset->parts[i].at_rest);
    return bounds;
}

void ens_bounds_add_draw(ens_bounds *bounds, const ens_mat4 *frame, const ens_model_draw *draw) {
    ens_mat4 matrix = ens_mat4_mul_affine(frame, &draw->matrix);
    const float *at = draw->primitive->positions;
    for (size_t i = 0; i < draw->primitive->vertex_count; i++, at += 3)
        ens_bounds_add(bounds, ens_mat4_point(&matrix, (ens_vec3){at[0], at[1], at[2]}));
}

/* ---- Gathering ---- */

ens_mechanism *ens_mechanism_of(ens_live *live, uint32_t place, ens_entity entity) {
    ens_mechanisms *mechanisms = &live->mechanisms;
    const char *id = ens_entity_id(live->world, entity);
    ens_mechanism *mechanism = ens_find_mechanism(mechanisms, id);
    if (mechanism) return mechanism;
    mechanism = ENS_NEW(&live->arena, ens_mechanism, 1);
    id = ens_arena_string(&live->arena, id);
    if (!mechanism || !id || !ens_array_push(&live->arena.alloc, &mechanisms->all, mechanism) ||
        !ens_map_put(&mechanisms->by_id, id, (uint32_t)mechanisms->all.count - 1)) {
        live->arena.failed = true;
        return NULL;
    }
    ens_hosted hosted = ens_hosted_at(live->world, entity.slot);
    *mechanism = (ens_mechanism){.self = {id, entity},
                                 .place = place,
                                 .bounds = ENS_BOUNDS_EMPTY,
                                 .flip = hosted.flip,
                                 .parent_flip = hosted.flip ^ hosted.own_flip};
    ens_get_component(live->world, entity, ENS_TRANSFORM, &mechanism->rest);
    return mechanism;
}

void ens_mechanism_add_route(ens_live *live, ens_mechanism *mechanism, const ens_doc_motion *motion,
                             bool is_closed, const ens_mat4 *to_parent) {
    size_t count = motion->route_count + (is_closed || motion->mode == ENS_ROUTE_LOOP);
    ens_route_stop *stops = ENS_NEW(&live->arena, ens_route_stop, count);
    ens_route *route = ENS_NEW(&live->arena, ens_route, 1);
    if (!stops || !route) return;
    *route = (ens_route){stops, count, motion->mode, motion->speed, 0};
    for (size_t i = 0; i < count; i++) {
        ens_vec3 point = motion->route[i % motion->route_count];
        stops[i].offset = ens_mat4_direction(to_parent, point);
        if (i == 0) continue;
        double length = ens_vec3_length(ens_vec3_sub(point, motion->route[i - 1]));
        double change = ens_vec3_length(ens_vec3_sub(stops[i].offset, stops[i - 1].offset));
        stops[i].distance = stops[i - 1].distance + length;
        if (length > 0) route->stretch = fmax(route->stretch, change / length);
    }
    mechanism->route = route;
}

static void gather_interaction(ens_live *live, ens_mechanism *mechanism,
                               const ens_doc_interaction *use) {
    const ens_world_doc *doc = live->doc;
    if (use->action == ENS_DOC_TAKE_ITEM) {
        ens_item_source source = {.item = use->item};
        mechanism->source = ens_arena_copy(&live->arena, &source, 1, sizeof source);
    } else if (use->action == ENS_DOC_TRAVEL) {
        bool is_at_spawn = ens_vec3_equal(use->arrival, doc->places[use->place].spawn);
        ens_destination to = {doc->places[use->place].id, "", is_at_spawn ? NULL : &use->arrival};
        mechanism->destination = ens_arena_copy(&live->arena, &to, 1, sizeof to);
    } else {
        ens_mechanism *target =
            ens_mechanism_of(live, doc->objects[use->target].place, live->entities[use->target]);
        if (use->action == ENS_DOC_TOGGLE_HINGE) {
            mechanism->toggled = target;
        } else if (target) {
            mechanism->painted = target;
            mechanism->material = doc->materials.items[use->material].key;
            target->is_painted = true;
        }
    }
}

static void gather_object(ens_live *live, uint32_t index) {
    const ens_doc_object *object = &live->doc->objects[index];
    if (!object->motion && !object->hinge && !object->interaction && !object->hide_with_item)
        return;
    ens_mechanism *mechanism = ens_mechanism_of(live, object->place, live->entities[index]);
    if (!mechanism) return;
    mechanism->hide_with_item = object->hide_with_item;
    if (object->motion) {
        ens_pose mirror = {.rotation = ENS_QUAT_IDENTITY,
                           .scale = ens_flip_vec3(mechanism->parent_flip, (ens_vec3){1, 1, 1})};
        ens_mat4 to_parent = ens_mat4_from_pose(&mirror);
        ens_mechanism_add_route(live, mechanism, object->motion, false, &to_parent);
    }
    if (object->hinge) {
        ens_door door = {*object->hinge, .is_locked = object->hinge->key != NULL};
        ens_vec3 pivot = door.hinge.pivot, scale = mechanism->rest.scale;
        door.hinge.pivot = (ens_vec3){pivot.x * scale.x, pivot.y * scale.y, pivot.z * scale.z};
        mechanism->door = ens_arena_copy(&live->arena, &door, 1, sizeof door);
    }
    if (object->interaction) gather_interaction(live, mechanism, object->interaction);
}

/* ---- Their components ---- */

static bool add_state(ens_live *live, size_t index, const char *role, ens_named_entity *state,
                      ens_tags tags, ens_report *report) {
    state->id =
        ens_derive_id(live->world, &live->arena, role, live->mechanisms.all.items[index]->self.id);
    if (!state->id || !ens_map_put(&live->mechanisms.by_id, state->id, (uint32_t)index))
        return ens_report_out_of_memory(report);
    const ens_op ops[] = {{ENS_OP_CREATE, .id = state->id}, {ENS_OP_SET, ENS_TAGS, .value = &tags}};
    if (!ens_transact(live->world, ops, ENS_COUNT(ops), report)) return false;
    state->entity = ens_find_entity(live->world, state->id);
    return true;
}

static bool add_door(ens_live *live, size_t index, ens_report *report) {
    ens_door *door = live->mechanisms.all.items[index]->door;
    door->hinge.seconds = fmax(door->hinge.seconds, ENS_TICK_SECONDS);
    const char *tags[2];
    size_t count = 0;
    if (door->hinge.starts_open && !door->hinge.opens_on_approach) tags[count++] = ENS_TAG_OPEN;
    if (door->is_locked) tags[count++] = ENS_TAG_LOCKED;
    ens_platform_route opened = {door->hinge.starts_open ? door->hinge.seconds : 0};
    return add_state(live, index, "door", &door->state, (ens_tags){{(const void *)tags, count}},
                     report) &&
           ens_set_component(live->world, door->state.entity, ENS_PLATFORM_ROUTE, &opened, report);
}

static const char *action_of(const ens_mechanism *mechanism) {
    if (mechanism->source) return "take-item";
    if (mechanism->destination) return "travel";
    return mechanism->toggled ? "toggle-hinge" : NULL;
}

static bool add_components(ens_live *live, size_t index, ens_report *report) {
    ens_mechanism *mechanism = live->mechanisms.all.items[index];
    ens_entity entity = mechanism->self.entity;
    ens_door *door = mechanism->door;
    if (door && !door->has_switch && !mechanism->toggled) mechanism->toggled = mechanism;
    if (door && !add_door(live, index, report)) return false;
    if (mechanism->source &&
        !add_state(live, index, "item", &mechanism->source->state, (ens_tags){0}, report)) {
        return false;
    }

    bool moves = mechanism->route || door || (mechanism->spin && mechanism->part);
    const ens_allocator *alloc = &live->arena.alloc;
    if ((moves && !ens_array_push(alloc, &live->mechanisms.movers, mechanism)) ||
        (mechanism->spin && !ens_array_push(alloc, &live->mechanisms.spinning, mechanism)) ||
        (mechanism->source && !ens_array_push(alloc, &live->mechanisms.sources, mechanism))) {
        return ens_report_out_of_memory(report);
    }

    ens_rigid_body body = {ENS_BODY_KINEMATIC, .gravity_scale = 1};
    ens_kinematic_platform platform = {.target_position = mechanism->rest.at};
    ens_platform_route route = {0};
    ens_interaction use = {action_of(mechanism), "", true, USUAL_REACH};
    ens_op ops[4];
    size_t count = 0;
    if (moves) ops[count++] = (ens_op){ENS_OP_SET, ENS_RIGID_BODY, NULL, entity, &body, NULL};
    if (mechanism->route) {
        ops[count++] = (ens_op){ENS_OP_SET, ENS_KINEMATIC_PLATFORM, NULL, entity, &platform, NULL};
        ops[count++] = (ens_op){ENS_OP_SET, ENS_PLATFORM_ROUTE, NULL, entity, &route, NULL};
    }
    if (use.action && !ens_get_component(live->world, entity, ENS_INTERACTION, NULL))
        ops[count++] = (ens_op){ENS_OP_SET, ENS_INTERACTION, NULL, entity, &use, NULL};
    return ens_transact(live->world, ops, count, report);
}

static void measure(const ens_live *live, ens_mechanism *mechanism) {
    const ens_world *world = live->world;
    const ens_hierarchy *hierarchy = &world->hierarchy;
    uint32_t top = mechanism->self.entity.slot;
    ens_mat4 to_own;
    bool has_frame = ens_mat4_invert_affine(&hierarchy->nodes.items[top].matrix, &to_own);
    for (uint32_t at = top; has_frame && at; at = ens_hierarchy_next(hierarchy, top, at)) {
        ens_entity entity = ens_store_at(&world->store, at);
        const ens_mechanism *below =
            ens_find_mechanism(&live->mechanisms, ens_entity_id(world, entity));
        ens_bounds own =
            below && below->part ? below->bounds : ens_entity_mesh_bounds(world, entity);
        if (ens_bounds_is_empty(own)) continue;
        ens_mat4 matrix = ens_mat4_mul_affine(&to_own, &hierarchy->nodes.items[at].matrix);
        mechanism->bounds = ens_bounds_union(mechanism->bounds, ens_bounds_transform(&matrix, own));
    }
    if (ens_bounds_is_empty(mechanism->bounds)) mechanism->bounds = (ens_bounds){0};
}

/* ---- What vanishes ---- */

static bool vanishes(const ens_mechanism *mechanism) {
    return mechanism &&
           (mechanism->hide_with_item || (mechanism->source && mechanism->source->vanishes));
}

static bool lies_below_vanishing(const ens_live *live, uint32_t slot) {
    const ens_world *world = live->world;
    while ((slot = world->hierarchy.nodes.items[slot].parent)) {
        if (vanishes(ens_find_mechanism(&live->mechanisms, world->store.slots.items[slot].id)))
            return true;
    }
    return false;
}

static bool add_vanishing(ens_live *live, uint32_t slot) {
    ens_mechanisms *mechanisms = &live->mechanisms;
    const ens_world *world = live->world;
    ens_entity entity = ens_store_at(&world->store, slot);
    const char *id = ens_arena_string(&live->arena, ens_entity_id(world, entity));
    ens_render_mesh mesh = {0};
    ens_collider collider = {0};
    ens_interaction use = {0};
    ens_parent parent = {""};
    ens_get_component(world, entity, ENS_RENDER_MESH, &mesh);
    ens_get_component(world, entity, ENS_COLLIDER, &collider);
    ens_get_component(world, entity, ENS_INTERACTION, &use);
    ens_get_component(world, entity, ENS_PARENT, &parent);
    ens_vanishing vanishing = {.self = {id, entity},
                               .above = ens_map_get(&mechanisms->vanishing_by_id, parent.parent_id),
                               .mechanism = ens_find_mechanism(mechanisms, id),
                               .is_drawn = mesh.visible,
                               .collides = collider.enabled,
                               .is_usable = use.enabled};
    vanishing.shines = ens_get_component(world, entity, ENS_LIGHT, &vanishing.light);
    return id && ens_array_push(&live->arena.alloc, &mechanisms->vanishing, vanishing) &&
           ens_map_put(&mechanisms->vanishing_by_id, id, (uint32_t)mechanisms->vanishing.count - 1);
}

static bool list_vanishing(ens_live *live, const ens_mechanism *mechanism) {
    uint32_t top = mechanism->self.entity.slot;
    if (!vanishes(mechanism) || lies_below_vanishing(live, top)) return true;
    for (uint32_t at = top; at; at = ens_hierarchy_next(&live->world->hierarchy, top, at)) {
        if (!add_vanishing(live, at)) return false;
    }
    return true;
}

/* ---- All of them ---- */

bool ens_live_add_mechanisms(ens_live *live, ens_report *report) {
    ens_mechanisms *mechanisms = &live->mechanisms;
    mechanisms->by_id.alloc = mechanisms->vanishing_by_id.alloc = live->arena.alloc;
    for (uint32_t i = 0; i < live->doc->object_count; i++) gather_object(live, i);
    for (uint32_t i = 0; i < live->doc->place_count; i++) {
        if (!ens_gather_features(live, i, report)) return false;
    }
    if (live->arena.failed) return ens_report_out_of_memory(report);

    for (size_t i = 0; i < mechanisms->all.count; i++) {
        const ens_mechanism *toggled = mechanisms->all.items[i]->toggled;
        if (toggled) toggled->door->has_switch = true;
    }
    for (size_t i = 0; i < mechanisms->all.count; i++) {
        if (!add_components(live, i, report)) return false;
        measure(live, mechanisms->all.items[i]);
    }
    for (size_t i = 0; i < mechanisms->all.count; i++) {
        if (!list_vanishing(live, mechanisms->all.items[i]))
            return ens_report_out_of_memory(report);
    }
    return true;
}

static void find_again(ens_named_entity *named, const ens_world *world) {
    named->entity = ens_find_entity(world, named->id);
}

void ens_mechanisms_find_entities(ens_mechanisms *mechanisms, const ens_world *world) {
    for (size_t i = 0; i < mechanisms->all.count; i++) {
        ens_mechanism *mechanism = mechanisms->all.items[i];
        find_again(&mechanism->self, world);
        if (mechanism->door) find_again(&mechanism->door->state, world);
        if (mechanism->source) find_again(&mechanism->source->state, world);
    }
    for (size_t i = 0; i < mechanisms->vanishing.count; i++)
        find_again(&mechanisms->vanishing.items[i].self, world);
}

void ens_mechanisms_free(ens_mechanisms *mechanisms, const ens_allocator *alloc) {
    ens_array_free(alloc, &mechanisms->all);
    ens_array_free(alloc, &mechanisms->movers);
    ens_array_free(alloc, &mechanisms->sources);
    ens_array_free(alloc, &mechanisms->spinning);
    ens_array_free(alloc, &mechanisms->vanishing);
    ens_array_free(alloc, &mechanisms->node_boxes);
    ens_map_free(&mechanisms->by_id);
    ens_map_free(&mechanisms->vanishing_by_id);
}
