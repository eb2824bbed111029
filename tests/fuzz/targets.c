#include "fuzz.h"

#include <glob.h>
#include <stdio.h>

const fuzz_target fuzz_targets[FUZZ_TARGET_COUNT] = {
    {"json", fuzz_json, "json", 60, 1000, {"examples/dungeon/door.json"}},
    {"schema", fuzz_schema, "schema", 20, 1000, {0}},
    {"ensemble", fuzz_ensemble, "ensemble", 5, 300, {"tests/e2e/levels/*.json"}},
    {"gltf", fuzz_gltf, "gltf", 25, 1500, {"web/contracts/kit.gltf"}},
    {"world",
     fuzz_world,
     "world",
     5,
     2500,
     {"tests/stored/world-*.json", "tests/world/document/format-*.json"}},
    {"snapshot", fuzz_snapshot, "components", 5, 200, {0}},
    {"checkpoint", fuzz_checkpoint, "components", 5, 0, {"tests/stored/checkpoint-*.json"}},
    {"room", fuzz_room, "components", 5, 0, {0}},
};

void fuzz_each_sample(const fuzz_target *target, void (*each)(void *user, const char *path),
                      void *user) {
    char pattern[1024];
    glob_t files;
    snprintf(pattern, sizeof pattern, FUZZ_FOLDER "seeds/%s/*", target->name);
    glob(pattern, 0, NULL, &files);
    snprintf(pattern, sizeof pattern, FUZZ_FOLDER "found/%s/*", target->name);
    glob(pattern, GLOB_APPEND, NULL, &files);
    for (size_t i = 0; i < ENS_COUNT(target->borrowed) && target->borrowed[i]; i++) {
        snprintf(pattern, sizeof pattern, TEST_SOURCE "/%s", target->borrowed[i]);
        FUZZ_CHECK(glob(pattern, GLOB_APPEND, NULL, &files) == 0);
    }
    for (size_t i = 0; i < files.gl_pathc; i++) each(user, files.gl_pathv[i]);
    globfree(&files);
}
