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

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_kit(with_nothing_below_it_lies_on_the_floor),
        test_with_kit(crates_lie_flat_on_a_slope),
        test_with_kit(crates_lie_on_terrain),
        test_with_kit(crates_stack_and_children_ride_along),
        test_with_kit(what_cannot_fall_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
