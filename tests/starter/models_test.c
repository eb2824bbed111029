#include "support/support.h"

#include "base/math.h"
#include "base/sha256.h"
#include "cli/starter_files.h"
#include "ensemble/kit.h"

enum { MAX_MODELS = 64, MAX_DRAWS = 16 };

typedef struct triangle {
    ens_vec3 a, b, c;
    ens_vec3 normal; /* as stored */
} triangle;

typedef struct entry {
    char name[64];
    ens_model *model;
    ENS_ARRAY(triangle) triangles;
} entry;

static entry kit[MAX_MODELS];
static size_t kit_size;

static ens_vec3 vec3_at(const float *floats, size_t index) {
    return (ens_vec3){floats[3 * index], floats[3 * index + 1], floats[3 * index + 2]};
}

static void gather_triangles(entry *e) {
    ens_model_draw draws[MAX_DRAWS];
    size_t count = ens_model_draws(e->model, ENS_WHOLE_SCENE, NULL, draws, MAX_DRAWS);
    assert_in_range(count, 1, MAX_DRAWS);
    for (size_t d = 0; d < count; d++) {
        const ens_model_primitive *p = draws[d].primitive;
        for (size_t i = 0; i < p->triangle_count; i++) {
            const uint32_t *corner = &p->indices[3 * i];
            triangle t = {ens_mat4_point(&draws[d].matrix, vec3_at(p->positions, corner[0])),
                          ens_mat4_point(&draws[d].matrix, vec3_at(p->positions, corner[1])),
                          ens_mat4_point(&draws[d].matrix, vec3_at(p->positions, corner[2])),
                          vec3_at(p->normals, corner[0])};
            assert_true(ens_array_push(NULL, &e->triangles, t));
        }
    }
}

static int load_kit(void **state) {
    (void)state;
    for (const ens_starter_file *file = ens_starter_files; file->path; file++) {
        if (!strstr(file->path, ".glb")) continue;
        assert_true(kit_size < MAX_MODELS);
        entry *e = &kit[kit_size++];
        assert_int_equal(sscanf(file->path, "kits/starter/%63[^.]", e->name), 1);
        ens_report report = {0};
        ens_model_desc desc = {.path = file->path, .bytes = file->bytes, .size = file->size};
        e->model = ens_model_load(&desc, &report);
        assert_codes(&report, "");
        assert_non_null(e->model);
        gather_triangles(e);
    }
    return 0;
}

static int free_kit(void **state) {
    (void)state;
    for (size_t i = 0; i < kit_size; i++) {
        ens_model_release(kit[i].model);
        ens_array_free(NULL, &kit[i].triangles);
    }
    return 0;
}

static const entry *find(const char *name) {
    for (size_t i = 0; i < kit_size; i++)
        if (strcmp(kit[i].name, name) == 0) return &kit[i];
    fail_msg("the kit has no %s", name);
    abort();
}

static size_t find_node(const ens_model *model, const char *name) {
    for (size_t i = 0; i < model->node_count; i++)
        if (strcmp(model->nodes[i].name, name) == 0) return i;
    fail_msg("%s has no %s", model->path, name);
    abort();
}

/* How far a ray goes before it meets the front of a triangle, and the back of one. */
typedef struct hits {
    double front, back;
} hits;

static hits cast(const entry *e, ens_vec3 from, ens_vec3 direction) {
    hits nearest = {INFINITY, INFINITY};
    for (size_t i = 0; i < e->triangles.count; i++) {
        const triangle *t = &e->triangles.items[i];
        ens_vec3 ab = ens_vec3_sub(t->b, t->a), ac = ens_vec3_sub(t->c, t->a);
        ens_vec3 p = ens_vec3_cross(direction, ac), s = ens_vec3_sub(from, t->a);
        double facing = ens_vec3_dot(ab, p);
        if (facing == 0) continue;
        double u = ens_vec3_dot(s, p) / facing;
        if (u < 0 || u > 1) continue;
        ens_vec3 q = ens_vec3_cross(s, ab);
        double v = ens_vec3_dot(direction, q) / facing, distance = ens_vec3_dot(ac, q) / facing;
        if (v < 0 || u + v > 1 || distance < 0) continue;
        double *side = facing > 0 ? &nearest.front : &nearest.back;
        *side = fmin(*side, distance);
    }
    return nearest;
}

static double height_at(const char *name, double x, double z) {
    return 50 - cast(find(name), (ens_vec3){x, 50, z}, (ens_vec3){0, -1, 0}).front;
}

static void the_folder_and_the_program_hold_the_same_files(void **state) {
    (void)state;
    for (const ens_starter_file *file = ens_starter_files; file->path; file++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/%s", STARTER_FOLDER, file->path);
        size_t size;
        char *bytes = test_read(path, &size);
        assert_int_equal(size, file->size);
        assert_true(memcmp(bytes, file->bytes, size) == 0);
        free(bytes);
    }
}

