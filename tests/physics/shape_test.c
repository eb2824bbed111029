#include "judge.h"

#include "base/map.h"
#include "kit/model.h"
#include "physics/shape.h"

enum { SOUP = 1500 };

static ens_triangle triangle_of(ens_vec3 a, ens_vec3 b, ens_vec3 c) {
    ens_triangle triangle;
    ens_store_vec3(triangle.corners[0], a);
    ens_store_vec3(triangle.corners[1], b);
    ens_store_vec3(triangle.corners[2], c);
    return triangle;
}

static face face_of(const ens_triangle *triangle) {
    return (face){ens_load_vec3(triangle->corners[0]), ens_load_vec3(triangle->corners[1]),
                  ens_load_vec3(triangle->corners[2])};
}

static void make_soup(test_random *random, ens_triangle *soup, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double size = i % 50 == 0 ? 8 : 1;
        ens_vec3 a = random_point(random, 10);
        ens_vec3 b = ens_vec3_add(a, random_point(random, size));
        soup[i] = triangle_of(a, b, ens_vec3_add(a, random_point(random, size)));
    }
}

static size_t depth_of(const ens_bvh *bvh, size_t index) {
    const ens_bvh_node *node = &bvh->nodes[index];
    if (node->count > 0) return 1;
    size_t left = depth_of(bvh, node->first), right = depth_of(bvh, node->first + 1);
    return 1 + (left > right ? left : right);
}

static void rays_agree_with_brute_force_on_a_soup(void **state) {
    (void)state;
    static ens_triangle soup[SOUP];
    test_random random = {1};
    make_soup(&random, soup, SOUP);
    ens_shape shape;
    assert_true(ens_shape_make(NULL, soup, SOUP, &shape));
    size_t hits = 0;
    for (size_t i = 0; i < 900; i++) {
        ens_vec3 from = random_point(&random, 12), direction = random_point(&random, 3);
        if (i % 3 == 0) direction.x = -0.0;
        if (i % 9 == 0) direction.z = 0;
        bool skip_backs = i % 2;
        double nearest = INFINITY;
        face struck = {0};
        for (size_t j = 0; j < SOUP; j++) {
            face f = face_of(&soup[j]);
            double distance = distance_to(&f, from, direction, skip_backs);
            if (distance >= nearest) continue;
            nearest = distance;
            struck = f;
        }
        ens_shape_hit hit = {.distance = INFINITY};
        assert_int_equal(ens_shape_cast(&shape, from, direction, skip_backs, &hit),
                         nearest < INFINITY);
        if (nearest == INFINITY) continue;
        hits++;
        ens_vec3 point = ens_vec3_add(from, ens_vec3_scale(direction, nearest));
        assert_near(hit.distance, nearest, 1e-9);
        assert_near(ens_vec3_length(ens_vec3_sub(hit.point, point)), 0, 1e-9);
        assert_near(ens_vec3_dot(ens_vec3_normalize(hit.normal), normal_of(&struck)), 1, 1e-9);
    }
    assert_in_range(hits, 200, 800);
    ens_shape_free(NULL, &shape);
}

static void a_ray_visits_few_leaves(void **state) {
    (void)state;
    enum { SIDE = 100, COUNT = SIDE * SIDE };
    static ens_bvh_item items[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t cell = i * 7919 % COUNT, row = cell / SIDE;
        ens_vec3 at = {cell % SIDE, 0, row};
        items[i].id = cell;
        assert_true(ens_bvh_box_around((ens_bounds){at, {at.x + 1, 1, at.z + 1}}, &items[i].box));
    }
    ens_bvh bvh;
    assert_true(ens_bvh_build(NULL, items, COUNT, 4, &bvh));
    assert_in_range(depth_of(&bvh, 0), 12, 16);
    ens_bvh_walk walk;
    ens_bvh_begin(&walk, &bvh, (ens_vec3){31.5, 9, 77.5}, (ens_vec3){0, -1, 0});
    size_t visits = 0, found = 0;
    for (const ens_bvh_node *leaf; (leaf = ens_bvh_next(&walk, INFINITY)); visits++) {
        for (size_t i = 0; i < leaf->count; i++) found += items[leaf->first + i].id == 7731;
    }
    assert_int_equal(found, 1);
    assert_in_range(visits, 1, 2);
    ens_bvh_free(NULL, &bvh);
}

