#include "world/stage.h"

#include "ensemble/preset_scene.h"
#include "play/outlook.h"

static double clearance(const ens_world *world, ens_vec3 at) {
    double ground = NAN;
    assert_true(ens_world_ground_height(world, at.x, at.z, &ground));
    return at.y - ground;
}

static void a_framing_camera_stays_out_of_the_hills(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    show(&s, "{'id':'land','features':{'terrain':{'horizScale':3}}}", "");
    int raised = 0;
    for (int i = 0; i < 60; i++) {
        ens_vec3 target = {37.0 * i, 0, -23.0 * i};
        target.y = 2 - clearance(s.world, target);
        ens_camera level = {ens_vec3_add(target, (ens_vec3){0, 0, 200}), .target = target};
        ens_camera camera = ens_outlook((ens_landscape){.world = s.world}, level, true);
        raised += clearance(s.world, level.eye) < 0;
        assert_true(ens_vec3_equal(camera.target, target));
        ens_vec3 back = ens_vec3_sub(camera.eye, target);
        assert_near(ens_vec3_length(back), 200, 1e-6);
        for (int quarter = 1; quarter <= 4; quarter++) {
            ens_vec3 on_the_way = ens_vec3_add(target, ens_vec3_scale(back, quarter / 4.0));
            assert_true(clearance(s.world, on_the_way) > 0);
        }
    }
    assert_true(raised > 0);

    ens_camera buried = {{10, -90, 10}, .target = {0, -100, 0}};
    ens_camera camera = ens_outlook((ens_landscape){.world = s.world}, buried, true);
    assert_true(clearance(s.world, camera.target) >= 0 && clearance(s.world, camera.eye) > 20);

    ens_camera overhead = {{0, 60, 0}, .target = {0, 5, 0}, .up = {0, 0, -1}};
    camera = ens_outlook((ens_landscape){.world = s.world}, overhead, true);
    assert_true(ens_vec3_equal(camera.eye, overhead.eye) && ens_vec3_equal(camera.up, overhead.up));
    close_stage(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {test_in_folder(a_framing_camera_stays_out_of_the_hills)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
