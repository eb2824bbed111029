/* The builder and the walk for AVX2, beside the portable ones. They must agree to the last bit. */
#include "judge.h"

#include "kit/model.h"
#include "physics/wide_bvh.h"

#ifdef ENS_HAS_AVX2

enum { MOST = 1200 };

typedef enum mesh_kind { SOUP, HILLS, TILES, RAMP, COPIES, SPECKS, SHELLS, KINDS } mesh_kind;

/* With a number for its argument, it makes that many meshes of each kind. */
static size_t rounds = 2;

static ens_vec3 grid_point(mesh_kind kind, size_t cell, size_t corner) {
    static const size_t steps[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    size_t column = cell % 16 + steps[corner][0], row = cell / 16 % 16 + steps[corner][1];
    double x = (double)column - 8, z = (double)row - 8;
    double y = kind == HILLS ? (double)((column * 7 + row * row) % 5) / 3 : 0;
    return (ens_vec3){x, kind == RAMP ? x / 4 + z / 2 : y, z}; /* past 256 cells, it lies double */
}

static void make_mesh(mesh_kind kind, test_random *random, ens_triangle *mesh, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ens_vec3 middle = kind == SOUP ? random_point(random, 8) : (ens_vec3){0};
        double size = kind == SPECKS ? 1e-9 : kind == SHELLS ? ldexp(1, (int)(i % 240) - 120) : 2;
        for (size_t j = 0; j < 3; j++) {
            bool is_grid = kind == HILLS || kind == TILES || kind == RAMP;
            ens_store_vec3(mesh[i].corners[j],
                           is_grid ? grid_point(kind, i / 2, i % 2 * 3 + j)
                                   : ens_vec3_add(middle, random_point(random, size)));
        }
        if (kind == COPIES && i > 2) mesh[i] = mesh[i % 3];
    }
}

static void each_mesh(void (*check)(const ens_triangle *, size_t, test_random *)) {
    if (!ens_can_run_avx2()) skip();
    static ens_triangle mesh[MOST];
    test_random random = {1};
    for (size_t round = 0; round < rounds; round++) {
        for (mesh_kind kind = SOUP; kind < KINDS; kind++) {
            size_t count = round == 0 ? MOST : 5 + test_below(&random, round % 2 ? 40 : MOST - 5);
            make_mesh(kind, &random, mesh, count);
            check(mesh, count, &random);
        }
    }
}

static void compare_trees(const ens_triangle *mesh, size_t count, test_random *random) {
    static ens_bvh_item items[2][MOST];
    static ens_bvh_node nodes[2][2 * MOST];
    for (uint32_t i = 0; i < count; i++) {
        ens_bounds bounds = ENS_BOUNDS_EMPTY;
        for (size_t j = 0; j < 3; j++) ens_bounds_add(&bounds, ens_load_vec3(mesh[i].corners[j]));
        assert_true(ens_bvh_box_around(bounds, &items[0][i].box));
        items[0][i].id = i;
        items[1][i] = items[0][i];
    }
    size_t leaf_size = (size_t)1 << 2 * test_below(random, 3);
    ens_bvh portable = {.nodes = nodes[0]}, fast = {.nodes = nodes[1]};
    ens_bvh_fill(&portable, items[0], count, leaf_size);
    ens_bvh_fill_avx2(&fast, items[1], count, leaf_size);
    assert_int_equal(fast.node_count, portable.node_count);
    assert_memory_equal(fast.nodes, portable.nodes, portable.node_count * sizeof(ens_bvh_node));
    for (size_t i = 0; i < count; i++) {
        assert_memory_equal(&items[1][i], &items[0][i], offsetof(ens_bvh_item, spare));
    }
}

static void both_builders_make_the_same_tree(void **state) {
    (void)state;
    each_mesh(compare_trees);
}

/* A corner of some triangle, the middle of an edge, or a point on its face. */
static ens_vec3 point_on(const ens_triangle *mesh, size_t count, test_random *random) {
    ens_vec3 corners[3];
    ens_triangle_corners(&mesh[test_below(random, count)], corners);
    size_t sort = test_below(random, 4);
    double v = sort < 2 ? (double)sort / 2 : (double)test_below(random, 500) / 1001;
    double w = sort < 2 ? 0 : (double)test_below(random, 500) / 1001;
    return ens_hit_at(corners, 0, v, w).point;
}

