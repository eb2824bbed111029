#include "workbench.h"

#include "base/text.h"

static ens_arena arena;
static const ens_vec3 zeros = {0, 0, 0};

static const char *listing_of(ens_workspace *workspace, const char *library) {
    ens_thing_list things = ens_list_things(workspace, &arena);
    const char *text = "";
    for (size_t i = 0; i < things.count; i++) {
        const ens_thing *thing = &things.items[i];
        if (ens_same(thing->library, library))
            text = ens_arena_format(&arena, "%s%s:%s ", text, thing->family, thing->name);
    }
    return text;
}

static const ens_thing *thing_named(ens_workspace *workspace, const char *library,
                                    const char *name) {
    ens_thing_list things = ens_list_things(workspace, &arena);
    for (size_t i = 0; i < things.count; i++) {
        const ens_thing *thing = &things.items[i];
        if (ens_same(thing->library, library) && ens_same(thing->name, name)) return thing;
    }
    fail_msg("no thing %s in %s", name, library);
    return NULL;
}

static void insert(ens_workspace *workspace, const char *library, const char *name) {
    assert_true(ens_insert_thing(workspace, thing_named(workspace, library, name),
                                 (ens_vec3){1, 0, 2}, zeros));
}

static void families_come_from_folders_or_first_words(void **state) {
    (void)state;
    write_cube("sorted/boats/dinghy.glb");
    write_cube("sorted/houses/hut.glb");
    write_cube("lone/Models/roofFlat.glb");
    write_cube("lone/Models/roof_2.glb");
    write_cube("lone/Models/well.glb");
    ens_workspace *workspace = open_pieces("", "");
    assert_true(ens_add_library(workspace, "sorted/"));
    assert_true(ens_add_library(workspace, "lone"));
    assert_string_equal(listing_of(workspace, "kit"),
                        ":crate :floor :tree wall:wall wall:wall-door ");
    assert_string_equal(listing_of(workspace, "sorted"), "boats:dinghy houses:hut ");
    assert_string_equal(listing_of(workspace, "lone"), ":well roof:roof_2 roof:roofFlat ");
}

static void a_kit_may_name_its_families(void **state) {
    (void)state;
    write_cube("flat/dinghy.glb");
    write_cube("flat/roof-a.glb");
    write_cube("flat/roof-b.glb");
    test_write_json("flat/ensemble.kit.json",
                    "{'families': {'odd': 3, 'boats': ['dinghy', 7, 'gone'], 'tops': ['roof-b']}}");
    ens_workspace *workspace = open_pieces("", "");
    assert_true(ens_add_library(workspace, "flat"));
    assert_string_equal(listing_of(workspace, "flat"), "boats:dinghy roof:roof-a tops:roof-b ");
}

static void ensembles_are_those_that_can_be_nested(void **state) {
    (void)state;
    test_write_json("hut.json", "{'name': 'hut', 'pieces': []}");
    test_write_json("parts/pier.json",
                    "{'name': 'pier', 'pieces': [{'id': 'a', 'ensemble': '../hut'}]}");
    test_write_json("world.json", "{'name': 'w', 'pieces': [{'id': 'a', 'ensemble': 'level'}]}");
    test_write_json("parts/far.json",
                    "{'name': 'f', 'pieces': [{'id': 'a', 'ensemble': '../world'}]}");
    test_write_json("raid.json", "{'name': 'r', 'encounter': 'hut'}");
    test_write_json("dry-day.json", "{'name': 'd', 'steps': []}");
    test_write("broken.json", "{");
    ens_workspace *workspace = open_pieces("", "");
    assert_string_equal(listing_of(workspace, "ensembles"), ":hut parts:pier ");
    insert(workspace, "ensembles", "pier");
    assert_shows("{ 'id': 'pier', 'ensemble': 'parts/pier', 'at': [1, 0, 2] }");
    ens_thing loop = {ENS_THING_ENSEMBLE, "ensembles", "", "world", "world.json"};
    assert_false(ens_insert_thing(workspace, &loop, zeros, zeros));
    assert_contains(last_log(), "cannot hold itself");
}

