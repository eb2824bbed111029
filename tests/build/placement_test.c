#include "support/levels.h"

#include "base/math.h"
#include "format/shapes.h"
#include "json/document.h"

#define SQUARE "[[10, 10], [-10, 10], [-10, -10], [10, -10]]"
#define PLATEAU(y)                                                                                 \
    "'footprint': " SQUARE ", 'shape': [[0, " y "], [1, " y                                        \
    "]], 'falloff': [[0, 1], [0.8, 1], [1, 0]], 'amplitude': 100"

static bool slope(void *user, double x, double z, double *y) {
    (void)user;
    (void)z;
    *y = x / 2;
    return true;
}

static bool sea_bed(void *user, double x, double z, double *y) {
    (void)user;
    (void)x;
    (void)z;
    *y = -500;
    return true;
}

/* A ball of water, 1,000 m in radius, whose top is at y = 0. */
static bool round_ocean(void *user, double x, double z, double *y) {
    (void)user;
    double left = 1000 * 1000 - x * x - z * z;
    if (left >= 0) *y = sqrt(left) - 1000;
    return left >= 0;
}

static void a_level_rides_a_spherical_ocean(void **state) {
    (void)state;
    test_write_level(
        "'placement': {'mode': 'surface', 'offset': 2}, 'pieces': [{'id': 'a', 'mesh': 'crate'}]");
    ens_level *level = test_load(NULL, NULL);
    ens_samplers planet = {.ground = sea_bed, .water = round_ocean}, ocean = {.water = round_ocean};
    const struct {
        const ens_samplers *samplers;
        double x, z, y;
        ens_placement_mode mode;
        bool degraded;
    } cases[] = {{&planet, 0, 0, 2, ENS_PLACE_SURFACE, false},
                 {&planet, 360, 480, -198, ENS_PLACE_SURFACE, false},
                 {&planet, 0, 960, -498, ENS_PLACE_SURFACE, false},
                 {&planet, 2000, 0, -498, ENS_PLACE_GROUND, true},
                 {&ocean, 0, -800, -398, ENS_PLACE_SURFACE, false},
                 {&ocean, 2000, 0, 79, ENS_PLACE_FREE, true},
                 {NULL, 0, 0, 77, ENS_PLACE_FREE, false}};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        ens_insertion insertion = {.at = {cases[i].x, 77, cases[i].z}};
        ens_placement placement = ens_place(level, &insertion, cases[i].samplers);
        assert_near(placement.y, cases[i].y, 1e-9);
        assert_int_equal(placement.mode, cases[i].mode);
        assert_true(placement.degraded == cases[i].degraded &&
                    placement.degraded == (placement.note[0] != '\0'));
    }
    ens_unload(level);
}

typedef struct ground_log {
    const ens_provinces *provinces;
    int carved, heard;
} ground_log;

static void carve(void *log, ens_node root, const ens_provinces *provinces) {
    (void)root;
    ((ground_log *)log)->provinces = provinces;
    ((ground_log *)log)->carved++;
}

static void hear_of_ground(ens_context *context, void *handle) {
    (void)handle;
    ground_log *log = context->user;
    assert_int_equal(++log->heard, log->carved);
}

static double own_hill(const ens_json *settings, ens_vec3 origin, double x, double z, void *user) {
    (void)settings;
    (void)x;
    (void)user;
    return origin.y + z;
}

typedef struct landed {
    ens_registry *registry;
    ens_level *level;
    ens_scene *scene;
    ground_log log;
} landed;

static void land(landed *l, ens_insertion insertion, ens_samplers samplers) {
    *l = (landed){.registry = ens_registry_make(NULL)};
    const ens_feature_desc features[] = {
        {.name = "province",
         .schema =
             "{\"x-province\": true, \"properties\": {\"footprint\": {\"x-widget\": \"footprint\"},"
             "\"shape\": {\"x-widget\": \"curve\"}, \"falloff\": {\"x-widget\": \"curve\"}, "
             "\"amplitude\": {}}}"},
        {.name = "hill", .schema = "{\"x-world-wide\": true}", .height.at = own_hill},
        {.name = "ear", .behaviour = {.ground = hear_of_ground, .user = &l->log}}};
    for (size_t i = 0; i < ENS_COUNT(features); i++)
        assert_true(ens_register_feature(l->registry, &features[i], NULL));
    ens_report report = {0};
    l->level = test_load(l->registry, &report);
    ens_build_desc desc = {
        .insertion = insertion, .host = {.carve = carve, .user = &l->log}, .samplers = samplers};
    l->scene = ens_build(l->level, &desc, &report);
    assert_codes(&report, "");
}

static void leave(landed *l) {
    ens_dispose(l->scene);
    assert_null(l->log.provinces);
    ens_unload(l->level);
    ens_registry_free(l->registry);
}

static double height_of(landed *l, const char *id) {
    ens_piece_info piece = ens_describe(l->scene, ens_find_piece(l->scene, id));
    assert_non_null(piece.id);
    return piece.matrix.m[13];
}

