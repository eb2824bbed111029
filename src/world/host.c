#include "world/host.h"

#include "base/math.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static ens_node node_of(ens_entity entity) {
    return (ens_node){.id = (uint64_t)entity.generation << 32 | entity.slot};
}

ens_entity ens_node_entity(ens_node node) {
    return (ens_entity){(uint32_t)node.id, (uint32_t)(node.id >> 32)};
}

static const char *apply(ens_world *world, const ens_op *ops, size_t count) {
    if (world->refusal.errors > 0) ens_report_free(&world->refusal);
    if (ens_store_apply(&world->store, ops, count, &world->refusal)) return NULL;
    return world->refusal.out_of_memory ? ENS_NO_MEMORY : world->refusal.problems[0].message;
}

static uint8_t signs_of(ens_vec3 scale) {
    return (uint8_t)((scale.x < 0 ? ENS_FLIP_X : 0) | (scale.y < 0 ? ENS_FLIP_Y : 0) |
                     (scale.z < 0 ? ENS_FLIP_Z : 0));
}

static double size_of(double scale) {
    return scale == 0 ? 1 : fabs(scale);
}

/* A Transform cannot mirror, so a parent's reflection F is carried through its child's pose:
 * F * T(at) * R * S = T(F at) * (F R F) * |S| * (F sign(S)), and F R F is a rotation. */
static ens_pose transform_of(const ens_pose *pose, unsigned parent_flip) {
    ens_quat q = pose->rotation;
    ens_vec3 signs = ens_flip_vec3(parent_flip, (ens_vec3){1, 1, 1});
    ens_vec3 axis = ens_vec3_scale(ens_flip_vec3(parent_flip, (ens_vec3){q.x, q.y, q.z}),
                                   signs.x * signs.y * signs.z);
    return (ens_pose){
        .at = ens_flip_vec3(parent_flip, pose->at),
        .rotation = {axis.x, axis.y, axis.z, q.w},
        .scale = {size_of(pose->scale.x), size_of(pose->scale.y), size_of(pose->scale.z)},
    };
}

typedef struct made_up_id {
    char text[ENS_MAX_ID_LENGTH + 1];
} made_up_id;

/* It starts with U+10FFFF, which is meant for no text and sorts last. Where it can, it follows from
 * `base` alone, so that a snapshot fits the same level however often that was reloaded. */
static void make_up_id(ens_world *world, const char *base, made_up_id *id) {
    enum { TRIES = 64, LONGEST_BASE = ENS_MAX_ID_LENGTH - 8 };
    for (int i = 1; i <= TRIES && strlen(base) <= LONGEST_BASE; i++) {
        snprintf(id->text, sizeof id->text, "\xF4\x8F\xBF\xBF%s/%02d", base, i);
        if (!ens_store_find(&world->store, id->text).slot) return;
    }
    do {
        snprintf(id->text, sizeof id->text, "\xF4\x8F\xBF\xBF~%016" PRIx64, ++world->made_up_ids);
    } while (ens_store_find(&world->store, id->text).slot);
}

static ens_mesh_asset *hold_mesh(ens_world *world, const ens_newcomer *newcomer, unsigned flip) {
    const ens_mesh *mesh = newcomer->mesh;
    return newcomer->is_shape
               ? ens_asset_hold_shape(&world->assets, newcomer->shape, mesh->scale, flip)
               : ens_asset_hold(&world->assets, mesh, flip);
}

const char *ens_host_add(ens_world *world, const ens_newcomer *newcomer, ens_entity *entity) {
    const char *id = newcomer->id;
    ens_entity parent = newcomer->parent;
    const ens_pose *pose = &newcomer->pose;
    const ens_mesh *mesh = newcomer->mesh;
    made_up_id made_up;
    if (!id || ens_store_find(&world->store, id).slot) {
        const char *base = id ? id : ens_entity_id(world, parent);
        if (!base) base = newcomer->place;
        make_up_id(world, base ? base : "root", &made_up);
        id = made_up.text;
    }

    ens_hosted above = ens_hosted_at(world, parent.slot);
    ens_vec3 scale = pose->scale;
    ens_hosted hosted = {
        .is_scenes = !newcomer->is_free,
        .flip = above.flip ^ signs_of(scale),
        .own_flip = signs_of(scale),
        .collapsed = above.collapsed || scale.x == 0 || scale.y == 0 || scale.z == 0,
    };
    if (!ens_world_reserve_hosted(world)) return ENS_NO_MEMORY;
    if (mesh) hosted.asset = hold_mesh(world, newcomer, hosted.flip);
    if (mesh && !hosted.asset) return ENS_NO_MEMORY;

    ens_pose transform = transform_of(pose, above.flip);
    ens_place_membership member = {newcomer->place ? newcomer->place : ENS_SCENE_PLACE};
    ens_store_get(&world->store, parent, ENS_PLACE_MEMBERSHIP, &member);
    ens_parent link = {ens_entity_id(world, parent)};
    ens_render_mesh render_mesh = {.visible = !hosted.collapsed && !newcomer->is_hidden};
    ens_op ops[5] = {
        {ENS_OP_CREATE, .id = id},
        {ENS_OP_SET, .component = ENS_TRANSFORM, .value = &transform},
        {ENS_OP_SET, .component = ENS_PLACE_MEMBERSHIP, .value = &member},
    };
    size_t count = 3;
    if (parent.slot) ops[count++] = (ens_op){ENS_OP_SET, .component = ENS_PARENT, .value = &link};
    if (mesh) {
        render_mesh.asset_id = hosted.asset->id;
        render_mesh.cast_shadow = !(mesh->flags & ENS_NAME_NO_CAST);
        render_mesh.receive_shadow = !(mesh->flags & ENS_NAME_NO_SHADOW);
        ops[count++] = (ens_op){ENS_OP_SET, .component = ENS_RENDER_MESH, .value = &render_mesh};
    }
    const char *refusal = apply(world, ops, count);
    if (refusal) {
        ens_asset_release(&world->assets, hosted.asset);
        return refusal;
    }
    *entity = ens_store_find(&world->store, id);
    world->hosted.items[entity->slot] = hosted;
    return NULL;
}

