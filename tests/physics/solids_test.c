#include "judge.h"

#include "ensemble/physics.h"
#include "kit/fixture.h"
#include "support/levels.h"

/* A unit cube that stands on its origin. */
static const struct {
    float positions[8][3];
    uint8_t indices[36];
} cube = {{{-0.5F, 0, -0.5F},
           {0.5F, 0, -0.5F},
           {-0.5F, 1, -0.5F},
           {0.5F, 1, -0.5F},
           {-0.5F, 0, 0.5F},
           {0.5F, 0, 0.5F},
           {-0.5F, 1, 0.5F},
           {0.5F, 1, 0.5F}},
          {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 4, 6, 0, 6, 2,
           1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3}};

static void write_cube(const char *path, const char *node, const char *primitive) {
    ens_buffer members = {0};
    ens_buffer_format(&members,
                      "'nodes':[{'mesh':0%s}],"
                      "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1%s}]}],"
                      "'accessors':[%s,%s]",
                      node, primitive, FLOATS(VEC3, 0, 8), ACCESSOR(5121, SCALAR, 96, 36, ""));
    ens_buffer glb = make_glb(ens_buffer_text(&members), &cube, sizeof cube);
    test_write_bytes(path, glb.bytes, glb.size);
    ens_buffer_free(&glb);
    ens_buffer_free(&members);
}

typedef struct stage {
    ens_level *level;
    ens_scene *scene;
    ens_solids *solids;
} stage;

static stage open_stage(size_t errors) {
    ens_report report = {0};
    ens_load_desc desc = {.path = "level.json", .models = ens_kit_loader(), .project = ""};
    stage opened = {.level = ens_load(&desc, &report)};
    opened.scene = ens_build(opened.level, NULL, &report);
    opened.solids = ens_solids_make(opened.scene, NULL, &report);
    assert_int_equal(report.errors, errors);
    assert_non_null(opened.solids);
    ens_report_free(&report);
    return opened;
}

static stage stage_of(const char *pieces, size_t errors) {
    write_cube("kit/cube.glb", "", "");
    write_cube("kit/mirrored.glb", ",'scale':[-1,1,1]", "");
    write_cube("kit/doubled.glb", ",'weights':[1]", ",'targets':[{'POSITION':0}]");
    test_write_json("level.json",
                    "{'name':'a','libraries':[{'name':'k','url':'kit'}],'pieces':[%s]}", pieces);
    return open_stage(errors);
}

static void close_stage(stage *opened) {
    ens_solids_free(opened->solids);
    ens_dispose(opened->scene);
    ens_unload(opened->level);
}

static double solid_below(const stage *opened, double x, double from, double z) {
    double y = -999;
    bool is_found = ens_solid_below(opened->solids, (ens_vec3){x, from, z}, &y);
    assert_int_equal(is_found, y != -999);
    return y;
}

static void normals_point_outward_under_mirrors_and_shears(void **state) {
    (void)state;
    stage opened = stage_of("{'id':'a','mesh':'cube','at':[0,0,0],'scale':[2,2,-2]},"
                            "{'id':'b','mesh':'mirrored','at':[9,0,0],'scale':2},"
                            "{'id':'c','mesh':'mirrored','at':[18,0,0],'scale':[-2,2,2]},"
                            "{'id':'d','mesh':'doubled','at':[27,0,0]},"
                            "{'id':'wide','mesh':'cube','at':[0,-1,50],'scale':[-2,1,1]},"
                            "{'id':'leaning','mesh':'cube','parent':'wide','at':[0,1,9],"
                            "'rot':[0,0,45]}",
                            0);
    ens_hit hit;
    for (int i = 0; i < 4; i++) {
        ens_ray ray = {{9.0 * i, 7, 0.3}, .direction = {0, -1e-200, 0}, .skip_backs = true};
        assert_true(ens_cast_ray(opened.solids, &ray, &hit));
        assert_near(hit.distance, 5, 1e-12);
        assert_vec3(hit.normal, 0, 1, 0);
        assert_int_equal(ens_describe(opened.scene, hit.piece).id[0], 'a' + i);

        ray = (ens_ray){{9.0 * i, 1, 0}, .direction = {1e200, 0, 0}, .max_distance = 1.5};
        assert_true(ens_cast_ray(opened.solids, &ray, &hit));
        assert_vec3(hit.point, 9 * i + 1, 1, 0);
        assert_vec3(hit.normal, 1, 0, 0);
        ray.max_distance = 0.9;
        assert_false(ens_cast_ray(opened.solids, &ray, &hit));
    }
    /* Its top was the plane y - x = sqrt(2), and x has been stretched by -2. */
    ens_ray ray = {{1, 9, 59}, .direction = {0, -1, 0}};
    assert_true(ens_cast_ray(opened.solids, &ray, &hit));
    assert_vec3(hit.point, 1, sqrt(2) - 0.5, 59);
    assert_vec3(hit.normal, 1 / sqrt(5), 2 / sqrt(5), 0);
    close_stage(&opened);
}

