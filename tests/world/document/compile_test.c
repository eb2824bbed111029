#include "world/document/texts.h"

#define AT "/places/0/objects/0"
#define STORED(format) TEST_SOURCE "/tests/world/document/format-" #format ".json"

static ens_world_doc *load_stored(const char *path) {
    ens_report report = {0};
    ens_world_doc *doc = ens_world_doc_load(&(ens_world_doc_desc){.path = path}, &report);
    if (report.count > 0) fail_msg("%s", report.problems[0].summary);
    assert_non_null(doc);
    return doc;
}

/* These files stand for those that users keep: never change them, or these hashes, which Node
 * worked out. tests/e2e/world_document.test.mjs does so again. */
static void stored_worlds_open_with_the_fingerprints_they_had(void **state) {
    (void)state;
    ens_world_doc *old = load_stored(STORED(2)), *new = load_stored(STORED(3));
    ens_world_doc_info info = ens_world_doc_describe(old);
    assert_string_equal(info.signature, "primitive-world.2");
    assert_string_equal(info.fingerprint,
                        "2b4eb387b26f82b0ce407572f700255b4454eb1f6fc66127dfbace9f4a1e5a89");
    assert_int_equal(info.revision, 7);
    assert_string_equal(info.places.items[1], "cellar");
    info = ens_world_doc_describe(new);
    assert_string_equal(info.signature, "asset-world.3");
    assert_string_equal(info.fingerprint,
                        "5aa0efac7d7b526a5f71636873ef6be463b98e1258dd81bb44084533a98d1b42");
    assert_int_equal(info.assets.count, 2);
    assert_int_equal(object_of(new, "ramp")->model, object_of(new, "twin")->model);
    assert_near(object_of(new, "bob")->animation->speed, -2, 0);
    assert_memory_equal(new->files[0].bytes, "foobar", 6);
    ens_world_doc_free(old);
    ens_world_doc_free(new);
}

static void what_is_written_and_what_is_left_out_both_arrive(void **state) {
    (void)state;
    ens_world_doc *doc = load_stored(STORED(2));
    const ens_doc_object *door = object_of(doc, "door"), *lift = object_of(doc, "lift");
    assert_near(door->hinge->angle, ENS_PI / 2, 0);
    assert_vec3(door->hinge->pivot, -0.5, 0, 0);
    assert_string_equal(door->hinge->key, "key");
    assert_ptr_equal(&doc->objects[door->interaction->target], door);
    assert_int_equal(lift->motion->mode, ENS_ROUTE_PING_PONG);
    assert_vec3(lift->motion->route[1], 0, 3, 0);
    assert_string_equal(object_of(doc, "key")->hide_with_item, "key");
    assert_vec3(object_of(doc, "stairs")->interaction->arrival, 0, 1, 0);
    assert_int_equal(object_of(doc, "stairs")->interaction->place, 1);
    assert_near(doc->player.height, 1.6, 0);
    assert_near(doc->player.gravity, 9.81, 0);

    const ens_doc_place *hall = &doc->places[doc->start];
    assert_int_equal(hall->lights[0].light.kind, ENS_LIGHT_SPOT);
    assert_vec3(hall->lights[0].light.direction, 0, -0.6, 0.8);
    assert_ptr_equal(&doc->objects[hall->lights[0].parent], lift);
    assert_true(hall->environment.sun.present && !hall->environment.water.present);
    assert_near(hall->environment.sun.shadow_darkness, 0.4, 0);
    assert_int_equal(hall->environment.fog.mode, ENS_FOG_LINEAR);
    assert_int_equal(hall->environment.ambients[0].preset, ENS_AMBIENT_DUST);
    ens_world_doc_free(doc);
}