static void pieces_in_a_province_stand_on_the_carved_ground(void **state) {
    (void)state;
    test_write_json(
        "village.json",
        "{'name': 'v', 'libraries': [{'name': 'kit', 'url': 'kit'}], 'pieces': ["
        "{'id': 'p', 'at': [4, 0, 0], 'features': {'province': {" PLATEAU(
            "0.55") "}}},"
                    "{'id': 'hut', 'mesh': 'crate', 'at': [10, 1, 0]}, {'id': 'flag', 'mesh': "
                    "'crate', 'parent': 'hut', 'at': [0, 2, 0]},"
                    "{'id': 'rim', 'mesh': 'crate', 'at': [13, 0, 0]}, {'id': 'far', 'mesh': "
                    "'crate', 'at': [40, 0, 0]},"
                    "{'id': 'tree', 'mesh': 'crate', 'at': [40, 0, 0], 'grounded': true},"
                    "{'id': 'kite', 'mesh': 'crate', 'at': [4, 0, 0], 'grounded': false}]}");
    test_write_level("'placement': {'mode': 'ground', 'offset': 3}, 'pieces': [{'id': 'v', "
                     "'ensemble': 'village'},"
                     "{'id': 'guest', 'mesh': 'crate', 'features': {'ear': {}}}]");
    landed l;
    land(&l, (ens_insertion){.at = {100, 999, 0}}, (ens_samplers){.ground = slope});
    /* However often it is built, reloaded or landed again, no offset is added twice. */
    for (int round = 0; round < 3; round++) {
        double base = round == 2 ? 100 : 50, plateau = base + 2 + 5;
        assert_near(ens_scene_placement(l.scene).y, base + 3, 1e-9);
        assert_near(height_of(&l, "v/hut"), plateau + 1, 1e-9);
        assert_near(height_of(&l, "v/flag"), plateau + 3, 1e-9);
        assert_near(height_of(&l, "v/rim"), (plateau + base + 6.5) / 2, 1e-9);
        assert_near(height_of(&l, "v/tree"), base + 20, 1e-9);
        const char *with_the_root[] = {"v/far", "v/kite", "guest"};
        for (size_t i = 0; i < ENS_COUNT(with_the_root); i++)
            assert_near(height_of(&l, with_the_root[i]), base + 3, 1e-9);
        assert_near(ens_carve(l.log.provinces, 2 * base + 8, 0, 0), plateau, 1e-9);
        assert_int_equal(l.log.heard, round + 1);
        ens_changes changes;
        if (round == 0)
            assert_true(ens_reload(l.scene, &changes, NULL) && changes.moved.count == 0);
        if (round == 1) assert_true(ens_relocate(l.scene, &(ens_insertion){.at.x = 200}, NULL));
    }
    leave(&l);
}

static void a_level_with_its_own_ground_stands_on_that(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'land', 'at': [0, 5, 0], 'features': {'hill': {}}},"
                     "{'id': 'p', 'at': [0, 0, 2], 'features': {'province': {" PLATEAU(
                         "0.5") "}}},"
                                "{'id': 'hut', 'mesh': 'crate', 'at': [0, 0, 6]}]");
    landed l;
    land(&l, (ens_insertion){0}, (ens_samplers){0});
    assert_near(height_of(&l, "land"), 5, 0);
    assert_near(height_of(&l, "hut"), 7, 1e-9);
    ens_samplers own = ens_scene_samplers(l.scene);
    double y = 0;
    assert_true(own.ground(own.user, 3, 8, &y) && y == 7);
    assert_true(own.ground(own.user, 3, 80, &y) && y == 85);
    assert_false(own.water(own.user, 0, 0, &y));
    leave(&l);
}

static void provinces_blend_convexly_in_any_order(void **state) {
    (void)state;
    enum { COUNT = 6, SAMPLES = 300 };
    test_random random = {5};
    char pieces[COUNT][300];
    double targets[COUNT], first[SAMPLES];
    for (int i = 0; i < COUNT; i++) {
        int x = (int)test_below(&random, 12), z = (int)test_below(&random, 12),
            top = 10 + (int)test_below(&random, 80);
        targets[i] = x / 2.0 + top - 50;
        snprintf(pieces[i], sizeof pieces[i],
                 "{'id': 'p%d', 'at': [%d, 0, %d], 'rot': [0, %d, 0], 'features': {'province': "
                 "{" PLATEAU("0.%d") "}}},",
                 i, x, z, 17 * i, top, top);
    }
    for (size_t order = 0; order < 8; order++) {
        size_t start = order, step = order % 2 ? 1 : COUNT - 1, changed = 0;
        ens_buffer text = {0};
        for (size_t i = 0; i < COUNT; i++)
            ens_buffer_add_string(&text, pieces[(start + i * step) % COUNT]);
        test_write_level("'pieces': [%s]", text.bytes);
        ens_buffer_free(&text);
        landed l;
        land(&l, (ens_insertion){0}, (ens_samplers){.ground = slope});
        test_random places = {9};
        for (size_t i = 0; i < SAMPLES; i++) {
            double x = test_between(&places, -16, 28), z = test_between(&places, -16, 28);
            double carved = ens_carve(l.log.provinces, x, z, x / 2), low = x / 2, high = x / 2;
            for (size_t j = 0; j < COUNT; j++) {
                low = fmin(low, targets[j]);
                high = fmax(high, targets[j]);
            }
            assert_true(carved >= low - 1e-9 && carved <= high + 1e-9);
            if (order == 0) first[i] = carved;
            assert_near(carved, first[i], 0);
            changed += carved != x / 2;
        }
        assert_in_range(changed, SAMPLES / 5, SAMPLES - 1);
        leave(&l);
    }
}

