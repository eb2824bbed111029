#include "support/levels.h"

#include "format/library.h"

#include <unistd.h>

static void public_names_lose_their_suffixes(void **state) {
    (void)state;
    static const struct {
        const char *raw, *name;
        uint32_t flags;
    } cases[] = {
        {"building_collideCylinder_primitive0", "building", ENS_NAME_COLLIDE_CYLINDER},
        {"tree_collideBox.001", "tree.001", ENS_NAME_COLLIDE_BOX},
        {"Drone_collideBox.model", "Drone", ENS_NAME_COLLIDE_BOX | ENS_NAME_MODEL},
        {"Drone.model.002", "Drone.002", ENS_NAME_MODEL},
        {"Drone.model_primitive12", "Drone", ENS_NAME_MODEL},
        {"a_Center_of_Gravity_NOCAST_mirror", "a",
         ENS_NAME_CENTER_OF_GRAVITY | ENS_NAME_NO_CAST | ENS_NAME_MIRROR},
        {"a_collide_mesh_noshadow", "a", ENS_NAME_COLLIDE_MESH | ENS_NAME_NO_SHADOW},
        {"a_collide", "a", ENS_NAME_COLLIDE},
        {"guide-ignore.1", "guide-ignore.1", ENS_NAME_IGNORE},
        {"collide", "collide", 0},
        {"wallmirror", "wallmirror", 0},
        {"a_mirror_b", "a_mirror_b", 0},
        {"a_primitive", "a_primitive", 0},
        {"", "", 0},
    };
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        char name[64];
        assert_int_equal(ens_public_name(cases[i].raw, name), cases[i].flags);
        assert_string_equal(name, cases[i].name);
    }
}

static test_path listed_in(const char *path) {
    ens_shelf shelf = ens_shelf_make(NULL, test_loader(NULL));
    ens_library library = {.name = "kit", .path = path, .scale = 1};
    const ens_model_file *model;
    assert_int_equal(ens_library_list(&shelf, &library, &model), ENS_IO_OK);
    const char *names[32];
    size_t count = 0;
    for (size_t i = 0; i < library.entries.count; i++) {
        if (library.entries.items[i].is_listed) names[count++] = library.entries.items[i].name;
    }
    test_path joined = test_joined((ens_string_list){names, count});
    ens_library_free(&shelf, &library);
    ens_shelf_free(&shelf);
    return joined;
}

static void a_folder_lists_its_models_and_no_litter(void **state) {
    (void)state;
    const char *files[] = {"kit/a.gltf.glb",        "kit/B.GLB",        "kit/both.glb",
                           "kit/both.gltf",         "kit/red/door.glb", "kit/blue/door.glb",
                           "kit/blue/deep/key.glb", "kit/._a.glb",      "kit/__MACOSX/c.glb",
                           "kit/.git/d.glb",        "kit/e.png",        "kit/f_ignore.glb"};
    for (size_t i = 0; i < ENS_COUNT(files); i++) test_write(files[i], "never opened");
    assert_int_equal(symlink("..", "kit/red/loop"), 0);
    assert_string_equal(listed_in("kit").text, "B a key blue/door both red/door");
}

static void a_file_lists_its_marked_or_its_top_nodes(void **state) {
    (void)state;
    test_write("a.glb", "-root\n +ship.model\n  +sail\n *barrel\n +backdrop");
    assert_string_equal(listed_in("a.glb").text, "ship barrel");
    test_write("a.glb", "-scene\n -root\n  -ship\n   +hull\n  +rock\n  -Camera\n  +x_ignore");
    assert_string_equal(listed_in("a.glb").text, "ship rock");
    test_write("a.glb", "+ship\n +sail");
    assert_string_equal(listed_in("a.glb").text, "ship");
    test_write("a.glb", "+");
    assert_string_equal(listed_in("a.glb").text, "a");
}

static const ens_mesh *mesh_of(ens_scene *scene, const char *id) {
    const ens_mesh *mesh = ens_describe(scene, ens_find_piece(scene, id)).mesh;
    assert_non_null(mesh);
    return mesh;
}

