/* What a walk shows and says of its room. */
#include "script.h"

#include "play/visit.h"
#include "play/walk.h"

#include <sys/stat.h>

typedef struct window {
    script relay;
    ens_visit visit;
    ens_walk *walk;
    double now;
} window;

static void show_for(window *w, double seconds, double frame) {
    for (int i = 0; i < seconds / frame; i++) ens_walk_advance(w->walk, w->now += frame);
}

static void show(window *w) {
    show_for(w, 2 * TICK, TICK);
}

static void open_window(window *w, const char *name) {
    *w = (window){.relay.on_open = ENS_TRANSPORT_OPENED, .now = 500};
    w->visit.desc = (ens_room_desc){"script", name, .transport = script_transport(&w->relay)};
    ens_walk_desc desc = {
        .doc = script_world(), .state_folder = "state", .company = ens_visit_company(&w->visit)};
    w->walk = ens_walk_make(&desc, NULL);
    assert_non_null(w->walk);
    show(w);
}

static void close_window(window *w) {
    ens_walk_free(w->walk);
    script_close(&w->relay);
}

static const char *status(window *w) {
    return w->walk->company.status(&w->visit);
}

static const char *notice(const window *w) {
    return ens_buffer_text(&w->walk->notices[0].text);
}

static void it_says_how_things_stand(void **state) {
    (void)state;
    window w;
    open_window(&w, "Ana");
    assert_string_equal(status(&w), "Joining script");
    say_welcome(&w.relay, "@B", "{}");
    show(&w);
    assert_string_equal(status(&w), "script · 2 players");
    say(&w.relay, "{'type':'joined','playerId':'@C','name':'%%s%%n','changes':{}}");
    show(&w);
    assert_string_equal(notice(&w), "%s%n joined");
    say(&w.relay, "{'type':'left','playerId':'@B','name':'Ben'}");
    show(&w);
    assert_string_equal(notice(&w), "Ben left");
    say(&w.relay, "{'type':'host','playerId':'@A','epoch':'2'}");
    show(&w);
    assert_string_equal(notice(&w), "You are now the host");
    assert_string_equal(status(&w), "script · 2 players · host");
    assert_true(ens_quick_save(w.walk));
    assert_false(ens_quick_load(w.walk));

    w.relay.news = ENS_TRANSPORT_CLOSED;
    show(&w);
    assert_string_equal(status(&w), "Rejoining script · the script says so");
    show_for(&w, 0.5, TICK);
    say(&w.relay, "{'type':'refused','code':'bad-token','message':'no','closes':true}");
    show(&w);
    assert_string_equal(status(&w), "");
    assert_contains(w.walk->problem, "token is wrong or missing");
    ens_report report = {0};
    ens_visit_report(&w.visit, &report);
    assert_codes(&report, "bad-token");
    ens_report_free(&report);
    close_window(&w);
}

static void say_pose(window *w, const char *place, int centimetres, int milliseconds) {
    say(&w->relay,
        "{'type':'changes','changes':{'@B':{'PlaceMembership':{'placeId':'%s'},"
        "'Transform':{'position':[%de-2,0,0],'rotation':[0,0,0,1],'scale':[1,1,1]},"
        "'AnimationState':{'clip':'','time':%de-3,'speed':1,'loop':false}}}}",
        place, centimetres, milliseconds);
}

static void only_those_in_the_place_are_drawn_and_evenly_at_any_frame_rate(void **state) {
    (void)state;
    window w;
    open_window(&w, "Ana");
    say_welcome(&w.relay, "@B", "{}");
    show(&w);
    assert_int_equal(w.walk->figures.count, 0);
    double before = 0;
    for (int frame = 0; frame < 3 * 200; frame++) {
        if (frame % 10 == 0) say_pose(&w, "hall", 2 * frame, 5 * frame);
        show_for(&w, 0.005, 0.005);
        if (frame < 10) continue;
        assert_int_equal(w.walk->figures.count, 1);
        assert_string_equal(w.walk->figures.items[0].name, "Ben");
        if (frame > 400) assert_near(w.walk->figures.items[0].feet.x - before, 0.02, 0.001);
        before = w.walk->figures.items[0].feet.x;
    }
    say_pose(&w, "yard", 0, 3000);
    show_for(&w, 0.3, TICK);
    assert_int_equal(w.walk->figures.count, 0);
    close_window(&w);
}

static void a_player_comes_back_as_the_same_one_but_not_twice_at_once(void **state) {
    (void)state;
    window first, second;
    open_window(&first, "Ana");
    assert_int_equal(sent(&first.relay, "'secret'"), 0);
    say_welcome(&first.relay, "@A", "{}");
    show(&first);
    struct stat file;
    assert_int_equal(fstat(first.visit.identity.file, &file), 0);
    assert_int_equal(file.st_mode & 077, 0);

    open_window(&second, "Ana");
    assert_int_equal(sent(&second.relay, "'secret'"), 0);
    close_window(&second);
    close_window(&first);

    open_window(&second, "Ben");
    open_window(&first, "Ana");
    assert_int_equal(sent(&second.relay, "'secret'"), 0);
    assert_int_equal(sent(&first.relay, "'secret':'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'"), 1);
    close_window(&second);
    close_window(&first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(it_says_how_things_stand),
        test_in_folder(only_those_in_the_place_are_drawn_and_evenly_at_any_frame_rate),
        test_in_folder(a_player_comes_back_as_the_same_one_but_not_twice_at_once),
    };
    return cmocka_run_group_tests(tests, script_load_world, script_free_world);
}
