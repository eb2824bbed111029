/* How other players and platforms move here, whatever the network does. */
#include "script.h"

#include "base/math.h"
#include "base/text.h"

static script ana;
static client *const me = &ana.client;

static int join_as_guest(void **state) {
    (void)state;
    script_open(&ana, (ens_allocator){0});
    assert_true(script_join(&ana));
    welcome(&ana, "@B", "{}");
    return 0;
}

static int leave(void **state) {
    (void)state;
    script_close(&ana);
    return 0;
}

/* `rest` is further components, or "". */
static void say_pose(const char *place, ens_vec3 at, double yaw, const char *rest) {
    say(&ana,
        "{'type':'changes','from':'@B','changes':{'@B':{'PlaceMembership':{'placeId':'%s'},"
        "'Transform':{'position':[%de-6,%de-6,%de-6],'rotation':[0,%de-9,0,%de-9],"
        "'scale':[1,1,1]}%s}}}",
        place, (int)lround(at.x * 1e6), (int)lround(at.y * 1e6), (int)lround(at.z * 1e6),
        (int)lround(sin(yaw / 2) * 1e9), (int)lround(cos(yaw / 2) * 1e9), rest);
}

static void say_pose_at(int tick, const char *place, ens_vec3 at, double yaw) {
    char clock[128];
    snprintf(clock, sizeof clock,
             ",'AnimationState':{'clip':'','time':%lde-6,'speed':1,'loop':false}",
             lround(tick * TICK * 1e6));
    say_pose(place, at, yaw, clock);
}

static ens_peer ben(void) {
    const ens_peer *peer = client_peer(me, "Ben");
    assert_non_null(peer);
    return *peer;
}

/* Ben walks along X at 4 m/s and turns at 2 radians a second. Each pose takes 50 ms, and up to
 * `jitter` more, and none overtakes another. */
static void watch_a_walk(double jitter, double most_unevenness, double most_lag) {
    test_random random = {7};
    int next = 0;
    double arrival = 0.05;
    for (int tick = 0; tick < 12 * 60; tick++) {
        for (; arrival <= tick * TICK + 1e-9; next += 3) {
            say_pose_at(next, "hall", (ens_vec3){4 * next * TICK, 0, 0}, 2 * next * TICK);
            arrival = fmax(arrival, (next + 3) * TICK + 0.05 + test_between(&random, 0, jitter));
        }
        if (tick % 60 == 0) say(&ana, "{'type':'pong'}");
        ens_peer before = ben();
        run(&ana, TICK);
        if (tick < 3 * 60) continue;
        assert_near(ben().position.x - before.position.x, 4 * TICK, most_unevenness * 4 * TICK);
        assert_near(remainder(ben().yaw - ben().position.x / 2, 2 * ENS_PI), 0, 1e-4);
        assert_near(tick * TICK - ben().position.x / 4, most_lag / 2, most_lag / 2);
    }
}

static void an_even_walk_is_seen_even_and_barely_late(void **state) {
    (void)state;
    watch_a_walk(0, 0.01, 0.17);
}

static void a_walk_is_seen_even_under_jitter(void **state) {
    (void)state;
    watch_a_walk(0.2, 0.12, 0.37);
}

static void after_a_stall_a_player_stops_and_catches_up_and_never_goes_back(void **state) {
    (void)state;
    int next = 0;
    for (int tick = 0; tick < 12 * 60; tick++) {
        bool is_stalled = tick >= 2 * 60 && tick < 5 * 60;
        for (; !is_stalled && next <= tick; next += 3) {
            say_pose_at(next, "hall", (ens_vec3){4 * next * TICK, 0, 0}, 0);
        }
        double before = ben().position.x;
        run(&ana, TICK);
        assert_true(ben().position.x >= before);
        assert_true(ben().position.x <= 4 * (next - 3) * TICK + 1e-5);
    }
    assert_near(ben().position.x, 4 * 12, 4 * 0.15);
}

static void a_client_that_tells_no_time_is_smoothed_too(void **state) {
    (void)state;
    for (int tick = 0; tick < 3 * 60; tick++) {
        if (tick % 6 == 0) say_pose("hall", (ens_vec3){4 * tick * TICK, 0, 0}, 0, "");
        double before = ben().position.x;
        run(&ana, TICK);
        if (tick > 2 * 60) assert_near(ben().position.x - before, 4 * TICK, 0.1 * 4 * TICK);
    }
}

