#include "presets/scene/biome.h"

#include "base/math.h"
#include "base/text.h"
#include "json/value.h"

// clang-format off
static const struct {
    const char *name;
    double snow_share, lowest_snow;
    const char *covers[ENS_COVER_COUNT];
} biomes[] = {
    /* sea bed     sand       grass      meadow     thicket    upland     rock, light and dark  snow */
    {"temperate", 0.76, 170,
     {"#6f8f7c", "#ecd7a0", "#79a34f", "#96b35a", "#527f48", "#8c9a62", "#a29a8e", "#77736f", "#f4f7fb"}},
    {"tropical", 2, 4000,
     {"#6fb5a4", "#f6e8be", "#58ab45", "#8cc44c", "#2b7d45", "#4a8f4c", "#8c8578", "#605f5a", "#f4f7fb"}},
    {"alpine", 0.52, 90,
     {"#5f7a78", "#b9b4a3", "#6ba254", "#92b362", "#37704a", "#8c9672", "#9c9ca0", "#6e7079", "#f4f7fb"}},
    {"autumn", 0.76, 170,
     {"#75826c", "#e2cb98", "#a9ad4e", "#d0b257", "#b9692f", "#a08a5a", "#a2958a", "#776e69", "#f4f7fb"}},
    {"desert", 2, 4000,
     {"#8fa088", "#f0dcaa", "#e4c284", "#edd39b", "#c9a869", "#d6a068", "#c07f55", "#94593f", "#f4f7fb"}},
    {"tundra", 0.3, 30,
     {"#56686c", "#a7a59b", "#8e9a70", "#b0a97a", "#667a5e", "#8f8b7b", "#8f9096", "#65676f", "#f1f5fa"}},
    {"arctic", -1, -1000,
     {"#56707e", "#c4d2da", "#e8eef5", "#f4f7fb", "#d5e1ee", "#e8eef5", "#8b909a", "#5d626e", "#f1f5fa"}},
    {"volcanic", 2, 4000,
     {"#353d40", "#56514e", "#5f7a45", "#7d8548", "#3c5a3a", "#57504c", "#5c504c", "#363233", "#f4f7fb"}},
};
// clang-format on

bool ens_find_biome(const char *name, ens_biome *biome) {
    size_t index = ENS_COUNT(biomes) - 1;
    while (index > 0 && !ens_same(biomes[index].name, name)) index--;
    biome->snow_share = biomes[index].snow_share;
    biome->lowest_snow = biomes[index].lowest_snow;
    for (size_t i = 0; i < ENS_COVER_COUNT; i++) {
        ens_parse_color(biomes[index].covers[i], &biome->covers[i]);
    }
    return ens_same(biomes[index].name, name);
}

void ens_list_biomes(ens_buffer *text) {
    for (size_t i = 0; i < ENS_COUNT(biomes); i++) {
        ens_buffer_format(text, "%s%s", i > 0 ? ", " : "", biomes[i].name);
    }
}

/* 0 up to `from`, and 1 from `to` on. */
static double smooth_step(double from, double to, double value) {
    double t = ens_clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static ens_vec3 mix(ens_vec3 a, ens_vec3 b, double share) {
    return ens_vec3_add(a, ens_vec3_scale(ens_vec3_sub(b, a), share));
}

static double lattice_value(double x, double z) {
    const int64_t cell[] = {(int64_t)x, (int64_t)z};
    return (double)(ens_hash(cell, sizeof cell, 0) >> 40) / (1 << 23) - 1;
}

/* From -1 to 1, in blots about `size` metres across. They fade where vertices are too far apart to
 * show them. */
static double blots(const ens_land_spot *spot, double size) {
    double strength = 1 - smooth_step(0.4, 1, spot->spacing / size);
    if (strength <= 0) return 0;
    /* Turned, so that the lattice lines up with no triangle. */
    double x = (0.8 * spot->at.x + 0.6 * spot->at.z) / size + size;
    double z = (0.8 * spot->at.z - 0.6 * spot->at.x) / size;
    double column = floor(x), row = floor(z);
    double across = smooth_step(0, 1, x - column), down = smooth_step(0, 1, z - row);
    double north =
        lattice_value(column, row) * (1 - across) + lattice_value(column + 1, row) * across;
    double south =
        lattice_value(column, row + 1) * (1 - across) + lattice_value(column + 1, row + 1) * across;
    return strength * (north * (1 - down) + south * down);
}

ens_vec3 ens_biome_color(const ens_biome *biome, double base, double top,
                         const ens_land_spot *spot) {
    const ens_vec3 *covers = biome->covers;
    double broad = blots(spot, 310), middling = blots(spot, 83);
    double small = blots(spot, 21), fine = blots(spot, 5.3);
    double ragged = 0.55 * middling + 0.3 * small + 0.15 * fine;
    /* The sine of the slope. Far off, wide triangles flatten it. */
    double steepness = sqrt(fmax(1 - spot->normal.y * spot->normal.y, 0));
    steepness *= 1 + 0.25 * smooth_step(8, 100, spot->spacing);

    double meadow =
        smooth_step(-0.3, 0.7, 0.35 * broad + 0.4 * small + 0.25 * fine - 0.3 * middling);
    ens_vec3 color = mix(covers[ENS_COVER_GRASS], covers[ENS_COVER_MEADOW], meadow);
    double thicket = smooth_step(0.1, 0.55, 0.7 * ragged - 0.45 * broad + 0.6 * steepness);
    color = mix(color, covers[ENS_COVER_THICKET], 0.8 * thicket);

    double low = fmax(base, spot->sea_level);
    double snow_line = fmax(biome->snow_share * (top - low), biome->lowest_snow);
    double band = fmax(0.3 * fmin(snow_line, top - low), 10);
    /* In bands above the snow line. */
    double height = (spot->at.y - low - snow_line) / band + 0.25 * ragged + 0.2 * broad;
    color = mix(color, covers[ENS_COVER_UPLAND], smooth_step(-1.2, -0.4, height));

    double above_sea = spot->at.y - spot->sea_level;
    double beach = 1.3 + 0.9 * ragged + 0.03 * spot->spacing;
    /* An edge that is sharper than the rise from one vertex to the next would be jagged. */
    double blur = 0.3 * beach + 0.6 * steepness * spot->spacing;
    color = mix(covers[ENS_COVER_SAND], color, smooth_step(beach - blur, beach + blur, above_sea));

    ens_vec3 rock = mix(covers[ENS_COVER_ROCK], covers[ENS_COVER_DARK_ROCK],
                        smooth_step(-0.6, 0.8, 0.5 * small + 0.4 * fine - 0.3 * middling));
    double bareness = steepness + 0.09 * ragged + 0.22 * smooth_step(-0.9, 0, height);
    color = mix(color, rock, smooth_step(0.56, 0.68, bareness));

    double snow = smooth_step(-0.05, 0.2, height) * (1 - smooth_step(0.55, 0.75, steepness));
    color = mix(color, covers[ENS_COVER_SNOW], snow * smooth_step(0, beach, above_sea));
    return mix(covers[ENS_COVER_SEA_BED], color, smooth_step(-9, -0.5, above_sea));
}
