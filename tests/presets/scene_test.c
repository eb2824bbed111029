#include "world/stage.h"

#include "ensemble/preset_scene.h"

#define EVERYTHING                                                                                 \
    "{'id':'sun','at':[1,2,3],'features':{'sun':{}}},"                                             \
    "{'id':'fill','features':{'light':{},'skybox':{},'fog':{}}},"                                  \
    "{'id':'view','at':[4,1,0],'features':{'camera':{}}},"                                         \
    "{'id':'land','at':[0,-1,0],'features':{'ground':{}}},"                                        \
    "{'id':'sea','at':[0,-2,0],'features':{'water':{}}},"                                          \
    "{'id':'lamp','at':[0,3,-1],'features':{'lamp':{}}}"

static void features_start_from_their_defaults(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    const ens_environment *e = &s.seen.environment;
    show(&s, EVERYTHING, "");
    assert_true(e->sun.present && e->fill.present && e->skybox.present && e->ground.present &&
                e->water.present && e->fog.present && e->viewpoint.present);
    assert_at(e->sun.toward, 1, 2, 3);
    assert_true(e->sun.intensity == 1 && e->sun.shadow_darkness == 0.4 &&
                e->sun.active_distance == 400);
    assert_near(e->fill.intensity, 0.9, 0);
    assert_at(e->fill.color, 1, 1, 1);
    assert_true(e->skybox.time_of_day == 11 && e->skybox.latitude == 40 &&
                e->skybox.turbidity == 10 && e->skybox.luminance == 1);
    assert_true(e->ground.width == 400 && e->ground.depth == 400 && e->ground.tiles == 20);
    assert_near(e->ground.color.x, pow((0x88 / 255.0 + 0.055) / 1.055, 2.4), 1e-6);
    assert_true(e->water.size == 2000 && e->water.wave_height == 0.3 && e->water.wind_force == 6);
    assert_true(e->fog.mode == ENS_FOG_EXP2 && e->fog.density == 0.002 && e->fog.start == 100 &&
                e->fog.end == 4000 && e->fog.sync_skybox);

    double h = -60 * ENS_PI / 180, up = 20 * ENS_PI / 180;
    assert_at(e->viewpoint.target, 4, 1, 0);
    assert_at(e->viewpoint.eye, 4 + 12 * cos(h) * cos(up), 1 + 12 * sin(up), 12 * sin(h) * cos(up));
    assert_int_equal(e->light_count, 1);
    assert_true(e->lights[0].kind == ENS_LIGHT_POINT && e->lights[0].intensity == 2 &&
                e->lights[0].range == 15);

    ens_advance(s.scene, 1.5);
    assert_true(watch(&s.seen, NULL));
    assert_near(s.seen.last.envelope.time, 1.5, 1e-9);
    assert_null(s.seen.last.envelope.environment);
    close_stage(&s);
}

static void the_world_does_not_turn_with_the_root(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    const ens_environment *e = &s.seen.environment;
    show(&s, EVERYTHING, "");
    ens_vec3 back = ens_vec3_sub(e->viewpoint.eye, e->viewpoint.target);
    assert_true(ens_move_root(s.scene, &(ens_insertion){{10, 20, 30}, {0, 90, 0}, 1}, NULL));
    assert_true(watch(&s.seen, NULL));
    assert_at(e->sun.toward, 1, 2, 3);
    assert_at(e->ground.at, 10, 19, 30);
    assert_at(e->water.at, 10, 18, 30);
    assert_at(e->viewpoint.target, 10, 21, 26);
    assert_at(e->viewpoint.eye, 10 + back.x, 21 + back.y, 26 + back.z);
    assert_at(e->lights[0].at, 9, 23, 30);
    assert_at(e->lights[0].direction, -1, 0, 0);
    assert_like_a_baseline(&s);
    close_stage(&s);
}

static void disposal_undoes_each(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    const ens_environment *e = &s.seen.environment;
    show(&s, EVERYTHING, "");
    reshow(&s, "{'id':'a','mesh':'wedge'}");
    assert_false(e->sun.present || e->fill.present || e->skybox.present || e->ground.present ||
                 e->water.present || e->fog.present || e->viewpoint.present || e->light_count);
    assert_int_equal(ens_entity_count(s.world), 2);
    close_stage(&s);
}

static void the_lowest_id_wins(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    const ens_environment *e = &s.seen.environment;
#define FOG(id, mode) "{'id':'" id "','features':{'fog':{'mode':'" mode "'}}}"
    show(&s, FOG("b", "exp"), "");
    reshow(&s, FOG("b", "exp") "," FOG("a", "linear") "," FOG("c", "exp2"));
    assert_int_equal(e->fog.mode, ENS_FOG_LINEAR);
    reshow(&s, FOG("b", "exp") "," FOG("c", "exp2"));
    assert_int_equal(e->fog.mode, ENS_FOG_EXP);
    close_stage(&s);
}