static void nobody_slides_through_a_portal(void **state) {
    (void)state;
    static const struct {
        const char *place;
        double x;
    } stops[] = {{"hall", 0}, {"hall", 8}, {"yard", 8.5}};
    assert_string_equal(ben().place, "");
    for (int tick = 0; tick < 90; tick++) {
        ens_vec3 at = {stops[tick / 30].x, 0, 0};
        if (tick % 3 == 0) say_pose_at(tick, stops[tick / 30].place, at, 0);
        run(&ana, TICK);
        double x = ben().position.x;
        assert_true(ens_same(ben().place, "hall") ? x == 0 || x == 8 : x == 8.5);
    }
    assert_string_equal(ben().place, "yard");
}

/* ---- Platforms ---- */

/* Its top, by the route: 0.2 at first, and 1 m/s up or down. */
static double top_after(double seconds) {
    return 0.2 + 4 - fabs(fmod(seconds, 8) - 4);
}

static double lift_top(void) {
    return client_position_of(me, "lift").y + 0.1;
}

/* The host's lift is `ahead` of ours at first, and is heard of twice a second. */
static void ride(double ahead, int seconds) {
    client_put(me, (ens_vec3){9, lift_top() + 0.05, 9});
    run(&ana, 0.5);
    double time = 0;
    for (int tick = 0; tick < seconds * 60; tick++) {
        time = (double)(ens_sim_ticks(me->sim) + 1) * TICK + ahead + 8;
        if (tick % 30 == 0) {
            say(&ana, "{'type':'changes','changes':{'lift':{'PlatformRoute':{'time':%lde-6}}}}",
                lround(fmod(time, 8) * 1e6));
        }
        double before = ens_sim_player(me->sim).position.y;
        run(&ana, TICK);
        assert_string_equal(ens_sim_player(me->sim).support_id, "lift");
        assert_near(ens_sim_player(me->sim).position.y, before, 1.21 * TICK);
    }
    assert_near(lift_top(), top_after(time), 1e-3);
}

static void a_lift_that_is_far_behind_never_jerks_its_rider(void **state) {
    (void)state;
    ride(2, 12);
}

static void a_lift_that_is_ahead_is_corrected_the_short_way_round(void **state) {
    (void)state;
    ride(-0.9, 9);
}

static void an_empty_lift_that_is_far_off_jumps_to_its_place(void **state) {
    (void)state;
    say(&ana, "{'type':'changes','changes':{'lift':{'PlatformRoute':{'time':3}}}}");
    run(&ana, 2 * TICK);
    assert_near(lift_top(), top_after(3 + TICK), 1e-9);
}

static void a_rider_is_told_of_from_the_lift_also_in_a_jump(void **state) {
    (void)state;
    run(&ana, 1);
    assert_in_range(sent(&ana, "'Transform'"), 20, 22);
    assert_int_equal(sent(&ana, "'supportId':''"), sent(&ana, "'Transform'"));
    client_put(me, (ens_vec3){9.5, lift_top() + 0.05, 9});
    run(&ana, 0.5);
    forget_sent(&ana);
    me->input.jump = true;
    run(&ana, 0.5);
    assert_true(sent(&ana, "'grounded':false") >= 9);
    assert_int_equal(sent(&ana, "'supportId':'lift'"), 10);
    assert_int_equal(sent(&ana, "'position':[0.25,"), 10);
}

#define guest_test(test) cmocka_unit_test_setup_teardown(test, join_as_guest, leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        guest_test(an_even_walk_is_seen_even_and_barely_late),
        guest_test(a_walk_is_seen_even_under_jitter),
        guest_test(after_a_stall_a_player_stops_and_catches_up_and_never_goes_back),
        guest_test(a_client_that_tells_no_time_is_smoothed_too),
        guest_test(nobody_slides_through_a_portal),
        guest_test(a_lift_that_is_far_behind_never_jerks_its_rider),
        guest_test(a_lift_that_is_ahead_is_corrected_the_short_way_round),
        guest_test(an_empty_lift_that_is_far_off_jumps_to_its_place),
        guest_test(a_rider_is_told_of_from_the_lift_also_in_a_jump),
    };
    return cmocka_run_group_tests(tests, script_load_world, script_free_world);
}