static void no_ray_slips_between_tiles(void **state) {
    (void)state;
    ens_buffer pieces = {0};
    ens_buffer_add_string(&pieces, "{'id':'floor','mesh':'cube','at':[7000.1,3,-900.7],"
                                   "'rot':[0,33,0],'scale':[0.3,1,0.7]}");
    for (int i = 0; i < 36; i++) {
        ens_buffer_format(&pieces,
                          ",{'id':'t%d','mesh':'cube','parent':'floor','at':[%d,1,%d],"
                          "'rot':[0,%d,0],'scale':[%d,1,1]}",
                          i, i % 6, i / 6, i * 90, i % 5 ? 1 : -1);
    }
    stage opened = stage_of(ens_buffer_text(&pieces), 0);
    ens_mat4 frame = ens_describe(opened.scene, ens_find_piece(opened.scene, "floor")).matrix;
    test_random random = {4};
    for (size_t i = 0; i < 5000; i++) {
        double seam = 0.5 + (double)test_below(&random, 5);
        double along = i % 3 ? test_between(&random, 0, 5) : 0.5 + (double)test_below(&random, 5);
        ens_vec3 local = i % 2 ? (ens_vec3){seam, 0, along} : (ens_vec3){along, 0, seam};
        ens_vec3 at = ens_mat4_point(&frame, local);
        assert_near(solid_below(&opened, at.x, INFINITY, at.z), 5, 1e-12);
    }
    close_stage(&opened);
    ens_buffer_free(&pieces);
}

#define TUNNEL                                                                                     \
    "{'id':'floor','mesh':'cube','at':[0,2,0],'scale':[8,1,40]},"                                  \
    "{'id':'west','mesh':'cube','at':[-3.5,3,0],'scale':[1,5,40]},"                                \
    "{'id':'east','mesh':'cube','at':[3.5,3,0],'scale':[1,5,40]},"                                 \
    "{'id':'roof','mesh':'cube','at':[0,8,0],'scale':[8,1,40]}"

static void a_solid_faces_upward_at_or_below_the_point(void **state) {
    (void)state;
    stage opened = stage_of(TUNNEL ",{'id':'lost','mesh':'nothing','at':[50,0,0]}", 1);
    const double cases[][2] = {
        {INFINITY, 9}, {1e300, 9}, {9, 9},      {8.5, 3},          {8, 3},
        {5, 3},        {3, 3},     {2.5, -999}, {-INFINITY, -999}, {NAN, -999}};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        assert_near(solid_below(&opened, 1, cases[i][0], 7), cases[i][1], 0);
    }
    assert_near(solid_below(&opened, 4.001, INFINITY, 0), -999, 0);
    assert_near(solid_below(&opened, 50, INFINITY, 0), -999, 0);
    close_stage(&opened);
}

static bool sample_solid(void *solids, ens_vec3 from, double *y) {
    return ens_solid_below(solids, from, y);
}

static bool sample_ground(void *solids, double x, double z, double *y) {
    (void)solids, (void)x, (void)z;
    *y = -6;
    return true;
}

