/* What the games share: they load and build a level, and print its problems' codes. */
#ifndef TEST_LINKING_GAME_H
#define TEST_LINKING_GAME_H

#include <ensemble/core.h>
#include <stdio.h>

static inline int play(const ens_load_desc *load, const ens_build_desc *build) {
    ens_report report = {0};
    ens_level *level = ens_load(load, &report);
    ens_scene *scene = ens_build(level, build, &report);
    if (ens_level_is_stale(level)) ens_reload(scene, NULL, &report);
    ens_advance(scene, 1);
    printf("%zu pieces, %zu batches\n", ens_piece_count(scene), ens_batches(scene).count);
    for (size_t i = 0; i < report.count; i++) {
        printf("%s %s\n", report.problems[i].code, report.problems[i].path);
    }
    int status = report.errors > 0;
    ens_dispose(scene);
    ens_unload(level);
    ens_report_free(&report);
    return status;
}

#endif
