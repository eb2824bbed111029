#include "world/stage.h"

#include "ensemble/preset_scene.h"
#include "world/view.h"

#define LAMP(settings) "{'id':'lamp','at':[1,2,3],'features':{'lamp':{" settings "}}}"

static const ens_light *light_after(stage *s, double seconds) {
    ens_advance(s->scene, seconds);
    assert_true(watch(&s->seen, NULL));
    assert_int_equal(s->seen.environment.light_count, 1);
    return &s->seen.lights[0];
}

static void missing_settings_take_their_defaults(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    show(&s, LAMP("'settings':{'shadows':true,'range':4}"), "");
    const ens_light *light = light_after(&s, 1);
    assert_true(light->kind == ENS_LIGHT_POINT && light->cast_shadow && light->range == 4 &&
                light->intensity == 2);
    assert_near(light->color.z, pow((191 / 255.0 + 0.055) / 1.055, 2.4), 1e-6);
    assert_null(s.seen.last.envelope.environment);
    close_stage(&s);
}

static void curves_repeat_with_the_period(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    show(&s,
         LAMP("'settings':{'intensity':8,'saturation':1},'period':6,"
              "'brightnessCurve':[[0,0],[0.5,1],[1,0.5]],'hueCurve':[[0,0],[1,1]]"),
         "");
    const ens_light *light = light_after(&s, 0);
    assert_near(light->intensity, 0, 1e-9);
    assert_at(light->color, 1, 0, 0);
    assert_near(light_after(&s, 2)->intensity, 8 * 2 / 3.0, 1e-9);
    assert_at(light->color, 0, 1, 0);
    assert_near(light_after(&s, 2)->intensity, 8 * 5 / 6.0, 1e-9);
    assert_at(light->color, 0, 0, 1);
    assert_near(light_after(&s, 5)->intensity, 8, 1e-9);
    assert_at(light->color, 0, 1, 1);
    assert_like_a_baseline(&s);
    close_stage(&s);
}

static void an_envelope_rises_holds_and_falls(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    show(&s, LAMP("'envelope':{'attack':2,'sustain':1,'decay':4}"), "");
    const double each_second[] = {1, 2, 2, 1.5, 1, 0.5, 0, 0};
    for (size_t i = 0; i < ENS_COUNT(each_second); i++) {
        assert_near(light_after(&s, 1)->intensity, each_second[i], 1e-9);
    }
    assert_null(s.seen.last.envelope.environment);
    reshow(&s, LAMP("'envelope':{'attack':2,'decay':1}"));
    assert_near(light_after(&s, 1)->intensity, 2, 1e-9);
    close_stage(&s);
}

static size_t glowing_draws(const stage *s) {
    size_t count = 0;
    for (size_t i = 0; i < s->seen.count; i++) count += s->seen.draws[i].draw.surface.emission > 0;
    return count;
}

static void a_body_glows_until_a_mesh_replaces_it(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    show(&s, LAMP("'settings':{'hue':240,'saturation':1}"), "");
    assert_int_equal(s.seen.count, 2);
    assert_int_equal(glowing_draws(&s), 1);
    for (size_t i = 0; i < s.seen.count; i++) {
        const seen_draw *part = &s.seen.draws[i];
        assert_true(part->draw.no_cast_shadow);
        assert_near(ens_vec3_length(ens_vec3_sub(part->corner, (ens_vec3){1, 2, 3})), 0, 0.2);
        const ens_surface *surface = &part->draw.surface;
        assert_true(surface->emission == 0 || (surface->tint[0] == 0 && surface->tint[2] == 1));
    }

    reshow(&s, LAMP("'settings':{'on':false,'kind':'spot'},'brightnessCurve':[[0,0],[1,1]]"));
    ens_advance(s.scene, 0.5);
    assert_true(watch(&s.seen, NULL));
    assert_int_equal(s.seen.count, 2);
    assert_int_equal(glowing_draws(&s) + s.seen.environment.light_count, 0);

    reshow(&s, "{'id':'lamp','mesh':'wedge','features':{'lamp':{}}}");
    assert_int_equal(s.seen.count, 1);
    assert_int_equal(glowing_draws(&s), 0);
    assert_int_equal(s.seen.environment.light_count, 1);
    close_stage(&s);
}

static void a_body_is_outlined_and_hidden_with_its_piece(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_scene_preset}};
    show(&s, LAMP(""), "");
    ens_entity lamp = ens_find_entity(s.world, "lamp");
    ens_draw_ids ids = {0};
    assert_true(ens_feed_draw_ids(s.seen.feed, lamp, NULL, &ids));
    assert_true(ids.count > 0);
    assert_int_equal(ids.count, s.seen.count);
    assert_true(ens_feed_hide(s.seen.feed, lamp, true) && watch(&s.seen, NULL));
    assert_int_equal(s.seen.count, 0);
    assert_true(ens_feed_hide(s.seen.feed, lamp, false) && watch(&s.seen, NULL));
    assert_int_equal(s.seen.count, ids.count);
    ens_array_free(NULL, &ids);
    close_stage(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(missing_settings_take_their_defaults),
        test_in_folder(curves_repeat_with_the_period),
        test_in_folder(an_envelope_rises_holds_and_falls),
        test_in_folder(a_body_glows_until_a_mesh_replaces_it),
        test_in_folder(a_body_is_outlined_and_hidden_with_its_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