static void a_prepared_object_means_what_the_bare_one_does(void **state) {
    (void)state;
    ens_buffer text = {0};
    add_text(&text,
             "{'format':2,'id':'w','revision':0,'start':'a','places':[{'id':'a','objects':[" BOX(
                 "bare", "") ",");
    assert_true(ens_doc_prepare_object(&(ens_world_doc_desc){.text = "{}", .text_size = 2}, "full",
                                       &text, NULL));
    add_text(&text, "]}]}");
    assert_contains(text.bytes, "\"receiveShadow\": true");
    ens_world_doc *doc = load_world(text.bytes);
    const ens_doc_object *bare = object_of(doc, "bare"), *full = object_of(doc, "full");
    assert_memory_equal(&bare->pose, &full->pose, sizeof bare->pose);
    assert_true(bare->mesh == full->mesh && bare->material == full->material &&
                bare->collider == full->collider && bare->visible == full->visible &&
                bare->cast_shadow == full->cast_shadow &&
                bare->receive_shadow == full->receive_shadow);
    ens_world_doc_free(doc);
    ens_buffer_free(&text);
}

static void rotations_are_xyz_and_children_follow_mirrors(void **state) {
    (void)state;
    ens_world_doc *doc = load_world(OBJECTS(
        MODEL("child", ",'parent':'top','position':[1,2,3],'modelScale':10,'collider':"
                       "true") ","
                               "{'entityId':'top','mesh':'none','rotation':[1."
                               "5707963267948966,1.5707963267948966,0],"
                               "'scale':[-2,1,1]}," MODEL("flat", ",'scale':[1,0,1]") "," MODEL(
                                   "under", ",'parent':'flat','"
                                            "collider':true")));
    /* The scale gives (-2,2,3), Ry then (3,2,2), and Rx (3,-2,2). */
    assert_vec3(ens_mat4_column(&object_of(doc, "child")->matrix, 3), 3, -2, 2);
    const ens_doc_place *place = &doc->places[0];
    assert_vec3(place->bounds.min, 3, -22, 2);
    assert_vec3(place->bounds.max, 3, -2, 12);
    assert_int_equal(place->parents_first[0], 1);
    assert_true(object_of(doc, "under")->is_flat);
    assert_int_equal(place->draws, 3);
    ens_world_doc_free(doc);
}

static void white_keeps_a_models_colours_and_equal_materials_are_one(void **state) {
    (void)state;
    ens_world_doc *doc =
        load_world(OBJECTS(MODEL("white", ",'material':{'color':[1,1,1]}") "," MODEL(
            "matt", ",'material':{'roughness'"
                    ":0}") "," MODEL("red", ",'material':{'color':[1,0,0],'emission':"
                                            "2}") "," BOX("also", ",'material':{'"
                                                                  "emission':2.0,'"
                                                                  "color':[1,0,-0]"
                                                                  "}") "," BOX("gr"
                                                                               "i"
                                                                               "d",
                                                                               ",'"
                                                                               "ma"
                                                                               "te"
                                                                               "ri"
                                                                               "al"
                                                                               "':"
                                                                               "{'"
                                                                               "te"
                                                                               "xt"
                                                                               "ur"
                                                                               "e'"
                                                                               ":'"
                                                                               "gr"
                                                                               "id"
                                                                               "'"
                                                                               "}")));
    assert_int_equal(doc->materials.count, 4);
    assert_int_equal(object_of(doc, "white")->material, 0);
    assert_int_equal(object_of(doc, "red")->material, object_of(doc, "also")->material);
    const ens_doc_material *all = doc->materials.items;
    assert_true(all[1].surface.has_roughness && !all[1].surface.has_metalness &&
                !all[1].surface.has_tint);
    assert_true(all[2].surface.has_tint && all[2].surface.emission == 2);
    assert_int_equal(all[3].surface.pattern, ENS_PATTERN_GRID);
    assert_string_equal(all[2].key, "material:938021b38573c3579c62275659a2e148");
    ens_world_doc_free(doc);
}

