#include "world/stage.h"

#include "ensemble/preset_interactive.h"

static ens_vec3 corner_after(stage *s, double seconds, const char *id, size_t part) {
    ens_advance(s->scene, seconds);
    assert_true(watch(&s->seen, NULL));
    assert_like_a_baseline(s);
    const seen_draw *draw = draw_of(s, id, part);
    assert_non_null(draw);
    return draw->corner;
}

static void assert_sails(stage *s, double seconds, const char *id, double degrees) {
    double angle = degrees * ENS_PI / 180;
    assert_at(corner_after(s, seconds, id, 1), cos(angle), 5 + sin(angle), 0);
}

static void a_clip_follows_the_clock(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_interactive_preset}};
#define MILL(id, settings) "{'id':'" id "','mesh':'mill','features':{'animation':{" settings "}}},"
    show(&s,
         MILL("first", "") MILL("once", "'clip':'turn','loop':false") MILL("slow", "'speed':0.5")
             MILL("back", "'speed':-1")
                 MILL("still", "'autoplay':false") "{'id':'x','mesh':'mill'}",
         "");
    assert_sails(&s, 0.5, "first", 22.5);
    assert_sails(&s, 0, "back", 67.5);
    assert_sails(&s, 2.5, "first", 45);
    assert_sails(&s, 0, "once", 90);
    assert_sails(&s, 0, "slow", 67.5);
    assert_sails(&s, 0, "still", 0);
    assert_sails(&s, 0, "x", 0);

    /* Those that stand still cost nothing. */
    corner_after(&s, 1, "x", 0);
    assert_int_equal(s.seen.last.envelope.draw_count, 3 * 3);
    reshow(&s, "{'id':'once','mesh':'mill'}");
    assert_sails(&s, 0, "once", 0);
    close_stage(&s);
}

static void a_morph_travels_as_a_pose(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_interactive_preset}};
    show(&s, "{'id':'a','mesh':'blob','features':{'animation':{}}}", "");
    assert_at(corner_after(&s, 0.25, "a", 0), 1.25, 0, 0);
    close_stage(&s);
}

static void an_unknown_clip_warns(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_interactive_preset}};
    show(&s,
         MILL("a", "'clip':'trun'") "{'id':'b','mesh':'wedge','features':{'animation':{}}},"
                                    "{'id':'c','features':{'animation':{}}}",
         "unknown-clip unknown-clip unknown-clip");
    assert_int_equal(s.report.errors, 0);
    assert_string_equal(s.report.problems[0].path, "/pieces/0/features/animation/clip");
    assert_contains(s.report.problems[0].message, "\"turn\"");
    assert_sails(&s, 1, "a", 0);
    close_stage(&s);
}

static void spin_adds_to_the_authored_pose(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_interactive_preset}};
#define SPIN ",'features':{'spin':{'axis':'z','degreesPerSecond':90}}"
#define PAIR(x, spin)                                                                              \
    "{'id':'a','mesh':'wedge','at':[" x ",0,0],'rot':[0,90,0]" spin "},"                           \
    "{'id':'b','mesh':'wedge','parent':'a','at':[2,0,0]}"
    show(&s, PAIR("10", SPIN), "");
    assert_at(corner_after(&s, 0, "b", 0), 10, 0, -3);
    assert_at(corner_after(&s, 1, "b", 0), 10, 3, 0);
    reshow(&s, PAIR("20", SPIN));
    assert_at(corner_after(&s, 0, "b", 0), 20, 3, 0);
    assert_at(corner_after(&s, 1, "b", 0), 20, 0, 3);
    reshow(&s, PAIR("30", ""));
    assert_at(corner_after(&s, 0, "b", 0), 30, 0, -3);
    close_stage(&s);
}

static void an_axis_may_be_a_direction(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_interactive_preset}};
    show(&s,
         "{'id':'a','mesh':'wedge','features':{'spin':{'axis':[2,2,2],'degreesPerSecond':60}}},"
         "{'id':'b','mesh':'wedge','features':{'spin':{'axis':[0,0,0]}}}",
         "");
    assert_at(corner_after(&s, 2, "a", 0), 0, 1, 0);
    assert_at(corner_after(&s, 0, "b", 0), 0, 0, -1);
    close_stage(&s);
}

static void a_subsystem_spins_alone(void **state) {
    (void)state;
    stage s = {.presets = {ens_add_interactive_preset}};
    show(&s, "{'id':'a','mesh':'mill','subsystems':[{'match':'^Sails','label':'s'" SPIN "}]}", "");
    assert_sails(&s, 1.5, "a", 135);
    assert_at(corner_after(&s, 0, "a", 0), 1, 0, 0);
    reshow(&s, "{'id':'a','mesh':'mill'}");
    assert_sails(&s, 0, "a", 0);
    close_stage(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_clip_follows_the_clock),   test_in_folder(a_morph_travels_as_a_pose),
        test_in_folder(an_unknown_clip_warns),      test_in_folder(spin_adds_to_the_authored_pose),
        test_in_folder(an_axis_may_be_a_direction), test_in_folder(a_subsystem_spins_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