static void a_level_lands_on_a_tunnels_floor_or_on_its_roof(void **state) {
    (void)state;
    static const struct {
        const char *from;
        double x, y;
        ens_placement_mode mode;
    } cases[] = {{",'from':6", 1, 3, ENS_PLACE_SOLID},
                 {",'from':8.5", 1, 3, ENS_PLACE_SOLID},
                 {",'from':30", 1, 9, ENS_PLACE_SOLID},
                 {",'from':1", 1, -6, ENS_PLACE_GROUND},
                 {",'from':30", 5, -6, ENS_PLACE_GROUND}};
    stage tunnel = stage_of(TUNNEL, 0);
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        test_write_json("cart.json",
                        "{'name':'cart','libraries':[{'name':'k','url':'kit'}],"
                        "'placement':{'mode':'solid','offset':0.25%s},"
                        "'pieces':[{'id':'cart','mesh':'cube'}]}",
                        cases[i].from);
        ens_build_desc desc = {
            .insertion.at = {cases[i].x, 77, 12},
            .samplers = {.ground = sample_ground, .solid = sample_solid, .user = tunnel.solids}};
        stage cart = {.level = ens_load(&(ens_load_desc){.path = "cart.json"}, NULL)};
        cart.scene = ens_build(cart.level, &desc, NULL);
        ens_mat4 matrix = ens_describe(cart.scene, ens_find_piece(cart.scene, "cart")).matrix;
        assert_vec3(ens_mat4_column(&matrix, 3), cases[i].x, cases[i].y + 0.25, 12);
        ens_placement placement = ens_scene_placement(cart.scene);
        assert_int_equal(placement.mode, cases[i].mode);
        assert_int_equal(placement.degraded, cases[i].mode != ENS_PLACE_SOLID);
        close_stage(&cart);
    }
    close_stage(&tunnel);
}

static void a_senseless_ray_or_an_empty_scene_gives_no_hit(void **state) {
    (void)state;
    stage opened = stage_of(TUNNEL, 0);
    const ens_ray rays[] = {{{0, 5, 0}, .direction = {0, 0, 0}},
                            {{0, 5, 0}, .direction = {0, NAN, 0}},
                            {{0, 5, 0}, .direction = {0, INFINITY, 0}},
                            {{0, INFINITY, 0}, .direction = {0, -1, 0}},
                            {{0, 5, 0}, .direction = {0, 1, 0}, .max_distance = -1}};
    ens_hit hit;
    for (size_t i = 0; i < ENS_COUNT(rays); i++) {
        assert_false(ens_cast_ray(opened.solids, &rays[i], &hit));
    }
    close_stage(&opened);
    stage empty = {.solids = ens_solids_make(NULL, NULL, NULL)};
    assert_non_null(empty.solids);
    assert_near(solid_below(&empty, 0, INFINITY, 0), -999, 0);
    assert_false(ens_cast_ray(NULL, &(ens_ray){.direction = {0, 1, 0}}, &hit));
    close_stage(&empty);
}

typedef ENS_ARRAY(face) face_list;

static void add_faces(face_list *faces, const ens_piece_info *piece) {
    ens_model_draw draws[32];
    size_t count = ens_model_draws(piece->mesh->model, piece->mesh->node, NULL, draws, 32);
    assert_in_range(count, 1, 32);
    double scale = piece->mesh->scale;
    ens_mat4 matrix =
        ens_mat4_from_degrees((ens_vec3){0}, (ens_vec3){0}, (ens_vec3){scale, scale, scale});
    matrix = ens_mat4_mul_affine(&piece->matrix, &matrix);
    for (size_t i = 0; i < count; i++) {
        const ens_model_primitive *primitive = draws[i].primitive;
        ens_mat4 whole = ens_mat4_mul_affine(&matrix, &draws[i].matrix);
        for (size_t j = 0; j < 3 * primitive->triangle_count; j += 3) {
            ens_vec3 at[3];
            for (size_t k = 0; k < 3; k++) {
                at[k] = ens_mat4_point(&whole,
                                       vertex_of(primitive->positions, primitive->indices[j + k]));
            }
            bool mirrors = ens_mat4_determinant(&whole) < 0;
            assert_true(
                ens_array_push(NULL, faces, (face){at[0], at[1 + mirrors], at[2 - mirrors]}));
        }
    }
}