static void any_node_and_the_whole_file_can_be_asked_for(void **state) {
    (void)state;
    test_write("fleet.glb", "+ship_nocast.model\n +mast\n  +flag\n +keel\n+rock");
    test_write_json("level.json",
                    "{'name': 'a', 'libraries': [{'name': 'k', 'url': 'fleet.glb', 'scale': 4}],"
                    "'pieces': [{'id': 's', 'mesh': 'ship'}, {'id': 'm', 'mesh': 'mast'},"
                    "{'id': 'f', 'mesh': 'fleet'}]}");
    ens_report report = {0};
    ens_level *level = test_load(NULL, &report);
    ens_scene *scene = ens_build(level, NULL, &report);
    assert_codes(&report, "");
    assert_string_equal(mesh_of(scene, "s")->node_name, "ship_nocast.model");
    assert_true(mesh_of(scene, "s")->flags & ENS_NAME_NO_CAST);
    assert_int_equal(mesh_of(scene, "s")->part_count, 4);
    assert_int_equal(mesh_of(scene, "m")->part_count, 2);
    assert_int_equal(mesh_of(scene, "f")->part_count, 5);
    assert_null(mesh_of(scene, "f")->node_name);
    assert_near(mesh_of(scene, "s")->bounds.max.y, 4, 0);
    assert_near(ens_batches(scene).items[0].matrices[0], 4, 0);
    ens_dispose(scene);
    ens_unload(level);
}

static void check_libraries(const char *libraries, const char *mesh, const char *codes) {
    test_write_json("level.json",
                    "{'name': 'a', 'libraries': [%s],\n'pieces': [{'id': 'a', "
                    "'mesh': '%s'}, {'id': 'b', 'mesh': '%s'}]}",
                    libraries, mesh, mesh);
    ens_report report = {0};
    ens_load_desc desc = {.path = "level.json", .models = test_loader(NULL), .env.cache = "cache"};
    ens_unload(ens_load(&desc, &report));
    assert_codes(&report, codes);
    ens_report_free(&report);
}

#define GOOD "{'name': 'good', 'url': 'My Kit'}"

static void library_faults_do_not_accuse_meshes(void **state) {
    (void)state;
    test_write("My Kit/crate.glb", "+crate");
    test_write("My Kit/broken.glb", "?");
    check_libraries(GOOD, "crate", "");
    check_libraries("{'name': 'k', 'url': '.\\\\my%20kit\\\\'}", "crate", "");
    check_libraries(GOOD, "tower", "unknown-mesh unknown-mesh");
    check_libraries("", "tower", "unknown-mesh unknown-mesh");
    check_libraries(GOOD, "broken", "bad-model");
    check_libraries(GOOD "," GOOD, "crate", "duplicate-library");
    check_libraries(GOOD ", {'name': 'twin', 'url': 'My Kit'}", "crate",
                    "ambiguous-mesh ambiguous-mesh");
    check_libraries(GOOD ", {'url': 'x'}", "tower", "no-library-name meshes-unchecked");
    check_libraries(GOOD ", {'name': 'x'}", "tower", "no-library-url meshes-unchecked");
    check_libraries("{'name': 'x', 'url': 'gone'}," GOOD, "crate", "library-unavailable");
    check_libraries("{'name': 'x', 'url': 'My Kit/broken.glb'}", "a", "bad-model meshes-unchecked");
    check_libraries("{'name': 'x', 'url': 'HTTP://kits.example/a.glb'}", "a",
                    "insecure-library-url meshes-unchecked");
    check_libraries("{'name': 'x', 'url': 'ftp://kits.example/a.glb'}", "a",
                    "unsupported-library-url meshes-unchecked");
}

static void https_is_read_from_the_cache_alone(void **state) {
    (void)state;
    const char *library = "{'name': 'x', 'url': 'https://kits.example/My%20Kit.glb?v=2'}";
    check_libraries(library, "crate", "library-unavailable meshes-unchecked");
    ens_arena arena = {0};
    const char *path = ens_library_cache_path(&(ens_env){.cache = "cache"}, &arena,
                                              "https://kits.example/My%20Kit.glb?v=2");
    assert_contains(path, "/My Kit.glb");
    test_write(path, "+crate");
    check_libraries(library, "crate", "");
    path = ens_library_cache_path(&(ens_env){.cache = "cache"}, &arena,
                                  "https://kits.example/..%2F..%2Fout.glb");
    assert_null(strstr(path, ".."));
    ens_arena_free(&arena);
}

static void only_the_models_in_use_are_opened(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'a', 'mesh': 'crate'}, {'id': 'b', 'mesh': 'crate'}]");
    int open_count = 0;
    ens_load_desc desc = {.path = "level.json", .models = test_loader(&open_count)};
    ens_level *level = ens_load(&desc, NULL);
    assert_int_equal(open_count, 1);
    assert_string_equal(test_joined(ens_level_files(level)).text, "kit kit/crate.glb level.json");
    ens_unload(level);
    assert_int_equal(open_count, 0);
}

