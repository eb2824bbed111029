/* A game that is built outside the checkout. It counts the pieces of each mesh. */
#include <ensemble/core.h>
#ifdef WITH_KIT
#include <ensemble/kit.h>
#endif

#include <stdio.h>

int main(int count, char **words) {
    if (count != 2) return 2;
    ens_report report = {0};
    ens_load_desc desc = {.path = words[1]};
#ifdef WITH_KIT
    desc.models = ens_kit_loader();
#endif
    ens_level *level = ens_load(&desc, &report);
    ens_scene *scene = ens_build(level, NULL, &report);
    ens_batch_list batches = ens_batches(scene);
    for (const ens_batch *batch = batches.items; batch < batches.items + batches.count; batch++) {
        bool is_measured = batch->mesh->bounds.min.x <= batch->mesh->bounds.max.x;
        printf("%zu %s%s\n", batch->count, batch->mesh->name, is_measured ? ", measured" : "");
    }
    for (size_t i = 0; i < report.count; i++) fprintf(stderr, "%s\n", report.problems[i].summary);
    int status = report.errors > 0;
    ens_dispose(scene);
    ens_unload(level);
    ens_report_free(&report);
    return status;
}