static void rays_agree_with_brute_force_on_a_real_kit(void **state) {
    (void)state;
    static const char *const meshes[] = {"ship-small", "palm-bend", "rocks-a", "barrel", "cannon"};
    test_path kit = test_data("kits/kenney-pirate");
    test_random random = {5};
    ens_buffer pieces = {0};
    for (int i = 0; i < 12; i++) {
        int n[9];
        for (size_t j = 0; j < 9; j++) n[j] = (int)test_below(&random, 360);
        ens_buffer_format(&pieces, "%s{'id':'p%d','mesh':'%s','at':[%d,%d,%d],'rot':[%d,%d,%d],",
                          i ? "," : "", i, meshes[i % 5], n[0] % 7, n[1] % 7, n[2] % 7, n[3], n[4],
                          n[5]);
        if (i % 3 == 2) ens_buffer_format(&pieces, "'parent':'p%d',", i - 1);
        ens_buffer_format(&pieces, "'scale':[%s1.%d,1,0.9%d]}", n[6] % 2 ? "-" : "", n[7], n[8]);
    }
    test_write_json("level.json",
                    "{'name':'a','libraries':[{'name':'k','url':'%s','scale':1.5}],'pieces':[%s]}",
                    kit.text, ens_buffer_text(&pieces));
    stage opened = open_stage(0);
    face_list faces = {0};
    for (size_t i = 0; i < ens_piece_count(opened.scene); i++) {
        ens_piece_info piece = ens_describe(opened.scene, ens_piece_at(opened.scene, i));
        add_faces(&faces, &piece);
    }
    size_t hits = 0;
    for (size_t i = 0; i < 300; i++) {
        ens_ray ray = {random_point(&random, 20), .skip_backs = i % 2};
        ens_vec3 target = ens_vec3_add((ens_vec3){3, 3, 3}, random_point(&random, 6));
        ray.direction = ens_vec3_normalize(ens_vec3_sub(target, ray.from));
        ens_hit hit = {.distance = INFINITY};
        hits += ens_cast_ray(opened.solids, &ray, &hit);
        double nearest = INFINITY, agreement = -1;
        for (size_t j = 0; j < faces.count; j++) {
            double distance = distance_to(&faces.items[j], ray.from, ray.direction, ray.skip_backs);
            if (distance == INFINITY) continue;
            nearest = fmin(nearest, distance);
            if (fabs(distance - hit.distance) > 1e-4) continue;
            agreement = fmax(agreement, ens_vec3_dot(normal_of(&faces.items[j]), hit.normal));
        }
        assert_true(nearest == hit.distance || fabs(nearest - hit.distance) < 1e-4);
        if (nearest < INFINITY) assert_near(agreement, 1, 1e-6);
    }
    assert_in_range(hits, 100, 299);
    ens_array_free(NULL, &faces);
    ens_buffer_free(&pieces);
    close_stage(&opened);
}

static bool make_solids(ens_allocator alloc, void *scene) {
    ens_report report = {0};
    ens_solids *solids = ens_solids_make(scene, &(ens_solids_desc){alloc}, &report);
    assert_codes(&report, solids ? "" : "out-of-memory");
    ens_solids_free(solids);
    ens_report_free(&report);
    return solids != NULL;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    stage opened = stage_of(TUNNEL ",{'id':'d','mesh':'doubled'}", 0);
    test_fail_each_allocation(make_solids, opened.scene);
    close_stage(&opened);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(normals_point_outward_under_mirrors_and_shears),
        test_in_folder(no_ray_slips_between_tiles),
        test_in_folder(a_solid_faces_upward_at_or_below_the_point),
        test_in_folder(a_level_lands_on_a_tunnels_floor_or_on_its_roof),
        test_in_folder(a_senseless_ray_or_an_empty_scene_gives_no_hit),
        test_in_folder(rays_agree_with_brute_force_on_a_real_kit),
        test_in_folder(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
