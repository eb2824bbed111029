/* A node of a model that moves, vanishes or is used by itself. It is still drawn with its piece. A
 * child entity of the piece stands for it and collides as its box, and the piece collides as the
 * triangles that are left. Where those move too, each node of them gets a box of its own. */
#include "world/live/live.h"

#include "base/report.h"
#include "base/text.h"
#include "build/scene.h"

/* A Transform cannot be flatter than this. */
#define THINNEST 1e-3

typedef struct node_plan {
    const char *name;    /* NULL unless it comes loose */
    bool moves;          /* or vanishes */
    bool says_collision; /* it has a `collidable` */
    bool collides, is_cut;
    bool is_boxed;     /* it moves by other means, and collides as its box at rest */
    bool may_hide;     /* by a feature that is not the simulation's */
    ens_bounds bounds; /* of its own mesh in the piece, if it is boxed */
    int32_t owner;     /* the loose node that it belongs to, or -1 */
    ens_mechanism *mechanism;
    ens_mat4 frame; /* of a loose node's entity, in the piece's */
} node_plan;

typedef struct loosening {
    ens_live *live;
    uint32_t place;
    ens_report *report;
    ens_entity piece;
    const ens_mesh_asset *asset;
    node_plan *nodes;
} loosening;

bool ens_collide_as_box(ens_world *world, ens_entity entity, ens_report *report) {
    const ens_mesh_asset *asset = ens_hosted_at(world, entity.slot).asset;
    ens_collider collider;
    if (!ens_get_component(world, entity, ENS_COLLIDER, &collider)) return true;
    if (asset && asset->model) collider.proxy_asset_id = ENS_BOUNDS_PROXY;
    ens_rigid_body body = {ENS_BODY_KINEMATIC, .gravity_scale = 1};
    const ens_op ops[] = {{ENS_OP_SET, ENS_COLLIDER, .entity = entity, .value = &collider},
                          {ENS_OP_SET, ENS_RIGID_BODY, .entity = entity, .value = &body}};
    return ens_transact(world, ops, ENS_COUNT(ops), report);
}

static bool comes_loose(const ens_binding *binding) {
    static const char *const features[] = {"collidable", "door",   "pickup",
                                           "platform",   "portal", "spin"};
    return binding->is_bound && binding->behaviour.user == &ens_simulated_mark &&
           binding->context.part && ens_is_among(binding->feature, features, ENS_COUNT(features));
}

static void plan_node(node_plan *node, const ens_binding *binding) {
    node->name = binding->context.part->name;
    if (ens_same(binding->feature, "collidable")) {
        node->says_collision = true;
        node->collides = ens_get_bool(binding->context.settings, "enabled", true);
    } else if (!ens_same(binding->feature, "portal")) {
        node->moves = true;
    }
}

/* The nearest that a Transform of scale 1 comes to a matrix, less a reflection along Z. */
static ens_pose upright_pose(const ens_mat4 *matrix) {
    ens_vec3 y = ens_vec3_normalize(ens_mat4_column(matrix, 1));
    ens_vec3 z = ens_vec3_normalize(ens_vec3_cross(ens_mat4_column(matrix, 0), y));
    ens_pose pose = {ens_mat4_column(matrix, 3), ENS_QUAT_IDENTITY, {1, 1, 1}};
    if (ens_vec3_length(z) > 0.5)
        pose.rotation = ens_quat_normalize(ens_quat_from_axes(ens_vec3_cross(y, z), y, z));
    return pose;
}

static ens_mat4 inverse_of(const ens_mat4 *matrix) {
    ens_mat4 inverse;
    return ens_mat4_invert_affine(matrix, &inverse) ? inverse : ENS_MAT4_IDENTITY;
}