static void any_alias_is_just_a_name(void **state) {
    (void)state;
    static const char *const aliases[] = {"__proto__", "a/b",       "%s%n",
                                          "~0",        "a\\u0000b", "\xF0\x9F\x98\x80"};
    for (size_t i = 0; i < ENS_COUNT(aliases); i++) {
        ens_buffer text = {0};
        ens_buffer_format(&text,
                          WORLD("'models':{'a':@,'%s':@},", "{'id':'a','objects':[{'entityId':'%s',"
                                                            "'mesh':'model','model':'%s'}]}"),
                          aliases[i], aliases[i], aliases[i]);
        ens_world_doc *doc = load_world(text.bytes);
        assert_int_equal(doc->model_count, 1);
        assert_int_equal(doc->used.aliases, 2);
        assert_int_equal(doc->places[0].triangles, 1);
        ens_world_doc_free(doc);
        ens_buffer_free(&text);
    }
}

static void each_fault_has_its_code_and_its_place(void **state) {
    (void)state;
    // clang-format off
    static const char *const cases[][3] = {
        {"[]", "unknown-format", ""},
        {"{'name':'a','pieces':[]}", "unknown-format", ""},
        {"{'format':4}", "unknown-format", "/format"},
        {"{'format':2,'id':'w','revision':0,'places':[{'id':'a'}]}", "invalid-value", "/start"},
        {"{'format':2,'id':'w','revision':0,'start':'a','models':{},'places':[{'id':'a'}]}",
         "invalid-value", "/models"},
        {WORLD("'id':'x',", "{'id':'a'}"), "duplicate-key", "/id"},
        {WORLD("", "{'id':'b'}"), "unknown-place", "/start"},
        {WORLD("", "{'id':'a'},{'id':'a'}"), "duplicate-id", "/places/1/id"},
        {WORLD("'player':{'radius':1},", "{'id':'a'}"), "invalid-value", "/player"},
        {WORLD("'files':{'a/b':'Zg'},", "{'id':'a'}"), "invalid-value", "/files/a~1b"},
        {WORLD("'models':{'':@},", "{'id':'a'}"), "invalid-value", "/models/"},
        {WORLD("'models':{'m':3},", "{'id':'a'}"), "invalid-artifact", "/models/m"},
        {WORLD("", "{'id':'a','objects':[" BOX("x", ",'parent':'y'") "]},"
                   "{'id':'b','objects':[" BOX("y", "") "]}"), "cross-place-parent", AT "/parent"},
        {OBJECTS(BOX("x", ",'postion':[0,0,0]")), "invalid-value", AT "/postion"},
        {OBJECTS(BOX("x", ",'position':[0,1e999,0]")), "invalid-value", AT "/position/1"},
        {OBJECTS(BOX("x", ",'scale':[1,-0.00009,1]")), "invalid-value", AT "/scale/1"},
        {OBJECTS(BOX("x", ",'model':'m'")), "invalid-value", AT "/model"},
        {OBJECTS(BOX("x", ",'parent':'y'")), "missing-parent", AT "/parent"},
        {OBJECTS(BOX("x", ",'parent':'y'") "," BOX("y", ",'parent':'x'")), "parent-cycle",
         AT "/parent"},
        {OBJECTS(BOX("x", "") "," BOX("x", "")), "duplicate-id", "/places/0/objects/1/entityId"},
        {OBJECTS("{'entityId':'x','mesh':'model'}"), "invalid-value", AT "/mesh"},
        {OBJECTS("{'entityId':'x','mesh':'model','model':'n'}"), "unknown-model", AT "/model"},
        {OBJECTS("{'entityId':'x','mesh':'none','collider':true}"), "invalid-value",
         AT "/collider"},
        {OBJECTS(MODEL("x", ",'material':{'texture':'noise'}")), "invalid-value",
         AT "/material/texture"},
        {OBJECTS(MODEL("x", ",'animation':{'clip':'run'}")), "unknown-clip", AT "/animation/clip"},
        {OBJECTS(MODEL("x", ",'collider':true,'hinge':{}")), "moving-collider", AT "/hinge"},
        {OBJECTS(MODEL("x", ",'collider':true,'hideWithItem':'k'")), "moving-collider",
         AT "/hideWithItem"},
        {OBJECTS(MODEL("x", ",'collider':true,'motion':{'route':[[0,0,0],[1,0,0]]}")),
         "moving-collider", AT "/motion"},
        {OBJECTS(MODEL("x", ",'collider':true,'parent':'y'") "," BOX("y", ",'parent':'z'") ","
                 BOX("z", ",'hinge':{}")), "moving-collider", AT "/collider"},
        {OBJECTS(BOX("x", ",'interaction':{'action':'take-item'}")), "invalid-value",
         AT "/interaction"},
        {OBJECTS(BOX("x", ",'interaction':{'action':'toggle-hinge'}")), "invalid-value",
         AT "/interaction"},
        {OBJECTS(BOX("x", ",'interaction':{'action':'toggle-hinge','target':'y'}")),
         "unknown-entity", AT "/interaction/target"},
        {OBJECTS(BOX("x", ",'interaction':{'action':'travel','place':'c'}")), "unknown-place",
         AT "/interaction/place"},
        {OBJECTS(BOX("x", ",'interaction':{'action':'travel','place':'b','item':'k'}")),
         "invalid-value", AT "/interaction/item"},
        {OBJECTS(BOX("x", ",'interaction':{'action':'set-material','target':'y','material':"
                 "{'texture':'grid'}}") "," MODEL("y", "")), "invalid-value",
         AT "/interaction/material/texture"},
        {HALL("'objects':[" BOX("x", "") "],'lights':[{'entityId':'x'}]"), "duplicate-id",
         "/places/0/lights/0/entityId"},
        {HALL("'lights':[{'entityId':'x','innerCone':1}]"), "invalid-value",
         "/places/0/lights/0/innerCone"},
        {HALL("'lights':[{'entityId':'x','direction':[0,0,0]}]"), "invalid-value",
         "/places/0/lights/0/direction"},
        {HALL("'ensemble':{'values':{'x':1e999}}"), "invalid-value", "/places/0/ensemble/values/x"},
        {HALL("'ensemble':{'libraries':[{'name':'k','meshes':{'jet':'n'}}]}"), "unknown-model",
         "/places/0/ensemble/libraries/0/meshes/jet"},
        {HALL("'ensemble':{'pieces':[{'id':'x','mesh':'m'}]}"), "unknown-entity",
         "/places/0/ensemble/pieces/0/id"},
        {HALL("'objects':[" BOX("x", "") "],'ensemble':{'pieces':[{'id':'x'}]}"), "duplicate-id",
         "/places/0/ensemble/pieces/0/id"},
        {HALL("'objects':[" BOX("x", "") "],"
              "'ensemble':{'pieces':[{'id':'x','entityId':'x','enabled':false}]}"), "invalid-value",
         "/places/0/ensemble/pieces/0/enabled"},
    };
    // clang-format on
    for (size_t i = 0; i < ENS_COUNT(cases); i++)
        assert_refused(cases[i][0], cases[i][1], cases[i][2]);
    ens_world_doc_free(
        load_world(OBJECTS(MODEL("x", ",'collider':'box','hinge':{},'hideWithItem':'k'") "," BOX(
            "y", ",'collider':true,'hinge':{}"))));
}

