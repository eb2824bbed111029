/* typed.inc is what `ensemble schema --c` prints for the project in typed/. */
#include "cli/c_header.h"
#include "ensemble/vocab_combat.h"
#include "ensemble/vocab_interactive.h"
#include "ensemble/vocab_scene.h"
#include "support/levels.h"
#include "support/support.h"

#include <errno.h>

#include "typed.inc"

static ens_level *level;
static ens_scene *scene;

static int build_level(void **state) {
    (void)state;
    ens_report report = {0};
    ens_preset presets[] = {{.name = "scene", .add = ens_add_scene_vocab},
                            {.name = "interactive", .add = ens_add_interactive_vocab},
                            {.name = "combat", .add = ens_add_combat_vocab}};
    level = ens_load(&(ens_load_desc){.path = TEST_SOURCE "/tests/cli/typed/level.json",
                                      .presets = presets,
                                      .preset_count = 3},
                     &report);
    scene = ens_build(level, NULL, &report);
    assert_codes(&report, "");
    return 0;
}

static int free_level(void **state) {
    (void)state;
    ens_dispose(scene);
    ens_unload(level);
    return 0;
}

static const ens_json *settings_of(const char *piece, const char *feature) {
    const ens_json *settings =
        ens_json_get(ens_describe(scene, ens_find_piece(scene, piece)).features, feature);
    assert_non_null(settings);
    return settings;
}

static bool is_at(ens_vec3 vector, double x, double y, double z) {
    return fabs(vector.x - x) + fabs(vector.y - y) + fabs(vector.z - z) < 1e-4;
}

static void written_values_are_read(void **state) {
    (void)state;
    feature_sprinkler full = feature_sprinkler_read(settings_of("full", "sprinkler"));
    assert_string_equal(full.tap, "bare");
    assert_string_equal(full.label, "lawn");
    assert_true(full.litres == 2.5 && full.reach == 12 && !full.is_on);
    assert_true(full.has_nozzles && full.nozzles == -9007199254740991 && full.seed == INT64_MIN);
    assert_true(full.pattern == FEATURE_SPRINKLER_PATTERN_JET);
    assert_true(full.has_season && full.season == FEATURE_SPRINKLER_SEASON_WET);
    assert_true(is_at(full.aim, 1, 2, 3) && is_at(full.tint, 0, 0.21586, 1));
    assert_false(full.has_limit);
    assert_true(full.has_timer && full.timer.from == 7 && full.timer.days.count == 0);
    assert_false(full.timer.pause.has_seconds);
    assert_string_equal(full.timer.pause.why, "wind");
    assert_true(feature_weight_read(settings_of("full", "weight")).value == 80);

    assert_true(ens_curve_at(full.flow, 0.5, 0) == 0.25);
    assert_true(ens_as_number(full.either, 0) == 3 && ens_get_number(full.table, "a", 0) == 4);
}

static void arrays_are_lists_and_tuples(void **state) {
    (void)state;
    feature_sprinkler full = feature_sprinkler_read(settings_of("full", "sprinkler"));
    assert_true(full.lights.count == 3 && full.stops.count == 2);
    assert_true(is_at(feature_sprinkler_lights_at(full.lights, 0), 0, 0.21586, 1));
    assert_true(is_at(feature_sprinkler_lights_at(full.lights, 1), 0.40198, 0.31855, 1));
    assert_true(is_at(feature_sprinkler_lights_at(full.lights, 2), 0.00304, 0.00304, 0.00304));
    assert_true(is_at(feature_sprinkler_stops_at(full.stops, 1), 4, 5, 6));
    assert_true(is_at(feature_sprinkler_stops_at(full.stops, 2), 0, 0, 0));
    assert_true(full.size.width == 8 && full.size.depth == 9 && full.pair.item1);
    assert_string_equal(full.pair.name, "valve");
}

