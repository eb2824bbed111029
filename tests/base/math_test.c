#include "support/support.h"

#include "base/math.h"

static void assert_vec3(ens_vec3 actual, ens_vec3 expected, double tolerance) {
    assert_near(actual.x, expected.x, tolerance);
    assert_near(actual.y, expected.y, tolerance);
    assert_near(actual.z, expected.z, tolerance);
}

static ens_vec3 any_vec3(test_random *random, double low, double high) {
    double x = test_between(random, low, high), y = test_between(random, low, high);
    return (ens_vec3){x, y, test_between(random, low, high)};
}

static void sines_and_cosines_agree_with_libm(void **state) {
    (void)state;
    test_random random = {1};
    for (int i = 0; i < 20000; i++) {
        double degrees = test_between(&random, -1, 1) * (i % 2 ? 360 : 1e9);
        double radians = remainder(degrees, 360) * ENS_PI / 180;
        assert_near(ens_sin_cos_degrees(degrees).sin, sin(radians), 1e-15);
        assert_near(ens_sin_cos_degrees(degrees).cos, cos(radians), 1e-15);
        radians = test_between(&random, -100, 100);
        assert_near(ens_sin_cos_radians(radians).sin, sin(radians), 1e-13);
        assert_near(ens_sin_cos_radians(radians).cos, cos(radians), 1e-13);
    }
}

static void right_angles_are_exact(void **state) {
    (void)state;
    static const double sines[] = {0, 1, 0, -1};
    for (int turn = -8; turn <= 8; turn++) {
        assert_near(ens_sin_cos_degrees(90.0 * turn).sin, sines[(turn + 8) % 4], 0);
        assert_near(ens_sin_cos_degrees(90.0 * turn).cos, sines[(turn + 9) % 4], 0);
    }
}

static void turn_in_plane(double *a, double *b, double degrees) {
    double c = cos(degrees * ENS_PI / 180), s = sin(degrees * ENS_PI / 180), old_a = *a;
    *a = c * old_a - s * *b;
    *b = s * old_a + c * *b;
}

static void a_pose_scales_then_turns_about_z_x_and_y_then_moves(void **state) {
    (void)state;
    test_random random = {2};
    for (int i = 0; i < 500; i++) {
        ens_vec3 at = any_vec3(&random, -50, 50), rot = any_vec3(&random, -360, 360);
        ens_vec3 scale = any_vec3(&random, 0.2, 3), point = any_vec3(&random, -5, 5);
        ens_vec3 expected = {point.x * scale.x, point.y * scale.y, point.z * scale.z};
        turn_in_plane(&expected.x, &expected.y, rot.z);
        turn_in_plane(&expected.y, &expected.z, rot.x);
        turn_in_plane(&expected.z, &expected.x, rot.y);
        expected = ens_vec3_add(expected, at);

        ens_mat4 matrix = ens_mat4_from_degrees(at, rot, scale), inverse;
        assert_vec3(ens_mat4_point(&matrix, point), expected, 1e-12);
        ens_mat4 posed = ens_mat4_from_pose(&(ens_pose){at, ens_quat_from_degrees(rot), scale});
        assert_vec3(ens_mat4_point(&posed, point), expected, 1e-12);
        assert_near(ens_mat4_determinant(&matrix), scale.x * scale.y * scale.z, 1e-12);
        assert_true(ens_mat4_invert_affine(&matrix, &inverse));
        assert_vec3(ens_mat4_point(&inverse, expected), point, 1e-11);

        ens_vec3 twice = ens_mat4_point(&matrix, expected);
        ens_mat4 product = ens_mat4_mul_affine(&matrix, &posed);
        assert_vec3(ens_mat4_point(&product, point), twice, 1e-11);
    }
}

static void flat_and_empty_things_stay_so(void **state) {
    (void)state;
    ens_vec3 zero = {0};
    ens_mat4 flat = ens_mat4_from_degrees(zero, zero, (ens_vec3){1, 0, 1}), inverse;
    assert_false(ens_mat4_invert_affine(&flat, &inverse));
    assert_true(ens_bounds_is_empty(ens_bounds_transform(&flat, ENS_BOUNDS_EMPTY)));
    assert_vec3(ens_vec3_normalize(zero), zero, 0);
    assert_near(ens_quat_normalize((ens_quat){0}).w, 1, 0);
}

static void bounds_follow_a_matrix(void **state) {
    (void)state;
    ens_mat4 matrix =
        ens_mat4_from_degrees((ens_vec3){10, 0, 0}, (ens_vec3){0, 90, 0}, (ens_vec3){1, 2, 1});
    ens_bounds moved = ens_bounds_transform(&matrix, (ens_bounds){{0, 0, 0}, {1, 2, 3}});
    assert_vec3(moved.min, (ens_vec3){10, 0, -1}, 1e-12);
    assert_vec3(moved.max, (ens_vec3){13, 4, 0}, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sines_and_cosines_agree_with_libm),
        cmocka_unit_test(right_angles_are_exact),
        cmocka_unit_test(a_pose_scales_then_turns_about_z_x_and_y_then_moves),
        cmocka_unit_test(flat_and_empty_things_stay_so),
        cmocka_unit_test(bounds_follow_a_matrix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