const char *ens_host_add_helper(ens_world *world, ens_entity parent, const ens_pose *pose,
                                ens_entity *helper) {
    return ens_host_add(world, &(ens_newcomer){.parent = parent, .pose = *pose}, helper);
}

const char *ens_host_add_lamp_body(ens_world *world, ens_entity helper, bool is_spot) {
    ens_hosted *hosted = &world->hosted.items[helper.slot];
    hosted->asset = ens_asset_hold_lamp(&world->assets, is_spot, hosted->flip);
    if (!hosted->asset) return ENS_NO_MEMORY;
    ens_render_mesh mesh = {hosted->asset->id, !hosted->collapsed, .receive_shadow = true};
    return ens_host_set(world, helper, ENS_RENDER_MESH, &mesh);
}

static uint32_t first_child(const ens_world *world, uint32_t slot) {
    const ens_hierarchy_node *node = ens_hierarchy_at(&world->hierarchy, slot);
    return node ? node->first_child : 0;
}

/* A game may have put entities below it. Its own go too, and pieces become roots: one operation at
 * a time, since that needs no memory. */
static void clear_below(ens_world *world, uint32_t slot) {
    ens_store *store = &world->store;
    for (uint32_t at; (at = first_child(world, slot));) {
        while (!ens_world_is_pinned(world, at) && first_child(world, at))
            at = first_child(world, at);
        ens_entity entity = ens_store_at(store, at);
        bool is_gone = ens_world_is_pinned(world, at)
                           ? ens_store_remove(store, entity, ENS_PARENT, NULL)
                           : ens_store_destroy(store, entity, NULL);
        if (!is_gone) return;
    }
}

void ens_host_remove(ens_world *world, ens_entity entity) {
    if (!ens_store_holds(&world->store, entity)) return;
    world->host_is_removing = true;
    clear_below(world, entity.slot);
    ens_world_clear_hosted(world, entity.slot);
    ens_store_destroy(&world->store, entity, NULL);
    world->host_is_removing = false;
}

const char *ens_host_set(ens_world *world, ens_entity entity, uint32_t component,
                         const void *value) {
    ens_op op = {ENS_OP_SET, .entity = entity, .component = component, .value = value};
    return apply(world, &op, 1);
}

const char *ens_host_move(ens_world *world, ens_entity entity, const ens_pose *pose) {
    ens_hosted hosted = ens_hosted_at(world, entity.slot);
    if (signs_of(pose->scale) != hosted.own_flip) return "a move cannot change the sign of a scale";
    ens_pose transform = transform_of(pose, hosted.flip ^ hosted.own_flip);
    return ens_host_set(world, entity, ENS_TRANSFORM, &transform);
}

void ens_host_add_turn(ens_world *world, ens_entity entity, ens_part_turn *turn) {
    ens_hosted *hosted = &world->hosted.items[entity.slot];
    turn->next = hosted->turns;
    hosted->turns = turn;
    ens_store_touch(&world->store, entity.slot);
}

void ens_host_remove_turn(ens_world *world, ens_entity entity, const ens_part_turn *turn) {
    ens_part_turn **link = &world->hosted.items[entity.slot].turns;
    while (*link != turn) link = &(*link)->next;
    *link = turn->next;
    ens_store_touch(&world->store, entity.slot);
}

static const char *add_root(ens_world *world, const char *place, const ens_pose *pose,
                            ens_node *root) {
    /* Carving cannot fail, so each root has its carver from the start. */
    if (!world || !ens_array_reserve(&world->alloc, &world->carvers, world->carvers.count + 1)) {
        return ENS_NO_MEMORY;
    }
    ens_entity entity = {0};
    const char *refusal =
        ens_host_add(world, &(ens_newcomer){.place = place, .pose = *pose}, &entity);
    *root = node_of(entity);
    if (refusal) return refusal;
    world->hosted.items[entity.slot].is_root = true;
    world->carvers.items[world->carvers.count++] = (ens_carver){.root = entity.slot};
    return NULL;
}

