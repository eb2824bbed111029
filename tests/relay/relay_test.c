/* The public calls. tests/e2e/relay.test.mjs plays through them. */
#include "rig.h"

#include "base/text.h"
#include "relay/listener.h"

static void a_relay_opens_serves_and_stops(void **state) {
    (void)state;
    ens_report report = {0};
    ens_live *live = rig_world();
    ens_relay_desc desc = {.store = "file:new/rooms"};
    ens_relay *relay = ens_relay_open(live, &desc, &report);
    assert_codes(&report, "");
    assert_true(ens_starts_with(ens_relay_address(relay), "127.0.0.1:"));
    free(test_read("file:new/rooms/rooms.sqlite", NULL));
    assert_null(ens_relay_open(live, &desc, &report));
    assert_codes(&report, "store-in-use");
    ens_report_free(&report);

    assert_true(ens_relay_serve(relay, &report));
    ens_relay_stop(relay);
    assert_false(ens_relay_serve(relay, &report));
    ens_relay_close(relay);
    ens_live_close(live);
}

static void a_wrong_desc_is_refused(void **state) {
    (void)state;
    const ens_relay_desc descs[] = {
        {0},
        {"rooms", .token = ""},
        {"rooms", .max_players = 257},
        {"rooms", .handoff_seconds = -1},
        {"rooms", .origins = {(const char *[]){"example.org"}, 1}},
        {"rooms", .origins = {(const char *[]){NULL}, 1}},
    };
    ens_live *live = rig_world();
    for (size_t i = 0; i < ENS_COUNT(descs); i++) {
        ens_report report = {0};
        assert_null(ens_relay_open(live, &descs[i], &report));
        assert_codes(&report, "invalid-value");
        ens_report_free(&report);
    }
    ens_live_close(live);
    assert_null(ens_relay_open(NULL, &(ens_relay_desc){.store = "rooms"}, NULL));
    assert_false(ens_relay_serve(NULL, NULL));
    ens_relay_stop(NULL);
    ens_relay_close(NULL);
}

static bool open_and_close(ens_allocator alloc, void *live) {
    ens_relay_desc desc = {"rooms", .origins = {(const char *[]){"*"}, 1}, .alloc = alloc};
    ens_relay *relay = ens_relay_open(live, &desc, NULL);
    bool is_open = relay != NULL;
    ens_relay_close(relay);
    return is_open;
}

static void opening_survives_any_failed_allocation(void **state) {
    (void)state;
    ens_live *live = rig_world();
    test_fail_each_allocation(open_and_close, live);
    ens_live_close(live);
}

static void origins_match_whole(void **state) {
    (void)state;
    static const char *const good[] = {"https://game.example", "https://GAME.example",
                                       "http://localhost", "https://127.0.0.1:8443",
                                       "http://[::1]:1"};
    static const char *const bad[] = {"null",
                                      "http://game.example",
                                      "https://game.example:444",
                                      "https://game.example.net",
                                      "https://my.game.example",
                                      "http://localhost.example",
                                      "http://localhost:80@example.net",
                                      "http://127.0.0.10",
                                      "ftp://localhost"};
    ens_string_list one = {good, 1}, any = {(const char *[]){"*"}, 1};
    for (size_t i = 0; i < ENS_COUNT(good); i++) assert_true(ens_is_origin_allowed(good[i], one));
    for (size_t i = 0; i < ENS_COUNT(bad); i++) {
        assert_false(ens_is_origin_allowed(bad[i], one));
        assert_true(ens_is_origin_allowed(bad[i], any));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_relay_opens_serves_and_stops),
        test_in_folder(a_wrong_desc_is_refused),
        test_in_folder(opening_survives_any_failed_allocation),
        cmocka_unit_test(origins_match_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