static ens_entity add_child(const loosening *l, ens_entity parent, const char *id,
                            const ens_pose *pose) {
    ens_place_membership member = {l->live->doc->places[l->place].id};
    ens_parent link = {ens_entity_id(l->live->world, parent)};
    const ens_op ops[] = {{ENS_OP_CREATE, .id = id},
                          {ENS_OP_SET, ENS_TRANSFORM, .value = pose},
                          {ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .value = &member},
                          {ENS_OP_SET, ENS_PARENT, .value = &link}};
    if (!id) ens_report_out_of_memory(l->report);
    if (!id || !ens_transact(l->live->world, ops, ENS_COUNT(ops), l->report))
        return (ens_entity){0};
    return ens_find_entity(l->live->world, id);
}

static bool add_part(const loosening *l, int32_t index, const node_plan *above) {
    ens_live *live = l->live;
    node_plan *plan = &l->nodes[index];
    const ens_model_node *nodes = l->asset->model->nodes, *node = &nodes[index];
    ens_mat4 around = l->asset->matrix;
    if (node->parent >= 0) around = ens_mat4_mul_affine(&around, &nodes[node->parent].matrix);
    ens_mat4 own = ens_mat4_from_pose(&(ens_pose){node->pose.at, node->pose.rotation, {1, 1, 1}});
    own = ens_mat4_mul_affine(&around, &own);
    ens_pose pose = upright_pose(&own);
    plan->frame = ens_mat4_from_pose(&pose);

    ens_mat4 parent_frame = above ? above->frame : ENS_MAT4_IDENTITY;
    ens_mat4 to_parent = inverse_of(&parent_frame), to_node = inverse_of(&around);
    ens_mat4 local = ens_mat4_mul_affine(&to_parent, &plan->frame);
    pose = upright_pose(&local);

    const char *base =
        ens_arena_format(&live->arena, "%s/%s", ens_entity_id(live->world, l->piece), plan->name);
    const char *id = base ? ens_derive_id(live->world, &live->arena, "part", base) : NULL;
    ens_entity entity = add_child(l, above ? above->mechanism->self.entity : l->piece, id, &pose);
    if (!entity.slot) return false;
    ens_mechanism *mechanism = plan->mechanism = ens_mechanism_of(live, l->place, entity);
    ens_loose_part *part = ENS_NEW(&live->arena, ens_loose_part, 1);
    if (!mechanism || !part) return ens_report_out_of_memory(l->report);
    *part = (ens_loose_part){.piece = l->piece,
                             .turn = {.node = index, .rotation = ENS_QUAT_IDENTITY},
                             .to_node = ens_mat4_mul_affine(&to_node, &parent_frame)};
    mechanism->part = part;
    mechanism->flip = mechanism->parent_flip = ens_mat4_determinant(&own) < 0 ? ENS_FLIP_Z : 0;
    if (plan->moves) ens_host_add_turn(live->world, l->piece, &part->turn);
    return true;
}

/* `bounds` are in the parent's frame, and `base` is what its id is made from. */
static bool add_box(const loosening *l, int32_t node, ens_entity parent, const char *base,
                    ens_bounds bounds) {
    ens_live *live = l->live;
    if (ens_bounds_is_empty(bounds)) return true;
    ens_vec3 size = ens_vec3_sub(bounds.max, bounds.min);
    ens_pose pose = {ens_vec3_add(bounds.min, ens_vec3_scale(size, 0.5)),
                     ENS_QUAT_IDENTITY,
                     {ens_clamp(size.x, THINNEST, ENS_MAX_SCALE),
                      ens_clamp(size.y, THINNEST, ENS_MAX_SCALE),
                      ens_clamp(size.z, THINNEST, ENS_MAX_SCALE)}};
    const char *id = base ? ens_derive_id(live->world, &live->arena, "box", base) : NULL;
    ens_entity entity = add_child(l, parent, id, &pose);
    if (!entity.slot) return false;
    ens_node_box hidable = {id, l->piece, node};
    if (l->nodes[node].may_hide &&
        !ens_array_push(&live->arena.alloc, &live->mechanisms.node_boxes, hidable)) {
        return ens_report_out_of_memory(l->report);
    }

    /* The world keeps the asset until it is freed. */
    const ens_mesh_asset *box = ens_asset_hold_shape(&live->world->assets, ENS_SOLID_BOX, 1, 0);
    if (!box) return ens_report_out_of_memory(l->report);
    ens_collider collider = {box->id, true, .friction = 0.5, .groups = 1, .mask = UINT32_MAX};
    ens_rigid_body body = {ENS_BODY_KINEMATIC, .gravity_scale = 1};
    const ens_op ops[] = {{ENS_OP_SET, ENS_COLLIDER, .entity = entity, .value = &collider},
                          {ENS_OP_SET, ENS_RIGID_BODY, .entity = entity, .value = &body}};
    return ens_transact(live->world, ops, ENS_COUNT(ops), l->report);
}