static ens_json_doc *shape_of(const char *text) {
    ens_json_doc *doc = ens_json_parse(NULL, "", text, strlen(text), NULL);
    assert_non_null(doc);
    return doc;
}

static void a_footprints_extent_is_a_true_ray(void **state) {
    (void)state;
    ens_json_doc *square = shape_of(SQUARE),
                 *arrow = shape_of("[[4, 0], [-4, 4], [-1, 0], [-4, -4], [4, 0]]");
    assert_near(ens_footprint_reach(&square->root, 5, 2), 0.5, 1e-12);
    assert_near(ens_footprint_reach(&square->root, -10, 10), 1, 1e-12);
    assert_near(ens_footprint_reach(&square->root, 0, 0), 0, 0);
    assert_near(ens_footprint_reach(&arrow->root, -2, 0), 2, 1e-12);
    assert_near(ens_footprint_reach(&arrow->root, 0, 1), 0.5, 1e-12);
    assert_null(ens_footprint_fault(&arrow->root));
    ens_json_free(square);
    ens_json_free(arrow);
    const char *wrong[] = {"[[1, 1], [3, 1], [2, 3]]", "[[1, 0], [0, 1], [0, -1]]",
                           "[[1, 0], [0, 1]]", "[[10, 0], [-8, 6], [3, -10], [3, 10], [-8, -6]]"};
    for (size_t i = 0; i < ENS_COUNT(wrong); i++) {
        ens_json_doc *doc = shape_of(wrong[i]);
        assert_non_null(ens_footprint_fault(&doc->root));
        ens_json_free(doc);
    }
}

static void a_curve_is_straight_between_its_points(void **state) {
    (void)state;
    ens_json_doc *doc = shape_of("[[0, 1], [0.25, 0], [0.5, 0.5], [1, 0.25]]");
    const double cases[][2] = {{-1, 1}, {0.125, 0.5}, {0.25, 0}, {0.75, 0.375}, {2, 0.25}};
    for (size_t i = 0; i < ENS_COUNT(cases); i++)
        assert_near(ens_curve_at(&doc->root, cases[i][0], 9), cases[i][1], 0);
    assert_null(ens_curve_fault(&doc->root));
    ens_json_free(doc);
    const char *wrong[] = {"[[0, 0]]", "[[0.1, 0], [1, 0]]", "[[0, 0], [0.6, 0], [0.5, 0], [1, 0]]",
                           "[[0, 0], [1, -1]]", "7"};
    for (size_t i = 0; i < ENS_COUNT(wrong); i++) {
        doc = shape_of(wrong[i]);
        assert_non_null(ens_curve_fault(&doc->root));
        ens_json_free(doc);
    }
}

static void the_footprint_needs_no_build(void **state) {
    (void)state;
    const char *fields[] = {"", "'footprint': [[1, 1], [-1, 1], [0, -3]],"};
    for (size_t i = 0; i < ENS_COUNT(fields); i++) {
        test_write_level("'scale': 2, %s 'pieces': [{'id': 'a', 'mesh': 'crate', 'at': [5, 1, 0]}]",
                         fields[i]);
        ens_level *level = test_load(NULL, NULL);
        ens_bounds bounds = ens_level_footprint(level);
        assert_true(ens_vec3_equal(bounds.min, i ? (ens_vec3){-2, 2, -6} : (ens_vec3){9, 2, -1}));
        assert_true(ens_vec3_equal(bounds.max, i ? (ens_vec3){2, 4, 2} : (ens_vec3){11, 4, 1}));
        ens_unload(level);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_level_rides_a_spherical_ocean),
        test_in_folder(pieces_in_a_province_stand_on_the_carved_ground),
        test_in_folder(a_level_with_its_own_ground_stands_on_that),
        test_in_folder(provinces_blend_convexly_in_any_order),
        cmocka_unit_test(a_footprints_extent_is_a_true_ray),
        cmocka_unit_test(a_curve_is_straight_between_its_points),
        test_in_folder(the_footprint_needs_no_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
