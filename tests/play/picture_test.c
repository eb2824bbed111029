/* What a play gives its renderer. */
#include "play/couch.h"

#include "render/renderer.h"
#include "render/stage.h"

static void *get_proc(void *user, const char *name) {
    (void)user;
    return stage_function(name);
}

/* The highest of all that is drawn. */
static double top_of(const couch *at) {
    double top = -INFINITY;
    const ens_renderer *renderer = at->play->renderer;
    for (size_t i = 0; i < renderer->draws.count; i++) {
        top = fmax(top, renderer->draws.items[i].bounds.max.y);
    }
    return top;
}

/* Nothing is rendered on a screen with no size, which spares compiling shaders. */
static void feed(couch *at, double seconds) {
    couch_frame(at, seconds);
    assert_true(ens_walk_feed(couch_walk(at), at->play->renderer, NULL));
}

static void a_lift_keeps_pace_with_its_rider_and_a_body_comes_and_goes(void **state) {
    (void)state;
    size_t objects = stage_object_count();
    couch at;
    couch_make(&at, "");
    test_write_json("level.json",
                    "{'name':'level'," DESK_KIT
                    ",'pieces':[{'id':'lift','mesh':'crate','at':[0,-1,0],"
                    "'features':{'platform':{'route':'up','speed':3,'mode':'one-way'}}}],"
                    "'paths':[{'id':'up','points':[[0,-1,0],[0,2,0]]}],"
                    "'points':[{'id':'start','kind':'spawn','at':[0,0,0]}]}");
    at.services.get_proc = get_proc;
    at.screen.width = at.screen.height = 0;
    assert_true(couch_start(&at));
    for (int i = 0; i < 10; i++) feed(&at, 1.0 / 60);
    test_random random = {3};
    for (int i = 0; i < 30; i++) {
        double before = top_of(&at), seconds = test_between(&random, 0.002, 0.03);
        feed(&at, seconds);
        assert_near(top_of(&at) - before, 3 * seconds, 1e-4);
    }
    for (int i = 0; i < 12; i++) feed(&at, 0.21);
    assert_near(top_of(&at), 3, 1e-6);
    assert_false(couch_walk(&at)->differs);

    couch_tap(&at, 'v');
    for (int i = 0; i < 2; i++) feed(&at, 0.2);
    assert_int_equal(at.play->renderer->draws.count, 1 + ENS_FIGURE_PARTS);
    assert_near(top_of(&at), 3 + 1.8, 0.05);
    couch_tap(&at, 'v');
    feed(&at, 0.01);
    assert_int_equal(at.play->renderer->draws.count, 1);

    /* A world has a budget, which takes another renderer. */
    test_write_json("level.json", "{'format':3,'id':'w','revision':0,'start':'level','places':["
                                  "{'id':'level','spawn':[0,0,0],'objects':[]}]}");
    assert_true(at.play->renderer->max_geometry_bytes > ENS_LARGE_GEOMETRY_BYTES);
    couch_reload(&at);
    assert_int_equal(at.play->renderer->max_geometry_bytes, 32 << 20);
    assert_int_equal(at.play->renderer->draws.count, 0);
    couch_close(&at);
    assert_int_equal(stage_object_count(), objects);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_lift_keeps_pace_with_its_rider_and_a_body_comes_and_goes),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