static void the_search_for_ensembles_stops_at_its_limits(void **state) {
    (void)state;
    const char *empty = "{\"name\": \"a\", \"pieces\": []}";
    test_write("a/b/c/d/near.json", empty);
    test_write("a/b/c/d/e/far.json", empty);
    test_write("large.json", ens_arena_format(&arena, "%-*s", (16 << 20) + 1, empty));
    assert_string_equal(listing_of(open_pieces("", ""), "ensembles"), "a/b/c/d:near ");

    for (int i = 0; i < 4096; i++) test_write(ens_arena_format(&arena, "%d.json", i), empty);
    ens_thing_list things = ens_list_things(open_pieces("", ""), &arena);
    size_t count = 0;
    for (size_t i = 0; i < things.count; i++) count += things.items[i].kind == ENS_THING_ENSEMBLE;
    assert_int_equal(count, 4096);
}

static void utilities_come_from_the_registry(void **state) {
    (void)state;
    assert_string_equal(
        listing_of(open_pieces("", ""), "utilities"),
        "cameras:camera environment:ambient environment:clouds environment:fog environment:ground "
        "environment:province environment:skybox environment:terrain environment:water "
        "game:watcher "
        "generators:scatter lights:lamp lights:light lights:sun paths:path points:point "
        "points:spawn "
        "tile sets:kit/road tile sets:kit/room zones:quiet zones:zone ");
}

static void every_thing_is_inserted_and_sampled_without_a_problem(void **state) {
    (void)state;
    test_write_json("hut.json",
                    "{'name': 'hut', " KIT ", 'pieces': [{'id': 'a', 'mesh': 'wall'}]}");
    ens_workspace *workspace = open_pieces("{ 'id': 'first', 'mesh': 'crate' }", "");
    ens_thing_list things = ens_list_things(workspace, &arena);
    assert_int_equal(things.count, 27);
    for (size_t i = 0; i < things.count; i++) {
        assert_true(ens_insert_thing(workspace, &things.items[i], (ens_vec3){3, 0, 1},
                                     (ens_vec3){0, 90, 0}));
        assert_codes(ens_workspace_problems(workspace), "");
        assert_int_equal(ens_selection(workspace).count, 1);
        assert_true(ens_undo(workspace));

        ens_buffer text = {0};
        ens_load_desc desc;
        ens_report report = {0};
        assert_true(ens_thing_sample(workspace, &things.items[i], &text, &desc));
        desc.text = text.bytes;
        desc.text_size = text.size;
        ens_level *level = ens_load(&desc, &report);
        ens_scene *scene = ens_build(level, NULL, &report);
        assert_codes(&report, things.items[i].kind >= ENS_THING_POINT ? "no-pieces" : "");
        assert_true(ens_piece_count(scene) + ens_point_count(scene) + ens_zone_count(scene) +
                        ens_path_count(scene) >
                    0);
        ens_dispose(scene);
        ens_unload(level);
        ens_report_free(&report);
        ens_buffer_free(&text);
    }
}

static void what_is_written_is_short(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces("", "");
    assert_true(ens_insert_thing(workspace, thing_named(workspace, "kit", "crate"),
                                 (ens_vec3){0.1 + 0.2, -0.0, 2}, (ens_vec3){0, 90, 0}));
    insert(workspace, "kit", "crate");
    insert(workspace, "utilities", "lamp");
    insert(workspace, "utilities", "kit/room");
    assert_shows("  'pieces': [\n"
                 "    { 'id': 'crate', 'mesh': 'crate', 'at': [0.3, 0, 2], 'rot': [0, 90, 0] },\n"
                 "    { 'id': 'crate-2', 'mesh': 'crate', 'at': [1, 0, 2] },\n"
                 "    { 'id': 'lamp', 'at': [1, 2, 2], 'features': { 'lamp': {} } },\n"
                 "    { 'id': 'room', 'at': [1, 0, 2], 'features': { 'tiles': { 'set': 'kit/room', "
                 "'area': [[-1, -1, 3, 3]] } } }\n  ]");
    insert(workspace, "utilities", "spawn");
    insert(workspace, "utilities", "zone");
    insert(workspace, "utilities", "path");
    insert(workspace, "utilities", "scatter");
    assert_shows("{ 'id': 'spawn', 'at': [1, 0, 2], 'kind': 'spawn' }");
    assert_shows("{ 'id': 'zone', 'at': [1, 0, 2], 'radius': 2 }");
    assert_shows("{ 'id': 'path', 'points': [[1, 0, 2], [5, 0, 2]] }");
    assert_shows("'scatter': { 'meshes': ['tree'], 'count': 20");
}