static bool is_kept(const void *user, int32_t node) {
    const node_plan *nodes = user;
    return !nodes[node].is_cut && !nodes[node].is_boxed;
}

static bool add_boxes(const loosening *l) {
    const char *piece = ens_entity_id(l->live->world, l->piece);
    bool are_added = true;
    for (int32_t i = 0; are_added && i < (int32_t)l->asset->model->node_count; i++) {
        const node_plan *node = &l->nodes[i];
        if (!node->collides) continue;
        if (node->name && node->is_cut) {
            const ens_mechanism *part = node->mechanism;
            are_added = add_box(l, i, part->self.entity,
                                part->self.id + sizeof ENS_HELPER_PREFIX - 1, part->bounds);
        } else if (!ens_bounds_is_empty(node->bounds)) {
            const char *base = ens_arena_format(&l->live->arena, "%s/%d", piece, (int)i);
            are_added = add_box(l, i, l->piece, base, node->bounds);
        }
    }
    return are_added;
}

static bool cut_collider(const loosening *l) {
    ens_world *world = l->live->world;
    ens_collider collider;
    if (!ens_get_component(world, l->piece, ENS_COLLIDER, &collider)) return true;
    size_t kept = 0;
    for (size_t i = 0; i < l->asset->part_count; i++)
        kept += is_kept(l->nodes, l->asset->parts[i].at_rest.node);
    if (kept == 0) return ens_remove_component(world, l->piece, ENS_COLLIDER, l->report);
    if (kept == l->asset->part_count) return true;
    const ens_mesh_asset *rest = ens_asset_hold_cut(&world->assets, l->asset, is_kept, l->nodes);
    if (!rest) return ens_report_out_of_memory(l->report);
    collider.proxy_asset_id = rest->id;
    return ens_set_component(world, l->piece, ENS_COLLIDER, &collider, l->report);
}

/* From each node to those below it. */
static void hand_down(const loosening *l, bool collides) {
    const ens_model *model = l->asset->model;
    for (int32_t i = 0; i < (int32_t)model->node_count; i++) {
        node_plan *node = &l->nodes[i];
        int32_t parent = model->nodes[i].parent, owner = parent < 0 ? -1 : l->nodes[parent].owner;
        const node_plan *above = owner < 0 ? NULL : &l->nodes[owner];
        if (!node->says_collision) node->collides = above ? above->collides : collides;
        node->is_cut = node->moves || node->collides != collides || (above && above->is_cut);
        node->owner = node->name ? i : owner;
        node->may_hide |= parent >= 0 && l->nodes[parent].may_hide;
        node->is_boxed |= node->may_hide || (parent >= 0 && l->nodes[parent].is_boxed);
        node->bounds = ENS_BOUNDS_EMPTY;
    }
}

/* A box may not cover a node that has left it, such as an open door. False if one box will do. */
static bool plan_boxes(const loosening *l, bool is_box) {
    bool is_split = false, is_all_boxed = true;
    for (size_t i = 0; i < l->asset->part_count; i++) {
        const node_plan *node = &l->nodes[l->asset->parts[i].at_rest.node];
        is_split |= node->is_cut || node->may_hide;
        is_all_boxed &= node->is_boxed;
    }
    if (!is_split && (is_box || is_all_boxed)) return false;
    for (size_t i = 0; i < l->asset->part_count; i++) {
        const ens_model_draw *draw = &l->asset->parts[i].at_rest;
        node_plan *node = &l->nodes[draw->node];
        node->is_boxed |= is_box;
        if (node->is_boxed && !node->is_cut)
            ens_bounds_add_draw(&node->bounds, &l->asset->matrix, draw);
    }
    return true;
}

