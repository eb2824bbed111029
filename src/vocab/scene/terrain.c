/* The terrain's height function. Valleys wind along the lines where one broad noise is zero, the
 * land rises from them into ridges, and the roughness grows with the rise.
 *
 * Levels are placed on these heights, so a change to any number here moves them. */
#include "ensemble/vocab_scene.h"

#include "base/memory.h"
#include "vocab/scene/chance.h"

/* Noise cells to a unit of frequency. A hill spans a few units, which keeps its slopes walkable. */
#define GROSS_CELLS 0.27
#define DETAIL_CELLS 0.3

/* Farther out a double has too few digits for the noise, and the land is level. */
#define FARTHEST_GROUND 1e15

typedef struct spot {
    double x, z;
} spot;

/* Sixteen directions, none along an axis, where the lattice would show. */
static const spot slopes[16] = {
    {0.981, 0.195},   {0.831, 0.556},   {0.556, 0.831},   {0.195, 0.981},
    {-0.195, 0.981},  {-0.556, 0.831},  {-0.831, 0.556},  {-0.981, 0.195},
    {-0.981, -0.195}, {-0.831, -0.556}, {-0.556, -0.831}, {-0.195, -0.981},
    {0.195, -0.981},  {0.556, -0.831},  {0.831, -0.556},  {0.981, -0.195}};

static inline double slope_at(uint32_t corner, double x, double z) {
    corner = (corner ^ (corner >> 16)) * 0x7FEB352Du;
    corner = (corner ^ (corner >> 15)) * 0x846CA68Bu;
    return slopes[corner >> 28].x * x + slopes[corner >> 28].z * z;
}

static inline double ease(double t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

static inline double blend(double from, double to, double t) {
    return from + (to - from) * t;
}

static inline int64_t cell_of(double value) {
    int64_t cell = (int64_t)value;
    return cell - (value < (double)cell);
}

/* Gradient noise, inside -0.71 to 0.71, and zero at (0, 0) for every seed. */
static double noise(uint32_t seed, spot at) {
    const uint32_t step_x = 0x9E3779B1u;
    const uint32_t step_z = 0x85EBCA77u;
    int64_t column = cell_of(at.x);
    int64_t row = cell_of(at.z);
    double x = at.x - (double)column;
    double z = at.z - (double)row;
    uint32_t corner = seed + (uint32_t)column * step_x + (uint32_t)row * step_z;
    double across = ease(x);
    double north = blend(slope_at(corner, x, z), slope_at(corner + step_x, x - 1, z), across);
    corner += step_z;
    double south =
        blend(slope_at(corner, x, z - 1), slope_at(corner + step_x, x - 1, z - 1), across);
    return blend(north, south, ease(z));
}

static inline uint32_t next_seed(uint32_t *seed) {
    *seed = *seed * 747796405u + 2891336453u;
    return *seed;
}

/* About twice as fine, and turned so that no two octaves line up. */
static inline spot next_octave(spot at) {
    return (spot){1.62 * at.x - 1.21 * at.z, 1.21 * at.x + 1.62 * at.z};
}

/* 0 along the valley floors, rising toward 1. */
static double upland(uint32_t *seed, spot at) {
    static const double shares[] = {1, 0.42, 0.17, 0.07};
    double sum = 0;
    for (size_t i = 0; i < ENS_COUNT(shares); i++) {
        sum += shares[i] * noise(next_seed(seed), at);
        at = next_octave(at);
    }
    double square = sum * sum < 0.36 ? sum * sum : 0.36;
    return (1 + 0.024 / 0.36) * square / (square + 0.024);
}

/* 0 to 1, with rounded crests. Each octave shows most on the heights of the one before. */
static double ridges(uint32_t *seed, spot at) {
    static const double shares[] = {0.62, 0.27, 0.11};
    double sum = 0;
    double strength = 1;
    at = (spot){at.x * 0.7 + 0.37, at.z * 0.7 + 0.61};
    for (size_t i = 0; i < ENS_COUNT(shares); i++) {
        at = next_octave(at);
        double value = noise(next_seed(seed), at);
        double crest = 1 - 1.4 * sqrt(value * value + 0.0004);
        crest *= 0.3 + 0.7 * crest;
        sum += shares[i] * strength * crest;
        strength = 0.4 + 0.6 * crest;
    }
    return sum;
}

/* 0 to 1. */
static double roughness(uint32_t *seed, spot at) {
    static const double shares[] = {0.43, 0.175, 0.07, 0.028};
    double sum = 0.5;
    for (size_t i = 0; i < ENS_COUNT(shares); i++) {
        sum += shares[i] * noise(next_seed(seed), at);
        at = next_octave(at);
    }
    return sum;
}

static inline bool is_in_reach(spot at) {
    return fabs(at.x) < FARTHEST_GROUND && fabs(at.z) < FARTHEST_GROUND;
}

double ens_terrain_height(const ens_terrain *terrain, double x, double z) {
    spot offset = {x - terrain->origin.x, z - terrain->origin.z};
    double gross_cells = terrain->gross_frequency * GROSS_CELLS;
    double detail_cells = terrain->detail_frequency * DETAIL_CELLS;
    spot gross = {offset.x * gross_cells, offset.z * gross_cells};
    spot detail = {offset.x * detail_cells, offset.z * detail_cells};
    if (!is_in_reach(gross) || !is_in_reach(detail)) return terrain->origin.y;

    uint32_t seed = (uint32_t)chance_mix(2, terrain->seed);
    double rise = upland(&seed, gross);
    double hills = rise * (0.45 + 0.55 * ridges(&seed, gross));
    double footing = (sqrt(80 * rise + 1) - 1) / 8; /* 0 to 1 as well, but sooner */
    double rough = footing * roughness(&seed, detail);
    return terrain->origin.y + terrain->gross_amplitude * hills + terrain->detail_amplitude * rough;
}

ens_terrain ens_terrain_of(const ens_json *settings, ens_vec3 origin) {
    double stretch = ens_get_number(settings, "horizScale", 8);
    ens_terrain terrain = {
        .origin = origin,
        .seed = chance_seed(settings, 111),
        .gross_frequency = ens_get_number(settings, "grossScale", 0.015) / stretch,
        .gross_amplitude = ens_get_number(settings, "grossAmplitude", 250),
        .detail_frequency = ens_get_number(settings, "detailScale", 0.09) / stretch,
        .detail_amplitude = ens_get_number(settings, "detailAmplitude", 45)};
    if (ens_get_bool(settings, "center", false)) {
        terrain.origin.y -= (terrain.gross_amplitude + terrain.detail_amplitude) / 2;
    }
    return terrain;
}