static void a_misspelling_gets_the_nearest_name(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {OBJECTS(BOX("x", ",'postion':[0,0,0]")), "did you mean \"position\"?"},
        {OBJECTS("{'entityId':'x','mesh':'spere'}"), "did you mean \"sphere\"?"},
        {OBJECTS(BOX("table", "") "," BOX("x", ",'parent':'tabel'")), "did you mean \"table\"?"},
    };
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        ens_report report = {0};
        assert_null(try_world(cases[i][0], &report));
        assert_contains(report.problems[0].message, cases[i][1]);
        ens_report_free(&report);
    }
}

static void a_changed_artifact_is_refused_under_any_alias(void **state) {
    (void)state;
    ens_buffer text = {0};
    add_text(&text, WORLD("'models':{'a':@,'b':@},", "{'id':'a'}"));
    char *second = strstr(strstr(text.bytes, "\"b\""), "Z2xURg");
    second[40] = second[40] == 'A' ? 'B' : 'A';
    assert_refused(text.bytes, "invalid-artifact", "/models/b/sha256");
    second[40] = ' ';
    assert_refused(text.bytes, "invalid-artifact", "/models/b/glb");

    static const char *const unfit[] = {"'images':[{'uri':'beside.png'}]", "'skins':[{}]",
                                        "'nodes':[{'mesh':7}]"};
    for (size_t i = 0; i < ENS_COUNT(unfit); i++) {
        ens_buffer_truncate(&text, 0);
        add_text(
            &text,
            "{'format':3,'id':'w','revision':0,'start':'a','places':[{'id':'a'}],'models':{'m':");
        add_artifact(&text, unfit[i], "data", 4);
        add_text(&text, "}}");
        assert_refused(text.bytes, "invalid-artifact", "/models/m/glb");
    }
    ens_buffer_free(&text);
}

