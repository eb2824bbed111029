/* Randomness with no state: a draw depends only on its seed and on what it is drawn for. */
#ifndef ENS_VOCAB_CHANCE_H
#define ENS_VOCAB_CHANCE_H

#include "ensemble/core.h"

#include <math.h>

/* To draw for several things, pass each result on as the next seed. */
static inline uint64_t chance_mix(uint64_t seed, uint64_t value) {
    uint64_t bits = seed + (value + 1) * 0x9E3779B97F4A7C15u;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return bits ^ (bits >> 31);
}

/* From 0 up to, but never, 1. */
static inline double chance_unit(uint64_t bits) {
    return (double)(bits >> 11) * 0x1p-53;
}

/* The `seed` setting, wrapped to 32 bits. */
static inline uint32_t chance_seed(const ens_json *settings, double fallback) {
    double seed = ens_get_number(settings, "seed", fallback);
    return (uint32_t)(int64_t)(fabs(seed) < 0x1p62 ? seed : fallback);
}

#endif