static void defaults_hold_at_every_depth(void **state) {
    (void)state;
    const ens_json *both[] = {settings_of("bare", "sprinkler"), NULL};
    for (size_t i = 0; i < 2; i++) {
        feature_sprinkler bare = feature_sprinkler_read(both[i]);
        assert_string_equal(bare.tap, both[i] ? "full" : "");
        assert_true(bare.reach == 6 && bare.is_on && bare.seed == INT64_MAX);
        assert_true(bare.pattern == FEATURE_SPRINKLER_PATTERN_FULL_CIRCLE);
        assert_true(is_at(bare.aim, 0, 1, -0.5) && is_at(bare.tint, 1, 0, 0));
        assert_true(bare.has_limit && bare.limit == 9);
        assert_false(bare.has_nozzles || bare.has_season || bare.has_timer || bare.has_size);
        assert_false(bare.label || bare.flow || bare.lights.count);

        feature_sprinkler_timer timer = bare.timer;
        assert_true(timer.from == 5 && timer.pause.has_seconds && timer.pause.seconds == 2);
        assert_string_equal(timer.pause.why, "rain");
        assert_true(timer.days.count == 2 && timer.bursts.count == 2);
        assert_true(feature_sprinkler_timer_days_at(timer.days, 0) ==
                    FEATURE_SPRINKLER_TIMER_DAYS_ITEM_TUE);
        feature_sprinkler_timer_bursts_item first =
            feature_sprinkler_timer_bursts_at(timer.bursts, 0);
        feature_sprinkler_timer_bursts_item second =
            feature_sprinkler_timer_bursts_at(timer.bursts, 1);
        assert_int_equal(feature_sprinkler_timer_bursts_item_at_at(first.at, 1), 2);
        assert_int_equal(feature_sprinkler_timer_bursts_item_at_at(second.at, 0), 7);
    }
}

static void presets_are_typed_too(void **state) {
    (void)state;
    feature_lamp spot = feature_lamp_read(settings_of("full", "lamp"));
    assert_true(spot.settings.kind == FEATURE_LAMP_SETTINGS_KIND_SPOT && spot.settings.range == 15);
    feature_lamp point = feature_lamp_read(settings_of("bare", "lamp"));
    assert_true(point.settings.kind == FEATURE_LAMP_SETTINGS_KIND_POINT && !point.has_envelope);
}

static void references_may_recur(void **state) {
    (void)state;
    feature_tree oak = feature_tree_read(settings_of("full", "tree"));
    assert_string_equal(oak.name, "oak");
    assert_string_equal(feature_tree_children_at(oak.children, 0).name, "twig");
    feature_tree bough = feature_tree_children_at(oak.children, 1);
    assert_string_equal(feature_tree_children_at(bough.children, 0).name, "tip");
    assert_string_equal(feature_tree_read(oak.graft).name, "apple");
    assert_null(bough.graft);
    feature_tree_leaf leaves[] = {oak.first, oak.last};
    assert_true(oak.has_first && !oak.has_last && leaves[0].buds.count == 1);
    assert_int_equal(feature_tree_forks_at(oak.forks, 1).count, 2);
}

static void any_text_stays_text(void **state) {
    (void)state;
    feature_3d odd = feature_3d_read(settings_of("full", "3d */ ?\?/"));
    double values[] = {odd.max_speed_2,  odd.max_speed_3, odd.max_speed, odd.has_max_speed,
                       (double)odd.int_, odd.errno_,      odd.json_2,    odd.n2nd,
                       odd.grose,        odd.u9ad8_u3055, odd.unnamed,   odd.unnamed_2};
    for (int i = 0; i < 12; i++) assert_true(values[i] == i + 1);
    assert_true(odd.read == FEATURE_3D_READ_2_A);

    feature_3d absent = feature_3d_read(NULL);
    assert_string_equal(absent.class_, "\"?\?/\" \\ */\n\t%s é1 \xC0\x80");
    assert_true(absent.null == 1e20 && absent.read == FEATURE_3D_READ_2_UNNAMED_3);
    assert_true(feature_3d_read(settings_of("bare", "3d */ ?\?/")).read == absent.read);
}

static bool write_header(ens_allocator alloc, void *user) {
    (void)user;
    ens_load_desc desc = {.project = "small.json", .env.alloc = alloc};
    ens_buffer text = {.alloc = alloc};
    ens_report report = {0};
    bool is_done = c_write_header(&desc, &text, &report);
    assert_codes(&report, is_done ? "" : "out-of-memory");
    if (is_done) assert_contains(text.bytes, "{FEATURE_HEDGE_CUTS_ITEM_LOW}");
    if (!is_done) assert_int_equal(text.size, 0);
    ens_buffer_free(&text);
    ens_report_free(&report);
    return is_done;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    test_write_json("small.json", "{'features': {'hedge': {'required': ['cuts'], 'properties': {"
                                  "'cuts': {'items': {'enum': ['low']}, 'default': ['low']},"
                                  "'aim': {'x-widget': 'vec3'}, 'next': {'$ref': '#'}}}}}");
    test_fail_each_allocation(write_header, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(written_values_are_read),
        cmocka_unit_test(arrays_are_lists_and_tuples),
        cmocka_unit_test(defaults_hold_at_every_depth),
        cmocka_unit_test(presets_are_typed_too),
        cmocka_unit_test(references_may_recur),
        cmocka_unit_test(any_text_stays_text),
        test_in_folder(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, build_level, free_level);
}