static void a_cut_off_file_is_refused_and_a_changed_one_is_another_world(void **state) {
    (void)state;
    size_t size = 0;
    char *text = test_read(STORED(3), &size);
    for (size_t cut = 0; cut + 1 < size; cut += 7) {
        ens_report report = {0};
        assert_null(
            ens_world_doc_load(&(ens_world_doc_desc){.text = text, .text_size = cut}, &report));
        assert_codes(&report, "syntax");
        ens_report_free(&report);
    }
    ens_world_doc *whole = load_stored(STORED(3));
    test_random random = {6};
    for (int i = 0; i < 150; i++) {
        size_t at = test_below(&random, size);
        char kept = text[at];
        if (kept == ' ' || kept == '\n') continue;
        text[at] = (char)(kept == '7' ? '3' : '7');
        ens_report report = {0};
        ens_world_doc *doc =
            ens_world_doc_load(&(ens_world_doc_desc){.text = text, .text_size = size}, &report);
        assert_true(doc ? strcmp(doc->info.hash, whole->info.hash) != 0 : report.errors > 0);
        text[at] = kept;
        ens_world_doc_free(doc);
        ens_report_free(&report);
    }
    ens_world_doc_free(whole);
    free(text);
}

static bool load_with(ens_allocator alloc, void *user) {
    ens_report report = {0};
    ens_world_doc *doc =
        ens_world_doc_load(&(ens_world_doc_desc){.path = user, .env.alloc = alloc}, &report);
    bool is_loaded = doc != NULL;
    assert_codes(&report, is_loaded ? "" : "out-of-memory");
    ens_world_doc_free(doc);
    ens_report_free(&report);
    return is_loaded;
}

static void it_survives_each_failed_allocation(void **state) {
    (void)state;
    test_fail_each_allocation(load_with, STORED(2));
    test_fail_each_allocation(load_with, STORED(3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stored_worlds_open_with_the_fingerprints_they_had),
        cmocka_unit_test(what_is_written_and_what_is_left_out_both_arrive),
        cmocka_unit_test(a_prepared_object_means_what_the_bare_one_does),
        cmocka_unit_test(rotations_are_xyz_and_children_follow_mirrors),
        cmocka_unit_test(white_keeps_a_models_colours_and_equal_materials_are_one),
        cmocka_unit_test(any_alias_is_just_a_name),
        cmocka_unit_test(each_fault_has_its_code_and_its_place),
        cmocka_unit_test(a_misspelling_gets_the_nearest_name),
        cmocka_unit_test(a_changed_artifact_is_refused_under_any_alias),
        cmocka_unit_test(a_cut_off_file_is_refused_and_a_changed_one_is_another_world),
        cmocka_unit_test(it_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
