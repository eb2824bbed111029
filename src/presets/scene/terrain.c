/* Gives the world the vocabulary's height function, and a biome's colours to go with it. */
#include "base/math.h"
#include "ensemble/vocab_scene.h"
#include "json/value.h"
#include "presets/scene/biome.h"
#include "presets/scene/features.h"
#include "world/attachment.h"

/* As shares of the lengths that the two frequencies give. */
#define SPACING_OF_DETAIL 0.012
#define REACH_OF_HILLS 22.0

typedef struct terrain {
    ens_attachment on;
    ens_scenery scenery;
    ens_terrain shape; /* for a piece at the world's origin */
    ens_biome biome;
    bool has_biome;
    double sea_level; /* above the piece; NAN: the water's */
} terrain;

static double height_at(const void *user, ens_vec3 origin, double x, double z) {
    ens_terrain shape = ((const terrain *)user)->shape;
    shape.origin = ens_vec3_add(shape.origin, origin);
    return ens_terrain_height(&shape, x, z);
}

static ens_vec3 color_at(const void *user, ens_vec3 origin, const ens_land_spot *spot) {
    const terrain *self = user;
    if (!self->has_biome) return self->biome.covers[ENS_COVER_UPLAND];
    ens_land_spot here = *spot;
    if (!isnan(self->sea_level)) here.sea_level = origin.y + self->sea_level;
    double base = origin.y + self->shape.origin.y;
    double top = base + self->shape.gross_amplitude + self->shape.detail_amplitude;
    return ens_biome_color(&self->biome, base, top, &here);
}

static void choose_biome(ens_context *context, terrain *self) {
    const char *name = ens_get_string(context->settings, "biome", "temperate");
    self->has_biome = ens_get_bool(context->settings, "biome", true);
    if (ens_find_biome(name, &self->biome)) return;
    ens_buffer message = {.alloc = self->on.world->alloc};
    ens_buffer_format(&message, "there is no biome \"%s\", so it is the first of: ", name);
    ens_list_biomes(&message);
    if (message.failed) {
        ens_fail(context, ENS_NO_MEMORY);
    } else {
        ens_warn(context, "biome", "unknown-biome", ens_buffer_text(&message));
    }
    ens_buffer_free(&message);
}

static void remove_terrain(void *handle) {
    terrain *self = handle;
    ens_scenery_remove(self->on.world, &self->scenery);
}

void *ens_bind_terrain(ens_context *context) {
    terrain *self = ens_bind_to_world(context, sizeof *self);
    if (!self) return NULL;
    self->shape = ens_terrain_of(context->settings, (ens_vec3){0});
    self->sea_level = ens_get_number(context->settings, "biomeSeaLevel", NAN) -
                      ens_describe(context->scene, context->piece).pose.at.y;
    choose_biome(context, self);

    double finest = fmax(fmax(self->shape.detail_frequency, self->shape.gross_frequency), 1e-9);
    double broadest = fmax(self->shape.gross_frequency, 1e-9);
    double hills = self->shape.gross_amplitude, detail = self->shape.detail_amplitude;
    ens_relief relief = {
        .height = height_at,
        .color = color_at,
        .user = self,
        .spacing = ens_clamp(SPACING_OF_DETAIL / finest, 0.0625, 2),
        .reach = ens_clamp(REACH_OF_HILLS / broadest, 2000, 40000),
        .lowest = self->shape.origin.y + fmin(hills, 0) + fmin(detail, 0),
        .highest = self->shape.origin.y + fmax(hills, 0) + fmax(detail, 0),
    };
    self->scenery = (ens_scenery){.kind = ENS_SCENERY_RELIEF, .relief = relief};
    bool added = ens_scenery_add(self->on.world, self->on.entity, &self->scenery);
    return ens_finish_bind(context, added ? NULL : ENS_NO_MEMORY, remove_terrain, self);
}
