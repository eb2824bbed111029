/* The terrain as a collider of a world, and the calls that a simulation makes on that. */
#define _POSIX_C_SOURCE 200809L

#include "side.h"

#include "base/math.h"
#include "physics/character.h"

static ens_world *make_world(ens_model *model) {
    ens_world *world = ens_world_make(NULL);
    const ens_op ops[] = {
        {ENS_OP_CREATE, .id = "terrain"},
        {ENS_OP_SET, ENS_TRANSFORM, .value = &(ens_pose){{0, 0, 0}, ENS_QUAT_IDENTITY, {1, 1, 1}}},
        {ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .value = &(ens_place_membership){"scene"}},
        {ENS_OP_SET, ENS_RENDER_MESH, .value = &(ens_render_mesh){.asset_id = "model"}},
        {ENS_OP_SET, ENS_COLLIDER, .value = &(ens_collider){"", true, .groups = 1, .mask = 1}},
    };
    insist(model && ens_define_mesh(world, "model", &(ens_mesh_desc){.model = model}, NULL) &&
               ens_transact(world, ops, ENS_COUNT(ops), NULL),
           "make the world");
    return world;
}

static ens_vec3 vector_of(const float parts[3]) {
    return (ens_vec3){parts[0], parts[1], parts[2]};
}

static void cast(void *collision, const start *line, double *distance) {
    ens_ray ray = {vector_of(line->from), .direction = vector_of(line->direction)};
    ens_contact contact;
    *distance = ens_collide_ray(collision, NULL, &ray, &contact) ? contact.distance : -1;
}

static void walk(void *collision, const start *line, double *feet) {
    static const ens_doc_player body = {.height = 1.8,
                                        .radius = 0.3,
                                        .speed = 4,
                                        .gravity = 9.81,
                                        .step_height = 0.35,
                                        .max_slope = ENS_PI / 4};
    ens_character_setting setting = {collision, .body = &body};
    ens_character_wish wish = {.move_x = line->direction[0], .move_z = line->direction[2]};
    ens_character character = {.feet = vector_of(line->from)};
    for (int tick = 0; tick < TICKS; tick++) ens_character_step(&setting, &wish, &character);
    feet[0] = character.feet.x;
    feet[1] = character.feet.y;
    feet[2] = character.feet.z;
}

int main(void) {
    ens_model *model = ens_model_load(&(ens_model_desc){.path = "terrain.glb"}, NULL);
    ens_world *world = make_world(model);
    ens_collision *collision = NULL;
    double times[BUILDS];
    for (size_t i = 0; i < BUILDS; i++) {
        ens_collision_free(collision);
        double began = milliseconds();
        collision = ens_collision_make(world, NULL);
        insist(ens_collision_update(collision, NULL, NULL), "build");
        times[i] = milliseconds() - began;
    }
    printf("{\"build\": %f", median(times, BUILDS));
    time_answers("aimed", 1, cast, collision);
    time_answers("stray", 1, cast, collision);
    time_answers("walks", 3, walk, collision);
    puts("}");
    ens_collision_free(collision);
    ens_world_free(world);
    ens_model_release(model);
    return 0;
}