static ens_wide_verdict compare_ray(const ens_shape *fast, ens_vec3 from, ens_vec3 way,
                                    bool skip_backs, double reach) {
    ens_shape portable = *fast;
    portable.wide = NULL;
    ens_shape_hit found = {.distance = reach}, expected = found, scratch = found;
    assert_int_equal(ens_shape_cast(fast, from, way, skip_backs, &found),
                     ens_shape_cast(&portable, from, way, skip_backs, &expected));
    assert_memory_equal(&found, &expected, sizeof found);
    return ens_wide_cast(fast, &from, &way, skip_backs, &scratch);
}

static size_t verdicts[3];

static void compare_rays(const ens_triangle *mesh, size_t count, test_random *random) {
    ens_shape fast;
    assert_true(ens_shape_make(NULL, mesh, count, &fast));
    assert_non_null(fast.wide);
    for (size_t i = 0; i < 600; i++) {
        /* Any way; along an axis, or nearly; or within the plane of a flat mesh. */
        ens_vec3 target = point_on(mesh, count, random), way = random_point(random, 1);
        double aside = (double[]){0, -0.0, 1e-17, -1e-29, 1e-200}[test_below(random, 5)];
        if (i % 4 == 1) way = (ens_vec3){aside, way.y, -aside};
        if (i % 4 == 2) way.y = aside;
        if (i % 8 == 3) way = ens_vec3_sub(point_on(mesh, count, random), target);
        double away = (double[]){0, 1, 3, 20, 1e6, 1e13, 1e40}[test_below(random, 7)];
        ens_vec3 from = ens_vec3_sub(target, ens_vec3_scale(way, away));
        verdicts[compare_ray(&fast, from, way, test_below(random, 2), i % 5 ? INFINITY : away)]++;
    }
    ens_shape_free(NULL, &fast);
}

static void both_walks_find_the_same_hit(void **state) {
    (void)state;
    each_mesh(compare_rays);
    for (size_t i = 0; i < ENS_COUNT(verdicts); i++) assert_true(verdicts[i] > 400 * rounds);
}

/* In the plane of a slanted face, rounding alone says whether a ray hits it, and how far on. */
static void a_ray_that_skims_a_face_ends_alike(void **state) {
    (void)state;
    if (!ens_can_run_avx2()) skip();
    ens_triangle mesh[16];
    test_random random = {3};
    make_mesh(RAMP, &random, mesh, ENS_COUNT(mesh));
    ens_shape fast;
    assert_true(ens_shape_make(NULL, mesh, ENS_COUNT(mesh), &fast));
    for (size_t i = 0; i < 5000; i++) {
        const ens_triangle *skimmed = &mesh[i % ENS_COUNT(mesh)];
        ens_vec3 target = point_on(skimmed, 1, &random);
        ens_vec3 way = ens_vec3_sub(point_on(skimmed, 1, &random), target);
        ens_vec3 from = ens_vec3_sub(target, ens_vec3_scale(way, 9));
        compare_ray(&fast, from, way, false, test_between(&random, 7, 9));
    }
    ens_shape_free(NULL, &fast);
}

static void an_ordinary_ray_leaves_no_doubt(void **state) {
    (void)state;
    if (!ens_can_run_avx2()) skip();
    static ens_triangle mesh[512];
    test_random random = {2};
    make_mesh(HILLS, &random, mesh, ENS_COUNT(mesh));
    ens_shape shape;
    assert_true(ens_shape_make(NULL, mesh, ENS_COUNT(mesh), &shape));
    for (size_t i = 0; i < 500; i++) {
        ens_vec3 from = random_point(&random, 4), way = random_point(&random, i % 2 ? 0.5 : 0);
        from.y += 6;
        way.y = -3;
        ens_shape_hit hit = {.distance = INFINITY};
        assert_int_equal(ens_wide_cast(&shape, &from, &way, true, &hit), ENS_WIDE_HIT);
    }
    ens_shape_free(NULL, &shape);
}

int main(int count, char **words) {
    if (count > 1) rounds = strtoul(words[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_builders_make_the_same_tree),
        cmocka_unit_test(both_walks_find_the_same_hit),
        cmocka_unit_test(a_ray_that_skims_a_face_ends_alike),
        cmocka_unit_test(an_ordinary_ray_leaves_no_doubt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void) {
    puts("skipped: this build has only the portable hierarchy");
    return 0;
}

#endif