static const char *make_root(void *user, const ens_pose *pose, ens_node *root) {
    return add_root(user, NULL, pose, root);
}

/* NULL for a node that is no root. */
static ens_carver *carver_of(const ens_world *world, ens_node node) {
    uint32_t slot = ens_node_entity(node).slot;
    if (!ens_hosted_at(world, slot).is_root) return NULL;
    ens_carver *carver = &world->carvers.items[world->carvers.count - 1];
    while (carver->root != slot) carver--;
    return carver;
}

static void carve(void *user, ens_node root, const ens_provinces *provinces) {
    ens_world *world = user;
    ens_carver *carver = carver_of(world, root);
    if (provinces && ens_province_count(provinces) == 0) provinces = NULL;
    /* Provinces that differ come at a new address, because the old ones are still alive. */
    if (!carver || carver->provinces == provinces) return;
    carver->provinces = provinces;
    carver->revision = ++world->carve_revision;
}

static const char *make_node(void *user, ens_node parent, const ens_piece_info *piece,
                             ens_node *node) {
    ens_entity entity = {0};
    ens_newcomer newcomer = {piece->id, ens_node_entity(parent), .pose = piece->pose,
                             .mesh = piece->mesh};
    const char *refusal = ens_host_add(user, &newcomer, &entity);
    *node = node_of(entity);
    return refusal;
}

static const char *move_node(void *user, ens_node node, const ens_pose *pose) {
    ens_world *world = user;
    world->host_is_moving = true;
    const char *refusal = ens_host_move(world, ens_node_entity(node), pose);
    world->host_is_moving = false;
    return refusal;
}

static void remove_node(void *user, ens_node node) {
    ens_world *world = user;
    ens_carver *carver = carver_of(world, node);
    if (carver) {
        carve(world, node, NULL);
        const ens_carver *last = &world->carvers.items[--world->carvers.count];
        memmove(carver, carver + 1, (size_t)(last - carver) * sizeof *carver);
    }
    ens_host_remove(world, ens_node_entity(node));
}

static bool locate(void *user, ens_node node, ens_mat4 *matrix) {
    ens_entity entity = ens_node_entity(node);
    if (!ens_entity_matrix(user, entity, matrix)) return false;
    ens_hosted hosted = ens_hosted_at(user, entity.slot);
    ens_pose mirror = {.rotation = ENS_QUAT_IDENTITY,
                       .scale = ens_flip_vec3(hosted.flip, (ens_vec3){1, 1, 1})};
    ens_mat4 reflection = ens_mat4_from_pose(&mirror);
    *matrix = ens_mat4_mul_affine(matrix, &reflection);
    return !hosted.collapsed;
}

ens_host ens_world_host(ens_world *world) {
    return (ens_host){.make_root = make_root,
                      .make_node = make_node,
                      .move = move_node,
                      .remove = remove_node,
                      .user = world,
                      .carve = carve,
                      .locate = locate};
}

/* ---- In a place whose objects stand already ---- */

static const char *make_place_root(void *user, const ens_pose *pose, ens_node *root) {
    const ens_place_host *host = user;
    return add_root(host->world, host->place, pose, root);
}

static const char *make_place_node(void *user, ens_node parent, const ens_piece_info *piece,
                                   ens_node *node) {
    const ens_place_host *host = user;
    ens_entity entity = host->entity_of(host->user, piece->id);
    if (!entity.slot) return make_node(host->world, parent, piece, node);
    host->world->hosted.items[entity.slot].is_scenes = true;
    *node = node_of(entity);
    return NULL;
}

static const char *refuse_move(void *user, ens_node node, const ens_pose *pose) {
    (void)user;
    (void)node;
    (void)pose;
    return "a place is a frame of its own, and does not move";
}

static void remove_place_node(void *user, ens_node node) {
    remove_node(((const ens_place_host *)user)->world, node);
}

static void carve_place(void *user, ens_node root, const ens_provinces *provinces) {
    carve(((const ens_place_host *)user)->world, root, provinces);
}

static bool locate_in_place(void *user, ens_node node, ens_mat4 *matrix) {
    return locate(((const ens_place_host *)user)->world, node, matrix);
}

ens_host ens_host_in_place(ens_place_host *host) {
    return (ens_host){.make_root = make_place_root,
                      .make_node = make_place_node,
                      .move = refuse_move,
                      .remove = remove_place_node,
                      .user = host,
                      .carve = carve_place,
                      .locate = locate_in_place};
}

ens_world *ens_world_of(const ens_host *host) {
    if (host && host->make_node == make_place_node) return ((ens_place_host *)host->user)->world;
    return host && host->make_node == make_node ? host->user : NULL;
}
