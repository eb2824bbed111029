/* Our examples and the real documents, each held to the world that it is packed into. */
#include "likeness.h"

#include "base/text.h"
#include "json/document.h"
#include "stage.h"

static void every_example_packs_whole(void **state) {
    (void)state;
    static const char *const examples[] = {"level.json",
                                           "botanic-garden/garden.json",
                                           "dungeon/dungeon.json",
                                           "fortress/fortress.json",
                                           "fortress/night-raid.json",
                                           "standard-scene/scene.json",
                                           "standard-scene/yard.json",
                                           "village/village.json",
                                           "village/hillside.json"};
    size_t draws = 0;
    for (size_t i = 0; i < ENS_COUNT(examples); i++) {
        test_path path;
        snprintf(path.text, sizeof path.text, "%s/%s", STARTER_FOLDER, examples[i]);
        draws += assert_packs_whole(packable(path.text));
    }
    assert_true(draws > 1000);
}

/* Three of their libraries are not to be had, so a wedge stands for each mesh. */
static void write_stand_ins(const char *path) {
    write_kit();
    char *wedge = test_read("kit/wedge.gltf", NULL);
    ens_json_doc *doc = ens_json_load(NULL, path, NULL);
    assert_non_null(doc);
    const ens_json *pieces = ens_json_get(&doc->root, "pieces");
    ENS_JSON_EACH (piece, pieces) {
        const ens_json *launchpad = ens_json_get(ens_json_get(piece, "features"), "launchpad");
        const char *names[] = {ens_get_string(piece, "mesh", "wedge"),
                               ens_get_string(launchpad, "craft", "wedge")};
        for (size_t i = 0; i < ENS_COUNT(names); i++) {
            test_path file;
            snprintf(file.text, sizeof file.text, "kit/%s.gltf", names[i]);
            test_write(file.text, wedge);
        }
    }
    ens_json_free(doc);
    free(wedge);
}

static void every_real_document_packs_whole(void **state) {
    (void)state;
    static const char *const names[] = {"city-block",  "land-and-sky",   "ocean-rig",
                                        "pirate-cove", "standard-scene", "terrain-test"};
    test_path pirate = test_data("kits/kenney-pirate"), roads = test_data("kits/kenney-city-roads");
    test_path shops = test_data("kits/kenney-city-commercial");
    const ens_library_desc libraries[] = {{"pirate", pirate.text},    {"roads", roads.text},
                                          {"commercial", shops.text}, {"sample", "kit"},
                                          {"suburban", "kit"},        {"industrial", "kit"}};
    write_stand_ins(test_data("ensembles/ocean-rig.json").text);
    write_stand_ins(test_data("ensembles/city-block.json").text);
    test_write("project.json", "{\"presets\": [\"scene\", \"interactive\", \"combat\"]}");
    size_t draws = 0;
    for (size_t i = 0; i < ENS_COUNT(names); i++) {
        char name[64];
        snprintf(name, sizeof name, "ensembles/%s.json", names[i]);
        test_path path = test_data(name);
        ens_load_desc desc = packable(path.text);
        desc.project = "project.json";
        desc.libraries = libraries;
        desc.library_count = ENS_COUNT(libraries);
        draws += assert_packs_whole(desc);
    }
    assert_true(draws > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_example_packs_whole),
        test_in_folder(every_real_document_packs_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