static void with_no_loader_a_game_still_gets_paths(void **state) {
    (void)state;
    test_write("kit/crate.glb", "?");
    test_write("fleet.glb", "?");
    test_write_json("levels/a.json",
                    "{'name': 'a', 'libraries': [{'name': 'k', 'url': '../kit'},"
                    "{'name': 'f', 'url': '../fleet.glb'}],"
                    "'pieces': [{'id': 'c', 'mesh': 'crate'}, {'id': 's', 'mesh': 'ship'}]}");
    ens_report report = {0};
    ens_level *level = ens_load(&(ens_load_desc){.path = "levels/a.json"}, &report);
    ens_scene *scene = ens_build(level, NULL, &report);
    assert_codes(&report, "meshes-unchecked");
    assert_string_equal(mesh_of(scene, "c")->path, "levels/../kit/crate.glb");
    assert_string_equal(mesh_of(scene, "s")->path, "levels/../fleet.glb");
    assert_string_equal(mesh_of(scene, "s")->node_name, "ship");
    ens_dispose(scene);
    ens_unload(level);
    ens_report_free(&report);
}

static void the_caller_then_the_project_choose_a_url(void **state) {
    (void)state;
    const char *kits[] = {"own/crate.glb", "shared/crate.glb", "given/crate.glb"};
    for (size_t i = 0; i < ENS_COUNT(kits); i++) test_write(kits[i], "+crate");
    test_write_json("ensemble.project.json", "{'libraries': {'kit': 'shared'}}");
    const struct {
        const char *declared, *given, *path;
    } cases[] = {{"", NULL, "shared/crate.glb"},
                 {"{'name': 'kit', 'url': '../own'}", NULL, "shared/crate.glb"},
                 {"{'name': 'other', 'url': '../own'}", NULL, "a/../own/crate.glb"},
                 {"{'name': 'kit', 'url': '../own'}", "given", "given/crate.glb"}};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        test_write_json(
            "a/level.json",
            "{'name': 'a', 'libraries': [%s], 'pieces': [{'id': 'a', 'mesh': 'crate'}]}",
            cases[i].declared);
        ens_report report = {0};
        ens_load_desc desc = {.path = "a/level.json",
                              .libraries = &(ens_library_desc){"kit", cases[i].given},
                              .library_count = cases[i].given != NULL};
        ens_level *level = ens_load(&desc, &report);
        ens_scene *scene = ens_build(level, NULL, &report);
        assert_codes(&report, "");
        assert_string_equal(mesh_of(scene, "a")->path, cases[i].path);
        ens_dispose(scene);
        ens_unload(level);
    }
}

static void a_root_keeps_outside_files_unread(void **state) {
    (void)state;
    test_write("secret/crate.glb", "+crate");
    test_write("ensemble.project.json", "not even JSON");
    test_write("game/kit/pump.glb", "+pump");
    assert_int_equal(symlink("../../secret/crate.glb", "game/kit/crate.glb"), 0);
    test_write_json("game/a.json", "{'name': 'a', 'libraries': [{'name': 'k', 'url': 'kit'},"
                                   "{'name': 's', 'url': '../secret'}], 'pieces': ["
                                   "{'id': 'a', 'mesh': 'crate', 'library': 'k'}]}");
    ens_report report = {0};
    ens_unload(ens_load(&(ens_load_desc){.path = "game/a.json", .env.root = "game"}, &report));
    assert_codes(&report, "library-unavailable unknown-mesh");
    assert_contains(report.problems[0].message, "outside the root");
    ens_report_free(&report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(public_names_lose_their_suffixes),
        test_in_folder(a_folder_lists_its_models_and_no_litter),
        test_in_folder(a_file_lists_its_marked_or_its_top_nodes),
        test_in_folder(any_node_and_the_whole_file_can_be_asked_for),
        test_in_folder(library_faults_do_not_accuse_meshes),
        test_in_folder(https_is_read_from_the_cache_alone),
        test_in_folder(only_the_models_in_use_are_opened),
        test_in_folder(with_no_loader_a_game_still_gets_paths),
        test_in_folder(the_caller_then_the_project_choose_a_url),
        test_in_folder(a_root_keeps_outside_files_unread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
