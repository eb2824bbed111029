#include "recorder.h"

#include "base/text.h"

typedef struct trace {
    ens_buffer log;
    const char *refuser; /* the system that does not start */
    int open_models;
    const ens_mesh *mesh;
} trace;

typedef struct named {
    trace *trace;
    const char *name;
} named;

static void note(const named *who, const char *what) {
    ens_buffer *log = &who->trace->log;
    ens_buffer_format(log, "%s%s %s", log->size ? ", " : "", what, who->name);
}

static bool start(const ens_system_context *context, void **state) {
    named *system = *state = context->user;
    note(system, "start");
    return !ens_same(system->name, system->trace->refuser);
}

static void built(void *state) {
    note(state, "built");
}

static void update(void *state) {
    note(state, "update");
}

static void stop(void *state) {
    note(state, "stop");
}

static void unbind(void *feature) {
    note(feature, "unbind");
}

static void *bind(ens_context *context) {
    named *feature = context->user;
    note(feature, ens_find_system(context->scene, "a") ? "bind with a" : "bind");
    feature->trace->mesh = ens_setting_mesh(context, "spare");
    ens_on_dispose(context, unbind, feature);
    return feature;
}

static void update_feature(ens_context *context, void *handle) {
    (void)context;
    note(handle, "update");
}

static bool add_system(ens_registry *registry, named *system) {
    ens_system_desc desc = {system->name, start, built, update, stop, system};
    return ens_register_system(registry, &desc, NULL);
}

static bool add_feature(ens_registry *registry, named *feature) {
    ens_feature_desc desc = {
        .name = "f",
        .schema = "{\"properties\": {\"spare\": {\"type\": \"string\", \"x-widget\": \"mesh\"}}}",
        .behaviour = {.bind = bind, .update = update_feature, .user = feature}};
    return ens_register_feature(registry, &desc, NULL);
}

static void systems_surround_the_features_in_the_order_of_their_names(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'p', 'features': {'f': {}}}]");
    trace t = {0};
    named a = {&t, "a"}, b = {&t, "b"}, c = {&t, "c"}, f = {&t, "f"};
    ens_registry *registry = ens_registry_make(NULL);
    assert_true(add_system(registry, &b) && add_system(registry, &a) && add_feature(registry, &f));
    ens_level *level = test_load(registry, NULL);
    assert_log(&t, "");
    ens_scene *scene = ens_build(level, NULL, NULL);
    assert_log(&t, "start a, start b, bind with a f, built a, built b");
    assert_ptr_equal(ens_find_system(scene, "b"), &b);
    assert_null(ens_find_system(scene, "c"));
    assert_null(t.mesh);
    ens_advance(scene, 1.0 / 60);
    assert_log(&t, "update f, update a, update b");

    assert_true(
        ens_level_edit(level, &(ens_edit){ENS_EDIT_SET, "/pieces/0/at", "[1,0,0]"}, 1, NULL));
    assert_true(ens_rebuild(scene, NULL, NULL));
    assert_log(&t, "unbind f, bind with a f, built a, built b");

    /* Other systems: a refusal leaves the old ones, and new ones get every feature anew. */
    assert_true(add_system(registry, &c));
    t.refuser = "c";
    ens_report report = {0};
    assert_false(ens_reload(scene, NULL, &report));
    assert_codes(&report, "system-failed");
    assert_log(&t, "start a, start b, start c, stop b, stop a");
    assert_null(ens_build(level, NULL, NULL));
    assert_log(&t, "start a, start b, start c, stop b, stop a");
    t.refuser = NULL;
    assert_true(ens_rebuild(scene, NULL, NULL));
    assert_log(&t, "start a, start b, start c, unbind f, stop b, stop a, bind with a f, "
                   "built a, built b, built c");
    ens_dispose(scene);
    assert_log(&t, "unbind f, stop c, stop b, stop a");
    ens_unload(level);
    ens_registry_free(registry);
    ens_report_free(&report);
    ens_buffer_free(&t.log);
}

static void the_mesh_of_a_setting_outlives_reloads_and_follows_its_file(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'p', 'features': {'f': {'spare': 'pump'}}}]");
    trace t = {0};
    named f = {&t, "f"};
    ens_registry *registry = ens_registry_make(NULL);
    assert_true(add_feature(registry, &f));
    ens_load_desc desc = {"level.json", .registry = registry,
                          .models = test_loader(&t.open_models)};
    ens_level *level = ens_load(&desc, NULL);
    ens_scene *scene = ens_build(level, NULL, NULL);
    assert_log(&t, "bind f");

    test_write_level("'pieces': [{'id': 'p', 'features': {'f': {'spare': 'pump'}}}, {'id': 'q', "
                     "'mesh': 'crate'}]");
    assert_true(ens_reload(scene, NULL, NULL));
    assert_log(&t, "");
    assert_string_equal(t.mesh->name, "pump");
    assert_string_equal(t.mesh->library, "kit");

    test_write(t.mesh->path, "+Housing\n +Handle with a longer name\n");
    assert_true(ens_reload(scene, NULL, NULL));
    assert_log(&t, "unbind f, bind f");
    assert_string_equal(t.mesh->parts[0].name, "Housing");
    assert_int_equal(t.open_models, 2);
    ens_dispose(scene);
    ens_unload(level);
    assert_int_equal(t.open_models, 0);
    ens_registry_free(registry);
    ens_buffer_free(&t.log);
}

static void a_nested_piece_gets_the_mesh_of_its_own_document(void **state) {
    (void)state;
    test_write("other/pump.glb", "+Other\n");
    test_write_json("inner.json",
                    "{'name': 'inner', 'libraries': [{'name': 'kit', 'url': 'other'}],"
                    "'pieces': [{'id': 'p', 'features': {'f': {'spare': 'pump'}}}]}");
    test_write_level("'pieces': [{'id': 'in', 'ensemble': 'inner'}]");
    trace t = {0};
    named f = {&t, "f"};
    ens_registry *registry = ens_registry_make(NULL);
    assert_true(add_feature(registry, &f));
    ens_level *level = test_load(registry, NULL);
    ens_scene *scene = ens_build(level, NULL, NULL);
    assert_string_equal(t.mesh->path, "other/pump.glb");
    ens_dispose(scene);
    ens_unload(level);
    ens_registry_free(registry);
    ens_buffer_free(&t.log);
}

static bool build_with_both(ens_allocator alloc, void *user) {
    (void)user;
    trace t = {0};
    named a = {&t, "a"}, f = {&t, "f"};
    ens_report report = {0};
    ens_load_desc desc = {"level.json", .env.alloc = alloc};
    ens_registry *registry = ens_registry_make(&desc.env);
    desc.registry = registry;
    bool is_registered = add_system(registry, &a) && add_feature(registry, &f);
    ens_level *level = is_registered ? ens_load(&desc, &report) : NULL;
    ens_scene *scene = ens_build(level, NULL, &report);
    bool is_whole = scene && report.errors == 0 && t.mesh;
    ens_dispose(scene);
    ens_unload(level);
    ens_registry_free(registry);
    ens_report_free(&report);
    ens_buffer_free(&t.log);
    return is_whole;
}

static void both_survive_any_failed_allocation(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'p', 'features': {'f': {'spare': 'pump'}}}]");
    test_fail_each_allocation(build_with_both, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(systems_surround_the_features_in_the_order_of_their_names),
        test_in_folder(the_mesh_of_a_setting_outlives_reloads_and_follows_its_file),
        test_in_folder(a_nested_piece_gets_the_mesh_of_its_own_document),
        test_in_folder(both_survive_any_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
