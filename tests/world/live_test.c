/* Opening a world that was written by hand. */
#include "likeness.h"

#include "ensemble/store.h"
#include "stage.h"
#include "support/levels.h"

static ens_live *open_file(const char *path, ens_report *report) {
    ens_world_doc *doc = ens_world_doc_load(&(ens_world_doc_desc){.path = path}, report);
    ens_live_desc desc = openable();
    ens_live *live = ens_live_open(doc, &desc, report);
    ens_world_doc_free(doc);
    return live;
}

static ens_live *open_hall(const char *members, ens_report *report) {
    write_kit();
    ens_model *model = ens_model_load(&(ens_model_desc){.path = "kit/mill.gltf"}, NULL);
    ens_artifact *mill = ens_artifact_make(&(ens_artifact_desc){.model = model}, NULL);
    assert_non_null(mill);
    test_write_json("w.json",
                    "{'format':3,'id':'w','revision':0,'start':'hall','places':[{'id':'hall',\n"
                    "%s}],'models':{'mill':%s}}",
                    members, mill->json);
    ens_artifact_free(mill);
    ens_model_release(model);
    return open_file("w.json", report);
}

static const char *json_of(ens_live *live, const char *id, ens_component component) {
    ens_world *world = ens_live_world(live);
    const char *json = ens_component_json(world, ens_find_entity(world, id), component);
    return json ? json : "none";
}

static void the_museum_becomes_components(void **state) {
    (void)state;
    ens_live *live = open_file(STARTER_FOLDER "/museum/museum.json", NULL);
    assert_non_null(live);
    assert_contains(json_of(live, "door", ENS_INTERACTION), "toggle-hinge");
    assert_contains(json_of(live, "door", ENS_RIGID_BODY), "kinematic");
    assert_contains(json_of(live, "door-knob", ENS_PARENT), "door");
    assert_contains(json_of(live, "floor", ENS_RIGID_BODY), "static");
    assert_contains(json_of(live, "floor", ENS_MATERIAL_REF), "material:");
    assert_contains(json_of(live, "lift", ENS_PLATFORM_ROUTE), "time");
    assert_contains(json_of(live, "key", ENS_PERSISTENT_IDENTITY), "key");
    assert_string_equal(json_of(live, "key", ENS_COLLIDER), "none");
    assert_contains(json_of(live, "brass-spot", ENS_LIGHT), "spot");
    assert_contains(json_of(live, "moored-boat", ENS_PLACE_MEMBERSHIP), "annex");

    ens_world *world = ens_live_world(live);
    ens_render_mesh here, there;
    assert_true(
        ens_get_component(world, ens_find_entity(world, "flagship"), ENS_RENDER_MESH, &here));
    assert_true(
        ens_get_component(world, ens_find_entity(world, "moored-boat"), ENS_RENDER_MESH, &there));
    assert_string_equal(here.asset_id, there.asset_id);
    assert_true(ens_destroy_entity(world, ens_find_entity(world, "key"), NULL));
    assert_false(ens_set_place(world, ens_find_entity(world, "bench"), "attic", NULL));
    assert_null(ens_live_scene(live, "gallery"));
    ens_live_close(live);
}

static void clips_play_by_the_tick(void **state) {
    (void)state;
    ens_live *live = open_hall("'objects':[{'entityId':'back','mesh':'model','model':'mill','"
                               "animation':{'clip':'turn','speed':-1}},"
                               "{'entityId':'once','mesh':'model','model':'mill','animation':{'"
                               "clip':'turn','loop':false}}]",
                               NULL);
    ens_world *world = ens_live_world(live);
    for (int i = 0; i < 1000; i++) ens_live_advance(live, 0.0025);
    ens_animation_state back, once;
    assert_true(
        ens_get_component(world, ens_find_entity(world, "back"), ENS_ANIMATION_STATE, &back));
    assert_true(
        ens_get_component(world, ens_find_entity(world, "once"), ENS_ANIMATION_STATE, &once));
    assert_near(back.time, 1.5, 1e-9);
    assert_near(once.time, 2, 0);
    ens_live_close(live);
}

#define TOP                                                                                        \
    "'objects':[{'entityId':'top','mesh':'cone','position':[0,0,2],'parent':'table'},"             \
    "{'entityId':'table','mesh':'none','position':[5,0,0]}],"

static void a_feature_binds_to_a_primitive(void **state) {
    (void)state;
    ens_report report = {0};
    ens_live *live = open_hall(TOP "'ensemble':{'pieces':[{'id':'toy','entityId':'top',"
                                   "'features':{'spin':{'degreesPerSecond':90}}}]}",
                               &report);
    assert_codes(&report, "");
    ens_live_advance(live, 1);
    ens_world *world = ens_live_world(live);
    ens_mat4 matrix;
    assert_true(ens_entity_matrix(world, ens_find_entity(world, "top"), &matrix));
    assert_at(ens_mat4_point(&matrix, (ens_vec3){1, 0, 0}), 5, 0, 1);
    assert_false(ens_destroy_entity(world, ens_find_entity(world, "top"), NULL));
    assert_false(
        ens_move_root(ens_live_scene(live, "hall"), &(ens_insertion){.at = {1, 0, 0}}, NULL));
    ens_live_close(live);
}

static void a_wrong_ensemble_is_shown_in_the_world_file(void **state) {
    (void)state;
    ens_report report = {0};
    assert_null(open_hall(TOP "\n'ensemble':{'pieces':[{'id':'top','mesh':'cone',"
                              "'features':{'spin':{'axis':7}}}]}",
                          &report));
    assert_codes(&report, "bad-feature-value");
    assert_string_equal(report.problems[0].file, "w.json");
    assert_string_equal(report.problems[0].path, "/places/0/ensemble/pieces/0/features/spin/axis");
    assert_int_equal(report.problems[0].line, 3);
    ens_report_free(&report);
}

static void a_world_reads_no_other_file(void **state) {
    (void)state;
    ens_report report = {0};
    ens_live *live =
        open_hall("'ensemble':{'pieces':[{'id':'a','features':{'ground':{'texture':'red.png'}},"
                  "'extras':{'ensemble':'w.json'}}]}",
                  &report);
    assert_codes(&report, "missing-texture");
    ens_live_close(live);
    ens_report_free(&report);
}

static bool open_without_presets(ens_allocator alloc, void *doc) {
    ens_live *live = ens_live_open(doc, &(ens_live_desc){.env.alloc = alloc}, NULL);
    ens_live_close(live);
    return live != NULL;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    ens_live_close(
        open_hall(TOP "'lights':[{'entityId':'lamp'}],'environment':{'sun':{},'ambients':[{}]},"
                      "'ensemble':{'pieces':[{'id':'toy','entityId':'top'}]}",
                  NULL));
    ens_world_doc *doc = ens_world_doc_load(&(ens_world_doc_desc){.path = "w.json"}, NULL);
    test_fail_each_allocation(open_without_presets, doc);
    ens_world_doc_free(doc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_museum_becomes_components),
        test_in_folder(clips_play_by_the_tick),
        test_in_folder(a_feature_binds_to_a_primitive),
        test_in_folder(a_wrong_ensemble_is_shown_in_the_world_file),
        test_in_folder(a_world_reads_no_other_file),
        test_in_folder(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
