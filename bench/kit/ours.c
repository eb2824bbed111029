/* Our side of the kit benchmark: bench_kit MODEL... See run.mjs. */
#define _POSIX_C_SOURCE 200809L

#include "ensemble/kit.h"
#include "rounds.h"

static void *load_model(const char *path) {
    return ens_model_load(&(ens_model_desc){.path = path}, NULL);
}

static summary summarize(const void *model) {
    const ens_model *loaded = model;
    return (summary){loaded->triangle_count, loaded->bounds};
}

static void free_model(void *model) {
    ens_model_release(model);
}

int main(int argc, char **argv) {
    return !time_rounds(argv + 1, (size_t)argc - 1);
}