static void no_ray_slips_through_an_edge_or_a_corner(void **state) {
    (void)state;
    enum { SIDE = 12 };
    test_random random = {2};
    ens_vec3 grid[SIDE + 1][SIDE + 1];
    for (int x = 0; x <= SIDE; x++) {
        for (int z = 0; z <= SIDE; z++) {
            grid[x][z] = ens_vec3_add((ens_vec3){x, 0, z}, random_point(&random, 0.1));
        }
    }
    ens_triangle sheet[SIDE][SIDE][2];
    for (int x = 0; x < SIDE; x++) {
        for (int z = 0; z < SIDE; z++) {
            sheet[x][z][0] = triangle_of(grid[x][z], grid[x][z + 1], grid[x + 1][z + 1]);
            sheet[x][z][1] = triangle_of(grid[x][z], grid[x + 1][z + 1], grid[x + 1][z]);
        }
    }
    ens_shape shape;
    assert_true(ens_shape_make(NULL, sheet[0][0], sizeof sheet / sizeof(ens_triangle), &shape));
    for (size_t i = 0; i < 20000; i++) {
        size_t x = 1 + test_below(&random, SIDE - 2), z = 1 + test_below(&random, SIDE - 2);
        face f = face_of(&sheet[x][z][i % 2]);
        double along = (double)test_below(&random, 4) / 4; /* exact, so truly on the edge */
        ens_vec3 target = ens_vec3_add(f.a, ens_vec3_scale(ens_vec3_sub(f.b, f.a), along));
        ens_vec3 direction = {0, -8, 0};
        if (i % 3) direction = ens_vec3_add(direction, random_point(&random, 3));
        ens_shape_hit hit = {.distance = INFINITY};
        assert_true(ens_shape_cast(&shape, ens_vec3_sub(target, direction), direction, true, &hit));
        assert_near(hit.distance, 1, 1e-9);
    }
    ens_shape_free(NULL, &shape);
}

static void the_depth_is_bounded_whatever_the_input(void **state) {
    (void)state;
    enum { COUNT = 4000, POWERS = 58 };
    static ens_bvh_item items[COUNT];
    /* One box many times; then boxes of which each split can peel off only the largest. */
    for (int is_spread = 0; is_spread < 2; is_spread++) {
        double size = 1e36;
        for (uint32_t i = 0; i < COUNT; i++) {
            if (is_spread && i < POWERS) size /= 17;
            ens_bounds bounds = {{0, 0, 0}, {size, size, size}};
            assert_true(ens_bvh_box_around(bounds, &items[i].box));
        }
        ens_bvh bvh;
        assert_true(ens_bvh_build(NULL, items, COUNT, 1, &bvh));
        assert_in_range(depth_of(&bvh, 0), 13, is_spread ? ENS_BVH_DEEPEST : 13);
        ens_bvh_walk walk;
        ens_bvh_begin(&walk, &bvh, (ens_vec3){0}, (ens_vec3){1, 1, 1});
        size_t visits = 0;
        while (ens_bvh_next(&walk, INFINITY)) visits++;
        assert_int_equal(visits, COUNT);
        ens_bvh_free(NULL, &bvh);
    }
}

static void triangles_with_no_area_or_no_place_are_left_out(void **state) {
    (void)state;
    const ens_triangle useless[] = {{{{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}},
                                    {{{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}}},
                                    {{{0, 0, 0}, {1, 0, 0}, {0, INFINITY, 0}}},
                                    {{{0, 0, 0}, {1, 0, 0}, {0, 3e38F, 0}}}};
    ens_shape shape;
    assert_true(ens_shape_make(NULL, useless, ENS_COUNT(useless), &shape));
    assert_int_equal(shape.bvh.node_count, 0);
    ens_shape_hit hit = {.distance = INFINITY};
    assert_false(ens_shape_cast(&shape, (ens_vec3){0.1, 1, 1}, (ens_vec3){0, 0, -1}, false, &hit));
    ens_shape_free(NULL, &shape);
}

/* The number says nothing of being right, only that every compiler and machine agrees. */
static void the_bits_are_the_same_everywhere(void **state) {
    (void)state;
    static ens_triangle soup[SOUP];
    test_random random = {3};
    make_soup(&random, soup, SOUP);
    ens_shape shape;
    assert_true(ens_shape_make(NULL, soup, SOUP, &shape));
    uint64_t hash = ens_hash(shape.bvh.nodes, shape.bvh.node_count * sizeof(ens_bvh_node), 0);
    for (size_t i = 0; i < 200; i++) {
        ens_vec3 from = random_point(&random, 10), direction = random_point(&random, 1);
        ens_shape_hit hit = {.distance = INFINITY};
        ens_shape_cast(&shape, from, direction, false, &hit);
        hash = ens_hash(&hit, sizeof hit, hash);
    }
    ens_shape_free(NULL, &shape);
    assert_int_equal(hash, 0x9549282fa2615468);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_agree_with_brute_force_on_a_soup),
        cmocka_unit_test(a_ray_visits_few_leaves),
        cmocka_unit_test(no_ray_slips_through_an_edge_or_a_corner),
        cmocka_unit_test(the_depth_is_bounded_whatever_the_input),
        cmocka_unit_test(triangles_with_no_area_or_no_place_are_left_out),
        cmocka_unit_test(the_bits_are_the_same_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
