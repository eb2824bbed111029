/* What our side and Embree's share, so that both are timed alike. Each is run in the folder of the
 * input, leaves its answers there as doubles, and prints its times as the members of an object. */
#ifndef BENCH_RAYS_SIDE_H
#define BENCH_RAYS_SIDE_H

#include "../stopwatch.h"
#include "base/files.h"

#include <stdio.h>
#include <stdlib.h>

enum { BUILDS = 5, TICKS = 120 };

/* A ray, or a walk. */
typedef struct start {
    float from[3], direction[3];
} start;

static inline void insist(bool is_fine, const char *what) {
    if (is_fine) return;
    fprintf(stderr, "cannot %s\n", what);
    exit(1);
}

static inline ens_buffer read_input(const char *name) {
    ens_buffer bytes = {0};
    insist(ens_file_load(NULL, name, &bytes, NULL), "read the input");
    return bytes;
}

/* Runs `answer` on a tenth of an input to warm up, and then on all of it by the clock. Each start
 * has `width` numbers for its answer. */
static inline void time_answers(const char *name, size_t width,
                                void (*answer)(void *user, const start *, double *), void *user) {
    ens_buffer input = read_input(name);
    const start *starts = (const start *)input.bytes;
    size_t count = input.size / sizeof *starts;
    double *answers = ens_alloc_zeroed(NULL, count * width, sizeof *answers);
    insist(answers, "hold the answers");
    for (size_t i = 0; i < count / 10; i++) answer(user, &starts[i], &answers[i * width]);
    double began = milliseconds();
    for (size_t i = 0; i < count; i++) answer(user, &starts[i], &answers[i * width]);
    printf(", \"%s\": %f", name, milliseconds() - began);

    char path[32];
    snprintf(path, sizeof path, "%s.answers", name);
    insist(ens_file_save(NULL, path, answers, count * width * sizeof *answers, NULL), "write");
    ens_free(NULL, answers);
    ens_buffer_free(&input);
}

#endif
