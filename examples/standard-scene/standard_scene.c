/* The standard scene (sun, sky, ground and camera), embedded in a game and built under a level.
 *
 *     standard_scene build/starter/standard-scene/yard.json
 */
#include <ensemble/core.h>
#include <ensemble/vocab_scene.h>
#include <stdio.h>

/* The bytes of scene.json, which the build lists in this file. In C23, that is #embed. */
static const unsigned char standard_scene[] = {
#include "scene.json.inc"
};

static void print_pieces(ens_scene *scene) {
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_piece_info piece = ens_describe(scene, ens_piece_at(scene, i));
        const double *at = &piece.matrix.m[12];
        printf("%s at %g %g %g", piece.id, at[0], at[1], at[2]);
        for (size_t j = 0; j < ens_json_count(piece.features); j++) {
            printf(" +%s", ens_json_key(ens_json_at(piece.features, j)));
        }
        putchar('\n');
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: standard_scene LEVEL\n", stderr);
        return 2;
    }
    ens_report report = {0};
    ens_registry *registry = ens_registry_make(NULL);
    if (!registry || !ens_add_scene_vocab(registry, &report)) return 1;

    /* The one call. It reads no file. */
    ens_level *standard = ens_load(&(ens_load_desc){.text = standard_scene,
                                                    .text_size = sizeof standard_scene,
                                                    .project = "",
                                                    .registry = registry},
                                   &report);
    ens_scene *stage = ens_build(standard, NULL, &report);

    /* Wherever the level is put, its `placement` lands it on that scene's ground. */
    ens_level *level = ens_load(&(ens_load_desc){.path = argv[1], .registry = registry}, &report);
    ens_build_desc landing = {.insertion.at = {0, 100, 0}, .samplers = ens_scene_samplers(stage)};
    ens_scene *scene = ens_build(level, &landing, &report);

    for (size_t i = 0; i < report.count; i++) fprintf(stderr, "%s\n", report.problems[i].summary);
    print_pieces(stage);
    print_pieces(scene);

    int status = report.errors > 0;
    ens_dispose(scene);
    ens_dispose(stage);
    ens_unload(level);
    ens_unload(standard);
    ens_registry_free(registry);
    ens_report_free(&report);
    return status;
}