/* Its rows read "| `name` | 4 × 0.2 × 4 | ...". */
static void the_manual_gives_every_size(void **state) {
    (void)state;
    char *manual = test_read(TEST_SOURCE "/docs/starter-kit.md", NULL);
    for (size_t i = 0; i < kit_size; i++) {
        char start[80];
        snprintf(start, sizeof start, "\n| `%.63s` | ", kit[i].name);
        assert_contains(manual, start);
        char *at = strstr(manual, start) + strlen(start);
        ens_vec3 size = ens_vec3_sub(kit[i].model->bounds.max, kit[i].model->bounds.min);
        const double sides[] = {size.x, size.y, size.z};
        for (size_t axis = 0; axis < 3; axis++) {
            assert_near(sides[axis], strtod(at, &at), 0.051);
            at += strlen(" × ");
        }
    }
    free(manual);
}

static void every_model_stands_on_the_ground(void **state) {
    (void)state;
    assert_true(kit_size >= 35);
    for (size_t i = 0; i < kit_size; i++) {
        if (fabs(kit[i].model->bounds.min.y) > 1e-6)
            fail_msg("%s starts at y = %g", kit[i].name, kit[i].model->bounds.min.y);
    }
}

static void tiles_fill_their_cell(void **state) {
    (void)state;
    static const char *const names[] = {"road-straight", "road-bend",  "road-junction", "road-end",
                                        "road-crossing", "plaza",      "floor",         "stairs",
                                        "quay",          "quay-corner"};
    for (size_t i = 0; i < ENS_COUNT(names); i++) {
        ens_bounds bounds = find(names[i])->model->bounds;
        assert_near(bounds.min.x, -2, 1e-6);
        assert_near(bounds.max.x, 2, 1e-6);
        assert_near(bounds.min.z, -2, 1e-6);
        assert_near(bounds.max.z, 2, 1e-6);
    }
}

static void roads_meet_at_their_edges(void **state) {
    (void)state;
    static const char *const roads[][2] = {{"road-straight", "EW"},   {"road-bend", "SW"},
                                           {"road-junction", "ESW"},  {"road-end", "S"},
                                           {"road-crossing", "NESW"}, {"plaza", ""}};
    static const ens_vec3 outward[] = {{0, 0, -1}, {1, 0, 0}, {0, 0, 1}, {-1, 0, 0}};
    static const double across[] = {-1.6, -1.2, 0.2, 1.2, 1.6};
    for (size_t i = 0; i < ENS_COUNT(roads); i++) {
        for (size_t side = 0; side < 4; side++) {
            bool open = strchr(roads[i][1], "NESW"[side]) != NULL;
            ens_vec3 out = outward[side];
            for (size_t j = 0; j < ENS_COUNT(across); j++) {
                double x = 1.95 * out.x + across[j] * out.z, z = 1.95 * out.z + across[j] * out.x;
                bool roadway = open && fabs(across[j]) < 1.3;
                assert_near(height_at(roads[i][0], x, z), roadway ? 0.1 : 0.2, 1e-6);
            }
        }
    }
}

static void rooms_and_shores_share_their_levels(void **state) {
    (void)state;
    assert_near(height_at("floor", 0.1, 0.2), 0.2, 1e-6);
    assert_near(height_at("wall", 1.99, -2), 3, 1e-6);
    assert_near(height_at("doorway", -1.99, -2), 3, 1e-6);
    assert_near(height_at("post", 2, -2), 3, 0.05);
    assert_near(height_at("stairs", 0.1, -1.9), 3.2, 1e-6);
    assert_near(height_at("quay", 0.4, -1.5), 3.2, 1e-6);
    assert_near(height_at("quay-corner", -1.5, -1.4), 3.2, 1e-6);
    assert_near(height_at("pier", 0.1, 0.2), 3, 1e-6);
    assert_near(height_at("land", 3, 4), 3, 1e-6);

    ens_vec3 north = {0, 0, -1};
    assert_true(isinf(cast(find("doorway"), (ens_vec3){0.65, 2.3, 0}, north).front));
    assert_near(cast(find("wall"), (ens_vec3){0.65, 1.3, 0}, north).front, 2, 0.2);
}

static ens_vec3 point_in(test_random *random, ens_bounds bounds) {
    ens_vec3 point;
    point.x = test_between(random, bounds.min.x, bounds.max.x);
    point.y = test_between(random, bounds.min.y, bounds.max.y);
    point.z = test_between(random, bounds.min.z, bounds.max.z);
    return point;
}

