/* What the benchmarks in C share. Define _POSIX_C_SOURCE before any include. */
#ifndef BENCH_STOPWATCH_H
#define BENCH_STOPWATCH_H

#include "base/memory.h"

#include <time.h>

static inline double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline int compare_times(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* It sorts them. */
static inline double median(double *times, size_t count) {
    ens_sort(times, count, sizeof *times, compare_times);
    return times[count / 2];
}

#endif