static void ground_takes_a_pattern_or_an_image(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    const ens_ground *ground = &s.seen.environment.ground;
#define GROUND(texture) "{'id':'g','features':{'ground':{'texture':'" texture "'}}}"
    show(&s, GROUND("checker"), "");
    assert_int_equal(ground->pattern, ENS_PATTERN_CHECKER);
    reshow(&s, GROUND("noise"));
    assert_int_equal(ground->pattern, ENS_PATTERN_NOISE);

    reshow(&s, GROUND("red.png"));
    assert_codes(&s.report, "");
    assert_non_null(ground->image);
    size_t size;
    char *bytes = test_read("red.png", &size);
    assert_int_equal(ground->image->size, size);
    assert_memory_equal(ground->image->bytes, bytes, size);
    free(bytes);

    test_write("grid.svg", "<svg/>");
    const char *const useless[] = {GROUND("gone.png"), GROUND("grid.svg")};
    for (size_t i = 0; i < ENS_COUNT(useless); i++) {
        ens_report_free(&s.report);
        reshow(&s, useless[i]);
        assert_codes(&s.report, "missing-texture");
        assert_string_equal(s.report.problems[0].path, "/pieces/0/features/ground/texture");
        assert_true(ground->present && !ground->image && ground->pattern == ENS_PATTERN_GRID);
    }
    close_stage(&s);
}

static void lamps_shine_from_pieces_and_parts(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    const ens_environment *e = &s.seen.environment;
    show(&s,
         "{'id':'off','features':{'lamp':{'settings':{'on':false}}}},"
         "{'id':'mill','mesh':'mill','scale':[1,2,-1],'subsystems':[{'node':'Sails','label':'s',"
         "'features':{'lamp':{'settings':{'kind':'spot','angle':90,'hue':180,'saturation':1}}}}]}",
         "non-positive-scale");
    assert_int_equal(e->light_count, 1);
    assert_int_equal(e->lights[0].kind, ENS_LIGHT_SPOT);
    assert_at(e->lights[0].at, 0, 10, 0);
    assert_at(e->lights[0].direction, 0, 0, 1);
    assert_at(e->lights[0].color, 0, 1, 1);
    assert_near(e->lights[0].outer_cone, ENS_PI / 4, 1e-12);
    close_stage(&s);
}

static void clouds_and_particles_reach_the_environment(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    const ens_environment *e = &s.seen.environment;
    show(&s, "{'id':'a','features':{'clouds':{}}}", "");
    assert_true(e->clouds.present && e->clouds.coverage == 0.5 && e->clouds.altitude == 900);
    assert_at(e->clouds.color, 1, 1, 1);
    ens_advance(s.scene, 2);
    assert_true(watch(&s.seen, NULL));
    assert_near(s.seen.last.envelope.time, 2, 1e-9);

    reshow(&s, "{'id':'z','features':{'ambient':{}}},"
               "{'id':'none','features':{'ambient':{'count':0}}},"
               "{'id':'b','features':{'ambient':{'preset':'snow','count':7,'color':'#ff0000'}}}");
    assert_false(e->clouds.present);
    assert_int_equal(e->ambient_count, 2);
    assert_true(e->ambients[0].preset == ENS_AMBIENT_SNOW && e->ambients[0].count == 7 &&
                e->ambients[0].has_color);
    assert_at(e->ambients[0].color, 1, 0, 0);
    assert_true(e->ambients[1].preset == ENS_AMBIENT_MOTES && e->ambients[1].count == 0 &&
                e->ambients[1].radius == 18 && !e->ambients[1].has_color);
    ens_advance(s.scene, 1);
    assert_true(watch(&s.seen, NULL));
    assert_near(s.seen.last.envelope.time, 3, 1e-9);

    reshow(&s, "{'id':'a','features':{'cloudDeck':{'coverage':0.1,'altitude':280}}}");
    assert_true(e->clouds.present && e->clouds.coverage == 0.1 && e->clouds.altitude == 280);
    assert_int_equal(e->ambient_count, 0);
    close_stage(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(features_start_from_their_defaults),
        test_in_folder(the_world_does_not_turn_with_the_root),
        test_in_folder(disposal_undoes_each),
        test_in_folder(the_lowest_id_wins),
        test_in_folder(ground_takes_a_pattern_or_an_image),
        test_in_folder(lamps_shine_from_pieces_and_parts),
        test_in_folder(clouds_and_particles_reach_the_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
