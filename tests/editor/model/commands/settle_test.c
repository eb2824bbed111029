#include "workbench.h"

#include "ensemble/vocab_scene.h"
#include "physics/settle.h"

static ens_workspace *settled(const char *pieces, const char *ids) {
    if (!ens_can_settle()) skip();
    ens_workspace *workspace = open_pieces(pieces, "");
    select_ids(ids);
    assert_true(ens_settle(workspace));
    if (last_log()[0]) fail_msg("%s\n%s", last_log(), shown_text());
    return workspace;
}

static ens_vec3 corner_of(ens_workspace *workspace, const char *id, int corner) {
    ens_scene *scene = ens_workspace_scene(workspace);
    ens_mat4 matrix = ens_describe(scene, ens_find_piece(scene, id)).matrix;
    return ens_mat4_point(
        &matrix, (ens_vec3){(corner & 1) - 0.5, (corner >> 1) & 1, ((corner >> 2) & 1) - 0.5});
}

typedef double height_at(double x, double z);

/* No corner is under the surface, and some are on it. */
static void assert_rests(ens_workspace *workspace, const char *id, height_at *height, int least) {
    int touching = 0;
    for (int i = 0; i < 8; i++) {
        ens_vec3 corner = corner_of(workspace, id, i);
        double gap = corner.y - height(corner.x, corner.z);
        assert_true(gap > -0.01);
        touching += gap < 0.01;
    }
    assert_in_range(touching, least, 4);
}

static double floor_height(double x, double z) {
    (void)x, (void)z;
    return 0;
}

static void with_nothing_below_it_lies_on_the_floor(void **state) {
    (void)state;
    ens_workspace *workspace =
        settled("{ 'id': 'a', 'mesh': 'crate', 'at': [1, 500, 2], 'rot': [0, 30, 0] }", "a");
    assert_shows("{ 'id': 'a', 'mesh': 'crate', 'at': [1, 0, 2], 'rot': [0, 30, 0] }");
    assert_true(ens_settle(workspace));
    assert_string_equal(ens_undo_name(workspace), "Settle");
    assert_true(ens_undo(workspace));
    assert_false(ens_is_modified(workspace));

    workspace = settled(
        "{ 'id': 'a', 'mesh': 'crate', 'at': [0, 3, 0], 'rot': [25, 10, 40], 'scale': [1, -2, 1] }",
        "a");
    assert_rests(workspace, "a", floor_height, 4);
    assert_shows("'scale': [1, -2, 1]");
}

/* The top of a slab one thick, turned 20 degrees about Z at a height of 5. */
static double slope_height(double x, double z) {
    (void)z;
    double angle = 20 * ENS_PI / 180;
    return 5 + 1 / cos(angle) + x * tan(angle);
}

static void crates_lie_flat_on_a_slope(void **state) {
    (void)state;
    const char *pieces = "{ 'id': 'slab', 'mesh': 'floor', 'at': [0, 5, 0], 'rot': [0, 0, 20], "
                         "'scale': [20, 1, 20] },\n"
                         "{ 'id': 'a', 'mesh': 'crate', 'at': [0, 8, 0] },\n"
                         "{ 'id': 'b', 'mesh': 'crate', 'at': [2, 9, 4], 'rot': [0, 35, 0] }";
    ens_workspace *workspace = settled(pieces, "a b");
    assert_rests(workspace, "a", slope_height, 4);
    assert_rests(workspace, "b", slope_height, 4);
    assert_shows("'at': [0, 5, 0], 'rot': [0, 0, 20]");
    const char *first = shown_text();
    for (const char *dot = first; (dot = strchr(dot, '.')); dot++)
        assert_true(strspn(dot + 1, "0123456789") <= 3);
    settled(pieces, "a b");
    assert_string_equal(shown_text(), first);
}

static double hill_height(double x, double z) {
    ens_terrain terrain = ens_terrain_of(NULL, (ens_vec3){0, 0, 0});
    return ens_terrain_height(&terrain, x, z);
}

static void crates_lie_on_terrain(void **state) {
    (void)state;
    ens_workspace *workspace = settled(
        "{ 'id': 'land', 'features': { 'terrain': {} } },\n"
        "{ 'id': 'a', 'mesh': 'crate', 'at': [40, 4, 30], 'rot': [30, 0, 20], 'grounded': true },\n"
        "{ 'id': 'b', 'mesh': 'crate', 'at': [60, 6, 30], 'grounded': true }",
        "a b");
    assert_rests(workspace, "a", hill_height, 3);
    assert_rests(workspace, "b", hill_height, 3);
    workspace = settled("{ 'id': 'land', 'features': { 'terrain': {} } },\n"
                        "{ 'id': 'sunk', 'mesh': 'crate', 'at': [90, -40, 30] }",
                        "sunk");
    assert_rests(workspace, "sunk", hill_height, 3);
}

static void crates_stack_and_children_ride_along(void **state) {
    (void)state;
    ens_workspace *workspace = settled(
        "{ 'id': 'land', 'at': [0, 2, 0], 'features': { 'ground': {} } },\n"
        "{ 'id': 'a', 'mesh': 'crate', 'at': [0, 3, 0] },\n"
        "{ 'id': 'b', 'mesh': 'crate', 'at': [0.1, 4.5, 0] },\n"
        "{ 'id': 'c', 'mesh': 'crate', 'at': [0, 7, 0.1] },\n"
        "{ 'id': 'lid', 'mesh': 'crate', 'parent': 'c', 'at': [0, -0.5, 0], 'scale': [1, 0.5, 1] }",
        "a b c lid");
    for (int i = 0; i < 8; i++) {
        assert_near(corner_of(workspace, "a", i).y, 2 + ((i >> 1) & 1), 0.005);
        assert_near(corner_of(workspace, "b", i).y, 3 + ((i >> 1) & 1), 0.005);
        assert_near(corner_of(workspace, "c", i).y, 4.5 + ((i >> 1) & 1), 0.005);
    }
    assert_shows("'parent': 'c', 'at': [0, -0.5, 0], 'scale': [1, 0.5, 1] }");
}

