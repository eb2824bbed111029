/* A level's pieces as a place's objects. */
#include "world/pack/packer.h"

#include "base/math.h"
#include "world/live/simulated.h"
#include "world/pack/pack.h"
#include "world/primitives.h"

static const double FARTHEST = 1e6, LEAST_SCALE = 1e-4, GREATEST_SCALE = 1e4;

ens_euler_pose ens_packed_pose(const ens_packed_place *place, const ens_content_piece *piece) {
    ens_euler_pose pose = {piece->at, piece->rot, piece->scale};
    if (piece->is_built)
        pose.at = ens_describe(place->scene, ens_find_piece(place->scene, piece->id)).pose.at;
    if (piece->parent == ENS_NONE && place->is_moved) {
        ens_frame_place(&place->root, &pose);
    } else if (piece->parent == ENS_NONE) {
        pose.at = ens_vec3_scale(pose.at, place->content->scale);
        pose.scale = ens_vec3_scale(pose.scale, place->content->scale);
    }
    return pose;
}

/* From a level's Ry * Rx * Rz in degrees to a document's Rx * Ry * Rz in radians. */
static ens_vec3 radians_of(ens_vec3 rot) {
    ens_vec3 degrees = {fmod(rot.x, 360), fmod(rot.y, 360), fmod(rot.z, 360)};
    if (degrees.x != 0 && degrees.y != 0) {
        ens_mat4 turn = ens_mat4_from_degrees((ens_vec3){0}, rot, (ens_vec3){1, 1, 1});
        ens_vec3 x = ens_mat4_column(&turn, 0), y = ens_mat4_column(&turn, 1),
                 z = ens_mat4_column(&turn, 2);
        degrees.x = ens_atan2_degrees(-z.y, z.z);
        degrees.y = ens_atan2_degrees(z.x, sqrt(z.y * z.y + z.z * z.z));
        /* From what is left after the first turn, so that it is right in gimbal lock too. */
        ens_sin_cos first = ens_sin_cos_degrees(degrees.x);
        degrees.z =
            ens_atan2_degrees(first.cos * x.y + first.sin * x.z, first.cos * y.y + first.sin * y.z);
    }
    return ens_vec3_scale(degrees, ENS_PI / 180);
}

static bool moves_or_vanishes(const ens_content *content, const ens_content_piece *piece) {
    for (;; piece = &content->pieces[piece->parent]) {
        ENS_JSON_EACH (feature, piece->features) {
            if (ens_feature_moves(content, feature->key)) return true;
        }
        if (piece->parent == ENS_NONE) return false;
    }
}

bool ens_piece_collides(const ens_content *content, const ens_content_piece *piece) {
    for (;; piece = &content->pieces[piece->parent]) {
        const ens_json *settings = ens_json_get(piece->features, "collidable");
        if (!ens_get_bool(ens_json_get(piece->source, "features"), "collidable", true))
            return false;
        if (settings) return ens_get_bool(settings, "enabled", true);
        if (piece->parent == ENS_NONE) return true;
    }
}

static void write_collider(ens_packed_place *place, const ens_content_piece *piece) {
    if (!ens_piece_collides(place->content, piece)) return;
    if (moves_or_vanishes(place->content, piece)) {
        ens_write_string(&place->packer->writer, "collider", "box");
    } else {
        ens_write_bool(&place->packer->writer, "collider", true);
    }
}

static bool is_scale(double scale) {
    return scale == 0 || (fabs(scale) >= LEAST_SCALE && fabs(scale) <= GREATEST_SCALE);
}

static void check_pose(ens_packed_place *place, const ens_content_piece *piece,
                       ens_euler_pose pose) {
    ens_json_fault fault = {.code = "cannot-pack", .value = piece->source};
    if (!(fmax(fabs(pose.at.x), fmax(fabs(pose.at.y), fabs(pose.at.z))) <= FARTHEST)) {
        fault.below = "/at";
        ens_instance_report(piece->instance, &place->packer->problems, fault,
                            "in a world, each part of a position is at most 1000000 in size");
    }
    if (!is_scale(pose.scale.x) || !is_scale(pose.scale.y) || !is_scale(pose.scale.z)) {
        fault.below = "/scale";
        ens_instance_report(piece->instance, &place->packer->problems, fault,
                            "in a world, each part of a scale is from 0.0001 to 10000 in size");
    }
}

/* A box is centred and a placeholder stands on its origin, so it takes an object of its own. */
static void write_placeholder(ens_packed_place *place, const char *parent) {
    ens_packer *packer = place->packer;
    ens_json_writer *writer = &packer->writer;
    const char *wanted = ens_arena_format(&packer->arena, "%s/placeholder", parent);
    ens_write_object(writer, NULL);
    ens_write_string(writer, "entityId",
                     ens_free_name(&packer->arena, &packer->place_by_entity, wanted));
    ens_write_string(writer, "mesh", "box");
    ens_write_string(writer, "parent", parent);
    ens_write_vec3(writer, "position", (ens_vec3){0, 0.5, 0});
    ens_write_bool(writer, "collider", true);
    ens_write_object(writer, "material");
    const float *color = ens_placeholder_box()->material->base_color;
    ens_write_vec3(writer, "color", (ens_vec3){color[0], color[1], color[2]});
    ens_write_object_end(writer);
    ens_write_object_end(writer);
}

static void write_object(ens_packed_place *place, size_t index) {
    const ens_content_piece *piece = &place->content->pieces[index];
    ens_json_writer *writer = &place->packer->writer;
    const ens_mesh *mesh = ens_packs_model(place, piece->mesh) ? piece->mesh : NULL;
    ens_write_object(writer, NULL);
    ens_write_string(writer, "entityId", place->entity_ids[index]);
    ens_write_string(writer, "mesh", mesh ? "model" : "none");
    if (mesh) ens_write_string(writer, "model", ens_pack_model(place, piece->mesh_index));
    if (mesh && mesh->scale != 1) ens_write_number(writer, "modelScale", mesh->scale);
    if (piece->parent != ENS_NONE)
        ens_write_string(writer, "parent", place->entity_ids[piece->parent]);

    ens_euler_pose pose = ens_packed_pose(place, piece);
    check_pose(place, piece, pose);
    ens_write_vec3(writer, "position", pose.at);
    if (!ens_vec3_equal(pose.rot, (ens_vec3){0}))
        ens_write_vec3(writer, "rotation", radians_of(pose.rot));
    if (!ens_vec3_equal(pose.scale, (ens_vec3){1, 1, 1}))
        ens_write_vec3(writer, "scale", pose.scale);
    if (mesh) {
        if (mesh->flags & ENS_NAME_NO_CAST) ens_write_bool(writer, "castShadow", false);
        if (mesh->flags & ENS_NAME_NO_SHADOW) ens_write_bool(writer, "receiveShadow", false);
        write_collider(place, piece);
    }
    ens_write_object_end(writer);
    if (piece->mesh && !mesh) write_placeholder(place, place->entity_ids[index]);
}

void ens_pack_objects(ens_packed_place *place) {
    ens_write_array(&place->packer->writer, "objects");
    for (size_t i = 0; i < place->piece_count; i++) {
        if (place->entity_ids[i]) write_object(place, i);
    }
    ens_write_array_end(&place->packer->writer);
}
