#include "editor/tools/hand.h"

static void assert_vec3(ens_vec3 actual, ens_vec3 expected) {
    assert_near(ens_distance(actual, expected), 0, 1e-9);
}

static void assert_pixel(const ens_view *camera, ens_vec3 at, double x, double y) {
    float found_x = 0, found_y = 0;
    assert_true(ens_view_project(camera, at, &found_x, &found_y));
    assert_near(found_x, x, 1e-2);
    assert_near(found_y, y, 1e-2);
}

static void named_views_look_along_the_axes(void **state) {
    (void)state;
    ens_view camera = ens_view_make();
    ens_view_name(&camera, ENS_VIEW_TOP);
    assert_vec3(ens_view_camera(&camera).eye, V(0, 20, 0));
    assert_vec3(ens_view_camera(&camera).up, V(0, 0, -1));
    ens_view_name(&camera, ENS_VIEW_SIDE);
    assert_vec3(ens_view_camera(&camera).eye, V(20, 0, 0));
    ens_view_name(&camera, ENS_VIEW_FRONT);
    assert_vec3(ens_view_camera(&camera).eye, V(0, 0, 20));

    /* 20 * tan(25 degrees) above the target is the top of the picture. */
    assert_pixel(&camera, V(0, 9.326153163, 0), 640, 0);
    assert_pixel(&camera, V(9.326153163, 0, -20), 640 + 180, 360);
    float x, y;
    assert_false(ens_view_project(&camera, V(0, 0, 21), &x, &y));
    camera.is_orthographic = true;
    assert_pixel(&camera, V(9.326153163, 0, 30), 640 + 360, 360);
    assert_near(ens_view_camera(&camera).ortho_height, 2 * 9.326153163, 1e-8);
    camera.scale = 2;
    assert_near(ens_view_point_size(&camera, V(1, 2, 3)), 2 * 9.326153163 / 360, 1e-9);
}

static void a_ray_and_a_zoom_keep_their_pixel(void **state) {
    (void)state;
    test_random random = {1};
    for (int i = 0; i < 200; i++) {
        ens_view camera = ens_view_make();
        camera.is_orthographic = i % 2;
        camera.heading = test_between(&random, -180, 180);
        camera.elevation = test_between(&random, -90, 90);
        float x = (float)test_below(&random, 1280), y = (float)test_below(&random, 720);
        ens_vec3 from, direction;
        ens_view_ray(&camera, x, y, &from, &direction);
        ens_vec3 at = ens_along(from, direction, test_between(&random, 5, 50) + (i % 2 ? 1000 : 0));
        assert_pixel(&camera, at, x, y);
        double size = ens_view_point_size(&camera, at);
        ens_view_zoom(&camera, at, 2);
        assert_pixel(&camera, at, x, y);
        assert_near(ens_view_point_size(&camera, at) / size, 0.85 * 0.85, 1e-9);
    }
}

static void each_move_keeps_what_it_should(void **state) {
    (void)state;
    ens_view camera = ens_view_make();
    ens_view_pan(&camera, 30, -40);
    assert_pixel(&camera, V(0, 0, 0), 670, 320);

    ens_view_look_from(&camera, V(1, 2, 13), V(1, 2, 3));
    assert_vec3(ens_view_camera(&camera).eye, V(1, 2, 13));
    ens_view_fly(&camera, V(0, 0, 1), 0.5);
    assert_vec3(ens_view_camera(&camera).eye, V(1, 2, 8));
    ens_view_look(&camera, 100, 0);
    assert_vec3(ens_view_camera(&camera).eye, V(1, 2, 8));
    assert_true(camera.target.x > 1);

    ens_vec3 target = camera.target;
    ens_view_orbit(&camera, 0, 10000);
    assert_vec3(ens_view_camera(&camera).eye, ens_along(target, ENS_UP, 10));
}

static void framing_just_fits_a_box(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        ens_view camera = ens_view_make();
        camera.is_orthographic = i & 1;
        camera.width = i & 2 ? 300 : 1280;
        ens_view_frame(&camera, (ens_bounds){{100, 0, -5}, {140, 6, 5}});
        double most = 0;
        for (int corner = 0; corner < 8; corner++) {
            float x = 0, y = 0;
            ens_vec3 at = {corner & 1 ? 100 : 140, corner & 2 ? 0 : 6, corner & 4 ? -5 : 5};
            assert_true(ens_view_project(&camera, at, &x, &y));
            most = fmax(most, fmax(fabs(2.0 * x / camera.width - 1), fabs(y / 360.0 - 1)));
        }
        assert_near(most, 0.87, 0.01);
        ens_view_frame(&camera, ENS_BOUNDS_EMPTY);
        assert_vec3(camera.target, V(120, 3, 0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(named_views_look_along_the_axes),
        cmocka_unit_test(a_ray_and_a_zoom_keep_their_pixel),
        cmocka_unit_test(each_move_keeps_what_it_should),
        cmocka_unit_test(framing_just_fits_a_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
