#include "support/support.h"

#include "base/math.h"
#include "world/quadtree.h"

static double between(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (double)(*seed >> 11) / 9007199254740992.0;
}

static double shared_length(double low_a, double high_a, double low_b, double high_b) {
    return fmin(high_a, high_b) - fmax(low_a, low_b);
}

static void assert_covers_once_and_is_graded(const ens_quadtree *tree, ens_area region) {
    double covered = 0;
    for (size_t i = 0; i < tree->square_count; i++) {
        const ens_square *square = &tree->squares[i];
        ens_area a = ens_square_area(square);
        covered += shared_length(a.min_x, a.max_x, region.min_x, region.max_x) *
                   shared_length(a.min_z, a.max_z, region.min_z, region.max_z);
        for (size_t j = 0; j < tree->square_count; j++) {
            ens_area b = ens_square_area(&tree->squares[j]);
            double x = shared_length(a.min_x, a.max_x, b.min_x, b.max_x);
            double z = shared_length(a.min_z, a.max_z, b.min_z, b.max_z);
            if (i == j || x < 0 || z < 0 || x + z == 0) continue;
            assert_true(x == 0 || z == 0);
            double ratio = tree->squares[j].size / square->size;
            int column = x > 0 ? 1 : 2 * (b.min_x > a.min_x);
            int row = z > 0 ? 1 : 2 * (b.min_z > a.min_z);
            assert_true(ratio <= 2);
            assert_near(square->around[row][column], fmax(ratio, 1), 0);
        }
    }
    double whole = (region.max_x - region.min_x) * (region.max_z - region.min_z);
    assert_near(covered / whole, 1, 1e-9);
}

static void any_plan_covers_its_region_within_the_budget(void **state) {
    (void)state;
    ens_quadtree *tree = calloc(1, sizeof *tree);
    assert_non_null(tree);
    uint64_t seed = 7;
    for (size_t round = 0; round < 40; round++) {
        ens_vec3 eye = {between(&seed, -1e6, 1e6), between(&seed, 0, 300), between(&seed, -9, 9)};
        ens_interest interests[200];
        double spread = between(&seed, 10, 3000);
        for (size_t i = 0; i < 5 * round; i++) {
            double x = eye.x + between(&seed, -spread, spread), z = between(&seed, -spread, spread);
            interests[i] = (ens_interest){
                {x, z, x + between(&seed, 1, 200), z + 12}, between(&seed, 0.01, 40), i % 3 == 0};
        }
        ens_area below = {eye.x, eye.z, eye.x, eye.z};
        ens_quadtree_desc desc = {
            .region = ens_area_widened(below, between(&seed, 50, 40000)),
            .interests = interests,
            .interest_count = 5 * round,
            .eye = eye,
            .facing = {(double)(round % 2), 0, 0},
            .finest = between(&seed, 1, 32),
        };
        ens_quadtree_plan(tree, &desc);
        assert_in_range(tree->square_count, 1, ENS_MAX_SQUARES);
        assert_covers_once_and_is_graded(tree, desc.region);
    }
    free(tree);
}

static double size_at(const ens_quadtree *tree, double x, double z) {
    for (size_t i = 0; i < tree->square_count; i++) {
        ens_area area = ens_square_area(&tree->squares[i]);
        if (ens_areas_overlap(area, (ens_area){x, z, x, z})) return tree->squares[i].size;
    }
    return NAN;
}

static void squares_are_small_at_interests_and_ahead_of_the_eye(void **state) {
    (void)state;
    ens_quadtree *tree = calloc(1, sizeof *tree);
    assert_non_null(tree);
    ens_interest far_off = {{3000, 3000, 3010, 3010}, .size = 8};
    ens_quadtree_desc desc = {{-9000, -9000, 9000, 9000}, &far_off, 1, {5, 2, 5}, {0, 0, -1}, 16};
    ens_quadtree_plan(tree, &desc);
    assert_near(size_at(tree, 3005, 3005), 8, 0);
    assert_near(size_at(tree, 5, 5), 16, 0);
    assert_true(size_at(tree, 5, -1500) < size_at(tree, 5, 1500));
    free(tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_plan_covers_its_region_within_the_budget),
        cmocka_unit_test(squares_are_small_at_interests_and_ahead_of_the_eye),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
