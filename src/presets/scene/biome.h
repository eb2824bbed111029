/* The colours of terrain, by height and slope. */
#ifndef ENS_PRESETS_SCENE_BIOME_H
#define ENS_PRESETS_SCENE_BIOME_H

#include "base/buffer.h"
#include "world/environment.h"

typedef enum ens_cover {
    ENS_COVER_SEA_BED,
    ENS_COVER_SAND,
    ENS_COVER_GRASS,
    ENS_COVER_MEADOW,
    ENS_COVER_THICKET,
    ENS_COVER_UPLAND,
    ENS_COVER_ROCK,
    ENS_COVER_DARK_ROCK,
    ENS_COVER_SNOW,
    ENS_COVER_COUNT
} ens_cover;

typedef struct ens_biome {
    ens_vec3 covers[ENS_COVER_COUNT]; /* linear */
    /* Snow starts at this share of the land's rise, and no less than so many metres up. */
    double snow_share, lowest_snow;
} ens_biome;

/* False, and the temperate one, if there is none of that name. */
bool ens_find_biome(const char *name, ens_biome *biome);

/* Their names, with commas between. */
void ens_list_biomes(ens_buffer *text);

/* For land that lies between the heights `base` and `top`. */
ens_vec3 ens_biome_color(const ens_biome *biome, double base, double top,
                         const ens_land_spot *spot);

#endif