static bool loosen(const loosening *l) {
    ens_world *world = l->live->world;
    const ens_model *model = l->asset->model;
    ens_collider collider = {.proxy_asset_id = ""};
    ens_get_component(world, l->piece, ENS_COLLIDER, &collider);
    hand_down(l, collider.enabled);
    bool is_split = plan_boxes(l, *collider.proxy_asset_id);
    for (int32_t i = 0; i < (int32_t)model->node_count; i++) {
        int32_t parent = model->nodes[i].parent, owner = parent < 0 ? -1 : l->nodes[parent].owner;
        if (l->nodes[i].name && !add_part(l, i, owner < 0 ? NULL : &l->nodes[owner])) return false;
    }
    for (size_t i = 0; i < l->asset->part_count; i++) {
        const ens_model_draw *draw = &l->asset->parts[i].at_rest;
        int32_t owner = l->nodes[draw->node].owner;
        if (owner < 0) continue;
        ens_mat4 to_own = inverse_of(&l->nodes[owner].frame);
        to_own = ens_mat4_mul_affine(&to_own, &l->asset->matrix);
        ens_bounds_add_draw(&l->nodes[owner].mechanism->bounds, &to_own, draw);
    }
    if (!is_split) return ens_collide_as_box(world, l->piece, l->report);
    bool is_flat = ens_hosted_at(world, l->piece.slot).collapsed;
    return (is_flat || add_boxes(l)) && cut_collider(l);
}

static bool plays_clips(const ens_binding *binding) {
    return binding->is_bound && binding->behaviour.user == &ens_simulated_mark &&
           ens_same(binding->feature, "animation");
}

/* Every clip counts, since a game may change the one that plays. */
static void plan_clips(const loosening *l) {
    const ens_model *model = l->asset->model;
    for (size_t i = 0; i < model->clip_count; i++) {
        for (size_t j = 0; j < model->clips[i].channel_count; j++)
            l->nodes[model->clips[i].channels[j].node].is_boxed = true;
    }
    for (size_t i = 0; i < model->node_count; i++)
        l->nodes[i].is_boxed |= model->nodes[i].skin != NULL;
}

/* Such as a gun that turns, or a tank that can be shot off. */
static bool moves_its_part(const ens_binding *binding) {
    return binding->is_bound && binding->context.part && !comes_loose(binding) &&
           ens_feature_moves(binding->context.scene->layout.content, binding->feature);
}

bool ens_loosen_parts(ens_live *live, uint32_t place, ens_binding *const *bindings, size_t count,
                      ens_mechanism **made, ens_report *report) {
    ens_entity piece = ens_node_entity(bindings[0]->context.node);
    loosening l = {live, place, report, piece, ens_hosted_at(live->world, piece.slot).asset, NULL};
    if (!l.asset || !l.asset->model) return true;
    bool is_animated = false;
    for (size_t i = 0; i < count; i++) {
        const ens_binding *binding = bindings[i];
        if (!comes_loose(binding) && !moves_its_part(binding) && !plays_clips(binding)) continue;
        if (!l.nodes)
            l.nodes =
                ens_alloc_zeroed(&live->arena.alloc, l.asset->model->node_count, sizeof *l.nodes);
        if (!l.nodes) return ens_report_out_of_memory(report);
        if (comes_loose(binding)) plan_node(&l.nodes[binding->context.part->node], binding);
        if (moves_its_part(binding)) l.nodes[binding->context.part->node].may_hide = true;
        is_animated |= plays_clips(binding);
    }
    if (!l.nodes) return true;
    if (is_animated) plan_clips(&l);
    bool is_loose = loosen(&l);
    for (size_t i = 0; i < count; i++) {
        if (comes_loose(bindings[i])) made[i] = l.nodes[bindings[i]->context.part->node].mechanism;
    }
    ens_free(&live->arena.alloc, l.nodes);
    return is_loose;
}
