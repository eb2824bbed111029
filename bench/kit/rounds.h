/* The frame of both C sides of the kit benchmark. Each defines the three functions below. */
#ifndef BENCH_KIT_ROUNDS_H
#define BENCH_KIT_ROUNDS_H

#include "../stopwatch.h"
#include "base/number.h"

#include <stdio.h>

enum { ROUNDS = 15 };

typedef struct summary {
    size_t triangles;
    ens_bounds bounds;
} summary;

static void *load_model(const char *path);
static summary summarize(const void *model);
static void free_model(void *model);

static void print_summary(summary model) {
    ens_vec3 min = model.bounds.min, max = model.bounds.max;
    const double numbers[] = {min.x, min.y, min.z, max.x, max.y, max.z};
    printf("[%zu", model.triangles);
    for (size_t i = 0; i < ENS_COUNT(numbers); i++) printf(", %s", ens_number(numbers[i]).text);
    putchar(']');
}

/* A round holds the whole kit in memory at once, as a game would. */
static bool time_rounds(char **paths, size_t count) {
    void **models = ens_alloc(NULL, count, sizeof *models);
    double times[ROUNDS];
    bool works = models != NULL;
    printf("{\"models\": [");
    for (int round = 0; works && round < ROUNDS; round++) {
        double start = milliseconds();
        for (size_t i = 0; i < count; i++) models[i] = load_model(paths[i]);
        times[round] = milliseconds() - start;
        for (size_t i = 0; i < count; i++) {
            if (!models[i]) {
                fprintf(stderr, "cannot load %s\n", paths[i]);
                works = false;
                continue;
            }
            if (round == 0 && i > 0) putchar(',');
            if (round == 0) print_summary(summarize(models[i]));
            free_model(models[i]);
        }
    }
    if (works) printf("], \"milliseconds\": %s}\n", ens_number(median(times, ROUNDS)).text);
    ens_free(NULL, models);
    return works;
}

#endif
