/* Prints where each model of a level stands, with the core alone: placements level.json */
#include <ensemble/core.h>
#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: placements LEVEL\n", stderr);
        return 2;
    }
    ens_report report = {0};
    ens_level *level = ens_load(&(ens_load_desc){.path = argv[1]}, &report);
    ens_scene *scene = ens_build(level, NULL, &report);
    for (size_t i = 0; i < report.count; i++) fprintf(stderr, "%s\n", report.problems[i].summary);

    ens_batch_list batches = ens_batches(scene);
    for (size_t i = 0; i < batches.count; i++) {
        const ens_batch *batch = &batches.items[i];
        /* Hand this path to your own model loader. */
        printf("%s: %s\n", batch->mesh->name, batch->mesh->path ? batch->mesh->path : "(missing)");
        for (size_t j = 0; j < batch->count; j++) {
            const float *matrix = &batch->matrices[16 * j];
            const char *id = ens_describe(scene, batch->pieces[j]).id;
            printf("  %s at %g %g %g\n", id, matrix[12], matrix[13], matrix[14]);
        }
    }

    int status = report.errors > 0;
    ens_dispose(scene);
    ens_unload(level);
    ens_report_free(&report);
    return status;
}