/* Whoever looks from outside must meet the front of a face first. Cloth has both in one place. */
static void faces_wind_outward(void **state) {
    (void)state;
    test_random random = {1};
    for (size_t i = 0; i < kit_size; i++) {
        int seen = 0;
        for (int ray = 0; ray < 150; ray++) {
            ens_vec3 direction =
                ens_vec3_normalize(point_in(&random, (ens_bounds){{-1, -1, -1}, {1, 1, 1}}));
            ens_vec3 target = point_in(&random, kit[i].model->bounds);
            hits met =
                cast(&kit[i], ens_vec3_sub(target, ens_vec3_scale(direction, 99)), direction);
            if (met.back < met.front - 1e-4) fail_msg("%s shows the back of a face", kit[i].name);
            seen += isfinite(met.front);
        }
        assert_true(seen > 20);
    }
}

static void normals_follow_the_winding(void **state) {
    (void)state;
    for (size_t i = 0; i < kit_size; i++) {
        for (size_t j = 0; j < kit[i].triangles.count; j++) {
            const triangle *t = &kit[i].triangles.items[j];
            ens_vec3 wound = ens_vec3_cross(ens_vec3_sub(t->b, t->a), ens_vec3_sub(t->c, t->a));
            if (ens_vec3_dot(ens_vec3_normalize(wound), t->normal) < 0.5)
                fail_msg("triangle %zu of %s is flat or turned over", j, kit[i].name);
        }
    }
}

static void moving_parts_hang_from_each_other(void **state) {
    (void)state;
    static const char *const joints[][3] = {
        {"crane", "crane", "Cab"},      {"crane", "Cab", "Jib"},        {"crane", "Jib", "Hook"},
        {"turret", "turret", "Swivel"}, {"turret", "Swivel", "Barrel"}, {"pump", "pump", "Handle"},
        {"craft", "craft", "Propeller"}};
    for (size_t i = 0; i < ENS_COUNT(joints); i++) {
        const ens_model *model = find(joints[i][0])->model;
        const ens_model_node *child = &model->nodes[find_node(model, joints[i][2])];
        assert_int_equal(child->parent, find_node(model, joints[i][1]));
        assert_non_null(child->mesh);
    }
}

static void the_windmill_turns_its_sails_and_loops(void **state) {
    (void)state;
    const ens_model *mill = find("windmill")->model;
    int32_t clip = ens_model_find_clip(mill, "turn");
    assert_int_equal(clip, 0);
    assert_near(mill->clips[clip].seconds, 8, 0);
    size_t sails = find_node(mill, "Sails");
    ens_vec3 hub = ens_mat4_column(&mill->nodes[sails].matrix, 3);
    ens_posture *posture = ens_posture_make(mill);
    assert_non_null(posture);
    for (int second = 0; second <= 8; second++) {
        ens_posture_sample(posture, clip, second);
        ens_vec3 tip = ens_mat4_point(&posture->matrices[sails], (ens_vec3){5, 0, 0});
        assert_near(tip.x, hub.x + 5 * cos(second * ENS_PI / 4), 1e-5);
        assert_near(tip.y, hub.y + 5 * sin(second * ENS_PI / 4), 1e-5);
        assert_near(tip.z, hub.z, 1e-5);
        assert_memory_equal(&posture->matrices[0], &mill->nodes[0].matrix, sizeof(ens_mat4));
    }
    ens_posture_free(posture);
}

/* When you change a model, put the new digest here: every other compiler must then agree. */
static void every_compiler_makes_the_same_vertices(void **state) {
    (void)state;
    ens_sha256 hash = ens_sha256_begin();
    for (size_t i = 0; i < kit_size; i++) {
        for (size_t mesh = 0; mesh < kit[i].model->mesh_count; mesh++) {
            const ens_model_primitive *p = &kit[i].model->meshes[mesh].primitives[0];
            ens_sha256_add(&hash, p->positions, 3 * p->vertex_count * sizeof(float));
            ens_sha256_add(&hash, p->colors, 4 * p->vertex_count * sizeof(float));
        }
    }
    ens_digest digest = ens_sha256_end(&hash);
    assert_string_equal(digest.hex,
                        "0f0a185751c569ab96ca578d3e717a89f45c6423a5fc0c4af89a6efe26e42f9c");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_folder_and_the_program_hold_the_same_files),
        cmocka_unit_test(the_manual_gives_every_size),
        cmocka_unit_test(every_model_stands_on_the_ground),
        cmocka_unit_test(tiles_fill_their_cell),
        cmocka_unit_test(roads_meet_at_their_edges),
        cmocka_unit_test(rooms_and_shores_share_their_levels),
        cmocka_unit_test(faces_wind_outward),
        cmocka_unit_test(normals_follow_the_winding),
        cmocka_unit_test(moving_parts_hang_from_each_other),
        cmocka_unit_test(the_windmill_turns_its_sails_and_loops),
        cmocka_unit_test(every_compiler_makes_the_same_vertices),
    };
    return cmocka_run_group_tests(tests, load_kit, free_kit);
}