static void what_cannot_fall_is_refused(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces("{ 'id': 'sun', 'features': { 'sun': {} } },\n"
                                           "{ 'id': 'flat', 'mesh': 'crate', 'scale': 0 },\n"
                                           "{ 'id': 'a', 'mesh': 'crate', 'at': [0, 3, 0] },\n"
                                           "{ 'id': 'far', 'mesh': 'crate', 'at': [1e12, 3, 0] }",
                                           "");
    select_ids("sun flat");
    assert_false(ens_settle(workspace));
    assert_string_equal(last_log(), "Select pieces with meshes to settle.");
    select_ids("a far");
    assert_false(ens_settle(workspace));
    assert_contains(last_log(), "Cannot settle");
    assert_false(ens_is_modified(workspace));
}

/* ---- Crowds. Those at the limits are for ./dev soak caps. ---- */

typedef struct crowd {
    size_t things, pieces;
    size_t slabs; /* of 12 triangles each */
    bool is_heap; /* every thing is in one spot */
} crowd;

/* The slabs pave a square of 100 m, to a height of 1. The things hang over it in rows, each a crate
 * with the rest of the pieces stacked on it as children. */
static ens_workspace *open_crowd(crowd size) {
    ens_buffer pieces = {0}, ids = {0};
    for (size_t i = 0; i < size.pieces; i++) {
        ens_buffer_format(&pieces, "%s{'id':'p%zu','mesh':'crate',", i ? ",\n" : "", i);
        if (i < size.things) {
            size_t spot = size.is_heap ? 0 : i;
            ens_buffer_format(&pieces, "'at':[%zu,3,%zu]}", 2 + spot % 32 * 3, 2 + spot / 32 * 3);
            ens_buffer_format(&ids, "p%zu ", i);
        } else {
            ens_buffer_format(&pieces, "'parent':'p%zu','at':[0,%g,0],'scale':[1,0.1,1]}",
                              i % size.things, 0.9 + 0.1 * floor((double)i / (double)size.things));
        }
    }
    size_t across = (size_t)ceil(sqrt((double)size.slabs));
    for (size_t i = 0; i < size.slabs; i++) {
        double side = 100.0 / (double)across;
        size_t column = i % across, row = i / across;
        ens_buffer_format(&pieces,
                          ",\n{'id':'s%zu','mesh':'floor','at':[%g,0,%g],'scale':[%g,1,%g]}", i,
                          (double)column * side, (double)row * side, side, side);
    }
    ens_workspace *workspace = open_pieces(ens_buffer_text(&pieces), "");
    select_ids(ens_buffer_text(&ids));
    ens_buffer_free(&pieces);
    ens_buffer_free(&ids);
    return workspace;
}

static void assert_refused(crowd size, const char *reason) {
    ens_workspace *workspace = open_crowd(size);
    assert_false(ens_settle(workspace));
    assert_contains(last_log(), reason);
    assert_false(ens_is_modified(workspace));
}

static void assert_lands(crowd size) {
    ens_workspace *workspace = open_crowd(size);
    assert_true(ens_settle(workspace));
    assert_string_equal(last_log(), "");
    for (size_t i = 0; i < size.things; i++) {
        char id[32];
        snprintf(id, sizeof id, "p%zu", i);
        assert_near(corner_of(workspace, id, 0).y, size.slabs > 0, 0.01);
    }
}

/* 118 things are 6,903 pairs, and 5,000 and 16 for each are 6,888. */
static void a_crowd_in_one_spot_is_refused(void **state) {
    (void)state;
    if (!ens_can_settle()) skip();
    assert_refused((crowd){118, 118, .is_heap = true}, "inside each other");
}

static void the_most_in_one_spot(void **state) {
    (void)state;
    assert_refused((crowd){1000, 10000, .is_heap = true}, "inside each other");
    assert_true(ens_settle(open_crowd((crowd){117, 117, .is_heap = true})));
}

static void a_thousand_things(void **state) {
    (void)state;
    assert_refused((crowd){.things = 1001, .pieces = 1001}, "1,000 things");
    assert_lands((crowd){.things = 1000, .pieces = 1000});
}

static void ten_thousand_pieces(void **state) {
    (void)state;
    assert_refused((crowd){.things = 1000, .pieces = 10001}, "10,000 pieces");
    assert_lands((crowd){.things = 1000, .pieces = 10000});
}

static void two_million_triangles(void **state) {
    (void)state;
    assert_refused((crowd){1000, 10000, .slabs = 166667}, "2,000,000 triangles");
    assert_lands((crowd){1000, 10000, .slabs = 166666});
}

int main(int count, char **arguments) {
    const struct CMUnitTest limits[] = {
        test_with_kit(the_most_in_one_spot),
        test_with_kit(a_thousand_things),
        test_with_kit(ten_thousand_pieces),
        test_with_kit(two_million_triangles),
    };
    if (count > 1 && strcmp(arguments[1], "limits") == 0)
        return cmocka_run_group_tests(limits, NULL, NULL);

    const struct CMUnitTest tests[] = {
        test_with_kit(with_nothing_below_it_lies_on_the_floor),
        test_with_kit(crates_lie_flat_on_a_slope),
        test_with_kit(crates_lie_on_terrain),
        test_with_kit(crates_stack_and_children_ride_along),
        test_with_kit(what_cannot_fall_is_refused),
        test_with_kit(a_crowd_in_one_spot_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