static void a_mesh_names_its_library_only_where_it_must(void **state) {
    (void)state;
    write_cube("other/kit/crate.glb");
    write_cube("other/kit/barrel.glb");
    ens_workspace *workspace = open_pieces("", "");
    assert_true(ens_add_library(workspace, "other/kit"));
    assert_shows("[{ 'name': 'kit', 'url': 'kit' }, { 'name': 'kit-2', 'url': 'other/kit' }]");
    insert(workspace, "kit-2", "barrel");
    insert(workspace, "kit-2", "crate");
    assert_shows("{ 'id': 'barrel', 'mesh': 'barrel', 'at': [1, 0, 2] }");
    assert_shows("{ 'id': 'crate', 'mesh': 'crate', 'library': 'kit-2', 'at': [1, 0, 2] }");
    assert_codes(ens_workspace_problems(workspace), "");
}

static void fresh_ids_follow_a_long_run(void **state) {
    (void)state;
    ens_buffer pieces = {0};
    ens_buffer_add_string(&pieces, "{ 'id': 'crate', 'mesh': 'crate' }");
    for (int i = 2; i <= 300; i++)
        ens_buffer_format(&pieces, ",\n{ 'id': 'crate-%d', 'mesh': 'crate' }", i);
    ens_workspace *workspace = open_pieces(pieces.bytes, "");
    ens_buffer_free(&pieces);
    insert(workspace, "kit", "crate");
    assert_string_equal(selected_ids(), "crate-301");
}

static void adding_a_library_keeps_the_projects(void **state) {
    (void)state;
    write_cube("pack/Models/GLB format/boat.glb");
    test_write_json("ensemble.project.json", "{'libraries': {'town': 'kit'}}");
    test_write_json("levels/a.json",
                    "{\n  'name': 'a',\n  'pieces': [{ 'id': 'a', 'mesh': 'crate' }]\n}");
    ens_workspace *workspace = open_file("levels/a.json");
    assert_contains(listing_of(workspace, "town"), ":crate");
    assert_true(ens_add_library(workspace, "kit"));
    assert_false(ens_is_modified(workspace));
    assert_true(ens_import(workspace, "pack/Models/GLB format"));
    assert_shows("{ 'name': 'town', 'url': '../kit' }");
    assert_shows("{ 'name': 'pack', 'url': '../pack/Models/GLB format' }");
    assert_sound();
    assert_false(ens_add_library(workspace, "levels"));
    assert_contains(last_log(), "holds no .glb");
    assert_false(ens_add_library(workspace, "nowhere"));
}

static void a_lost_library_is_located(void **state) {
    (void)state;
    assert_int_equal(rename("kit", "moved"), 0);
    ens_workspace *workspace = open_pieces("{ 'id': 'a', 'mesh': 'crate' }", "");
    assert_string_equal(ens_lost_library(workspace), "kit");
    assert_false(ens_locate_library(workspace, "kit", "nowhere"));
    assert_false(ens_locate_library(workspace, "unknown", "moved"));
    assert_true(ens_locate_library(workspace, "kit", "moved"));
    assert_shows("[{ 'name': 'kit', 'url': 'moved' }]");
    assert_null(ens_lost_library(workspace));
    assert_sound();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_kit(families_come_from_folders_or_first_words),
        test_with_kit(a_kit_may_name_its_families),
        test_with_kit(ensembles_are_those_that_can_be_nested),
        test_with_kit(the_search_for_ensembles_stops_at_its_limits),
        test_with_kit(utilities_come_from_the_registry),
        test_with_kit(every_thing_is_inserted_and_sampled_without_a_problem),
        test_with_kit(what_is_written_is_short),
        test_with_kit(a_mesh_names_its_library_only_where_it_must),
        test_with_kit(fresh_ids_follow_a_long_run),
        test_with_kit(adding_a_library_keeps_the_projects),
        test_with_kit(a_lost_library_is_located),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ens_arena_free(&arena);
    return failures;
}
