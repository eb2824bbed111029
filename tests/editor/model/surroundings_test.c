#include "editor/model/desk.h"

#include "base/math.h"
#include "world/environment.h"

#define CRATE "{ 'id': 'a', 'mesh': 'crate' }"

static double ground_at(ens_workspace *workspace, double x, double z) {
    double y = NAN;
    assert_true(ens_world_ground_height(ens_workspace_world(workspace), x, z, &y));
    return y;
}

static ens_environment environment_of(ens_workspace *workspace) {
    ens_environment environment = {0};
    ens_gather_scenery(ens_workspace_world(workspace), ENS_SCENE_PLACE, &environment);
    return environment;
}

static void the_level_lands_on_the_backdrop_wherever_it_is_put(void **state) {
    (void)state;
    ens_workspace *workspace =
        desk_level("'placement': { 'mode': 'surface', 'offset': 0.5 }, 'pieces': [" CRATE "]");
    size_t entities = ens_entity_count(ens_workspace_world(workspace));
    assert_true(ens_set_backdrop(workspace, ENS_BACKDROP_LAND));
    assert_true(environment_of(workspace).skybox.present && environment_of(workspace).sun.present);
    assert_near(ground_at(workspace, 0, 0), 0, 0.1);
    for (int i = 0; i < 9; i++)
        assert_near(ground_at(workspace, i % 3 * 20 - 20, (i - i % 3) * 7 - 21), 0, 2);
    assert_codes(ens_workspace_problems(workspace), "placement-degraded");
    assert_true(ens_set_site(workspace, (ens_insertion){.at = {300, 0, 200}}));
    assert_true(fabs(ground_at(workspace, 300, 200)) > 0.2);
    assert_piece_at(workspace, "a", 300, ground_at(workspace, 300, 200) + 0.5, 200);
    desk_move(workspace, "a", 1, 0, 0);
    assert_codes(ens_workspace_problems(workspace), "placement-degraded");
    assert_true(ens_undo(workspace));

    assert_true(ens_set_backdrop(workspace, ENS_BACKDROP_AQUATIC));
    assert_true(environment_of(workspace).water.present);
    assert_true(ground_at(workspace, 300, 200) < -5);
    assert_piece_at(workspace, "a", 300, 0.5, 200);
    assert_codes(ens_workspace_problems(workspace), "");
    assert_true(ens_set_backdrop(workspace, ENS_BACKDROP_NONE));
    assert_int_equal(ens_entity_count(ens_workspace_world(workspace)), entities);
    assert_false(ens_is_modified(workspace));
    ens_workspace_free(workspace);
}

static void each_part_gives_way_to_the_documents_own(void **state) {
    (void)state;
    ens_workspace *workspace =
        desk_level("'pieces': [" CRATE "], 'preview': { 'pieces': ["
                   "{ 'id': 'sky', 'features': { 'skybox': { 'timeOfDay': 19 } } }] }");
    assert_true(ens_set_backdrop(workspace, ENS_BACKDROP_AQUATIC));
    assert_near(environment_of(workspace).skybox.time_of_day, 19, 0);
    assert_true(environment_of(workspace).sun.present);
    assert_true(ens_show_preview(workspace, false));
    assert_near(environment_of(workspace).skybox.time_of_day, 11, 0);

    desk_set(workspace, ENS_DOCUMENT_ITEM, "/pieces/-",
             "{ 'id': 'floor', 'at': [0, -50, 0], 'features': { 'ground': {} } }");
    assert_near(ground_at(workspace, 0, 0), -50, 0);
    assert_near(environment_of(workspace).water.at.y, 0, 0);
    desk_set(workspace, desk_piece(workspace, "floor"), "/features", "{ 'water': {} }");
    assert_near(environment_of(workspace).water.at.y, -50, 0);
    assert_true(ground_at(workspace, 0, 0) > -30);
    ens_close_level(workspace);
    assert_near(environment_of(workspace).water.at.y, 0, 0);
    ens_workspace_free(workspace);
}

static void a_province_carves_the_backdrop_as_it_is_dragged(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(
        "'pieces': [{ 'id': 'a', 'mesh': 'crate', 'at': [0, 1, 0] }, { 'id': 'hill', 'features': { "
        "'province': {"
        " 'footprint': [[-20, -20], [20, -20], [20, 20], [-20, 20]], 'shape': [[0, 1], [1, 1]],"
        " 'falloff': [[0, 1], [0.5, 1], [1, 0]], 'amplitude': 20 } } }], 'points': [{ 'id': 'top', "
        "'at': [0, 2, 0] }]");
    assert_true(ens_set_backdrop(workspace, ENS_BACKDROP_LAND));
    double top = ground_at(workspace, 0, 0), beside = ground_at(workspace, 100, 0);
    assert_near(top, 10, 0.1);
    assert_near(ens_item_frame(workspace, desk_piece(workspace, "a")).m[13], top, 1e-9);
    assert_near(ens_item_matrix(workspace, ens_item_find(workspace, ENS_ITEM_POINT, "top")).m[13],
                top + 2, 1e-9);
    ens_change *change = ens_change_begin(workspace, "Drag");
    ens_change_set(change, desk_piece(workspace, "hill"), "/at", "[100, 0, 0]");
    assert_true(ens_change_draft(change));
    assert_near(ground_at(workspace, 100, 0), beside + 10, 1e-6);
    assert_near(ground_at(workspace, 0, 0), top - 10, 1e-6);
    ens_workspace_free(workspace);
}

static double yaw_of_a(ens_workspace *workspace) {
    ens_world *world = ens_workspace_world(workspace);
    ens_mat4 matrix;
    assert_true(ens_entity_matrix(world, ens_find_entity(world, "a"), &matrix));
    return ens_atan2_degrees(matrix.m[8], matrix.m[10]);
}

static void time_goes_both_ways(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level("'pieces': [{ 'id': 'a', 'mesh': 'crate', 'features': { "
                                          "'spin': { 'degreesPerSecond': 30 } } }]");
    ens_set_time(workspace, 2);
    assert_near(yaw_of_a(workspace), 60, 1e-6);
    ens_set_time(workspace, 0.5);
    assert_near(yaw_of_a(workspace), 15, 1e-6);
    assert_near(ens_workspace_time(workspace), 0.5, 0);
    ens_workspace_free(workspace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(the_level_lands_on_the_backdrop_wherever_it_is_put),
        test_in_folder(each_part_gives_way_to_the_documents_own),
        test_in_folder(a_province_carves_the_backdrop_as_it_is_dragged),
        test_in_folder(time_goes_both_ways),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
