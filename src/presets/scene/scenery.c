/* The world-wide features. Their defaults are in the vocabulary's schemas, and so in `settings`. */
#include "base/math.h"
#include "base/text.h"
#include "presets/scene/features.h"
#include "world/attachment.h"
#include "world/environment.h"

#include <string.h>

#define CLOUD_ALTITUDE 900

typedef struct bound_scenery {
    ens_attachment on;
    ens_scenery scenery;
    ens_model_image image; /* a ground's */
    char image_bytes[];
} bound_scenery;

static void remove_scenery(void *handle) {
    bound_scenery *bound = handle;
    ens_scenery_remove(bound->on.world, &bound->scenery);
}

static bound_scenery *bind_with_room(ens_context *context, ens_scenery scenery, size_t room) {
    bound_scenery *bound = ens_bind_to_world(context, sizeof *bound + room);
    if (!bound) return NULL;
    bound->scenery = scenery;
    bool added = ens_scenery_add(bound->on.world, bound->on.entity, &bound->scenery);
    return ens_finish_bind(context, added ? NULL : ENS_NO_MEMORY, remove_scenery, bound);
}

static bound_scenery *bind_scenery(ens_context *context, ens_scenery scenery) {
    return bind_with_room(context, scenery, 0);
}

void ens_update_time(ens_context *context, void *handle) {
    const ens_attachment *on = handle;
    if (on) on->world->time = context->clock->time;
}

static bound_scenery *bind_moving(ens_context *context, ens_scenery scenery) {
    bound_scenery *bound = bind_scenery(context, scenery);
    ens_update_time(context, bound);
    return bound;
}

static double number(const ens_context *context, const char *key) {
    return ens_get_number(context->settings, key, 0);
}

static ens_vec3 color(const ens_context *context, const char *key) {
    return ens_get_color(context->settings, key, (ens_vec3){1, 1, 1});
}

void *ens_bind_sun(ens_context *context) {
    ens_sun sun = {
        .present = true,
        .toward = {-0.4, 1, 0.3},
        .intensity = number(context, "intensity"),
        .shadow_darkness = number(context, "shadowDarkness"),
        .active_distance = number(context, "activeDistance"),
        .shadow_size = (int)ens_clamp(number(context, "shadowTextureSize"), 0, ENS_MAX_IMAGE_SIDE),
        .cascades = (int)ens_clamp(number(context, "numCascades"), 0, 16),
    };
    return bind_scenery(context, (ens_scenery){.kind = ENS_SCENERY_SUN, .sun = sun});
}

void *ens_bind_light(ens_context *context) {
    ens_sky_fill fill = {
        .present = true,
        .color = color(context, "diffuse"),
        .intensity = number(context, "intensity"),
    };
    return bind_scenery(context, (ens_scenery){.kind = ENS_SCENERY_FILL, .fill = fill});
}

void *ens_bind_camera(ens_context *context) {
    ens_sin_cos heading = ens_sin_cos_degrees(number(context, "heading"));
    ens_sin_cos elevation = ens_sin_cos_degrees(number(context, "elevation"));
    ens_vec3 back = {heading.cos * elevation.cos, elevation.sin, heading.sin * elevation.cos};
    ens_viewpoint view = {
        .present = true,
        .eye = ens_vec3_scale(back, number(context, "distance")),
        .min_distance = number(context, "minDistance"),
        .max_distance = number(context, "maxDistance"),
    };
    return bind_scenery(context, (ens_scenery){.kind = ENS_SCENERY_VIEWPOINT, .viewpoint = view});
}

void *ens_bind_skybox(ens_context *context) {
    ens_skybox skybox = {
        .present = true,
        .time_of_day = number(context, "timeOfDay"),
        .latitude = number(context, "latitude"),
        .turbidity = number(context, "turbidity"),
        .luminance = number(context, "luminance"),
    };
    return bind_scenery(context, (ens_scenery){.kind = ENS_SCENERY_SKYBOX, .skybox = skybox});
}

/* An image with no bytes, after a warning, where the file is of no use. It is decoded here once,
 * since only a feature can say where in the document the fault lies. */
static ens_model_image read_texture(ens_context *context, const ens_world *world,
                                    const char *path) {
    ens_model_image image = {.name = "ground"};
    image.bytes = ens_read_asset(context, path, &image.size);
    ens_report faults = {.alloc = world->alloc};
    ens_pixels pixels = {0};
    if (image.bytes) {
        pixels = ens_pixels_decode(&world->alloc, path, image.bytes, image.size, &faults);
    }
    if (pixels.rgba) {
        image.width = pixels.width;
        image.height = pixels.height;
        image.hash = ens_hash(image.bytes, image.size, 0);
    } else {
        ens_buffer message = {.alloc = world->alloc};
        ens_buffer_format(&message, "a grid stands in for the texture \"%s\": %s", path,
                          faults.count > 0 ? faults.problems[0].message : "it cannot be read");
        if (faults.out_of_memory || message.failed) {
            ens_fail(context, ENS_NO_MEMORY);
        } else {
            ens_warn(context, "texture", "missing-texture", ens_buffer_text(&message));
        }
        ens_buffer_free(&message);
        image = (ens_model_image){0};
    }
    ens_pixels_free(&pixels);
    ens_report_free(&faults);
    return image;
}

void *ens_bind_ground(ens_context *context) {
    const ens_world *world = ens_world_of(context->host);
    if (!world) return NULL;
    ens_ground ground = {
        .present = true,
        .width = number(context, "width"),
        .depth = number(context, "height"),
        .color = color(context, "color"),
        .tiles = number(context, "textureTiles"),
    };
    const char *texture = ens_get_string(context->settings, "texture", "");
    ens_model_image image = {0};
    if (ens_same(texture, "checker")) {
        ground.pattern = ENS_PATTERN_CHECKER;
    } else if (ens_same(texture, "noise")) {
        ground.pattern = ENS_PATTERN_NOISE;
    } else if (*texture) {
        image = read_texture(context, world, texture);
        /* A grid stands in, as a box does for a mesh, so that the ground still shows its scale. */
        if (!image.bytes) ground.pattern = ENS_PATTERN_GRID;
    }

    ens_scenery scenery = {.kind = ENS_SCENERY_GROUND, .ground = ground};
    bound_scenery *bound = bind_with_room(context, scenery, image.size);
    if (bound && image.bytes) {
        bound->image = image;
        bound->image.bytes = memcpy(bound->image_bytes, image.bytes, image.size);
        bound->scenery.ground.image = &bound->image;
    }
    return bound;
}

void *ens_bind_water(ens_context *context) {
    ens_water water = {
        .present = true,
        .size = number(context, "waterSize"),
        .wave_height = number(context, "waveHeight"),
        .wind_force = number(context, "windForce"),
        .color = color(context, "waterColor"),
    };
    return bind_moving(context, (ens_scenery){.kind = ENS_SCENERY_WATER, .water = water});
}

void *ens_bind_clouds(ens_context *context) {
    ens_clouds clouds = {
        .present = true,
        .coverage = number(context, "coverage"),
        .altitude = ens_get_number(context->settings, "altitude", CLOUD_ALTITUDE),
        .color = color(context, "color"),
    };
    return bind_moving(context, (ens_scenery){.kind = ENS_SCENERY_CLOUDS, .clouds = clouds});
}

void *ens_bind_ambient(ens_context *context) {
    static const char *const presets[] = {
        [ENS_AMBIENT_MOTES] = "motes", [ENS_AMBIENT_BUBBLES] = "bubbles",
        [ENS_AMBIENT_RAIN] = "rain",   [ENS_AMBIENT_SNOW] = "snow",
        [ENS_AMBIENT_DUST] = "dust",   [ENS_AMBIENT_LEAVES] = "leaves"};
    /* An envelope takes a count of 0 for the preset's own. */
    if (ens_get_number(context->settings, "count", 1) < 1) return NULL;
    ens_ambient ambient = {
        .count = (int)ens_clamp(number(context, "count"), 0, INT32_MAX),
        .radius = number(context, "radius"),
        .has_color = ens_get_string(context->settings, "color", NULL) != NULL,
        .color = color(context, "color"),
    };
    const char *name = ens_get_string(context->settings, "preset", "");
    for (size_t i = 0; i < ENS_COUNT(presets); i++) {
        if (ens_same(name, presets[i])) ambient.preset = (ens_ambient_preset)i;
    }
    return bind_moving(context, (ens_scenery){.kind = ENS_SCENERY_AMBIENT, .ambient = ambient});
}

void *ens_bind_fog(ens_context *context) {
    const char *mode = ens_get_string(context->settings, "mode", "");
    ens_fog fog = {
        .present = true,
        .mode = ENS_FOG_EXP2,
        .color = color(context, "color"),
        .density = number(context, "density"),
        .start = number(context, "start"),
        .end = number(context, "end"),
        .sync_skybox = ens_get_bool(context->settings, "syncSkybox", true),
    };
    if (ens_same(mode, "exp")) fog.mode = ENS_FOG_EXP;
    if (ens_same(mode, "linear")) fog.mode = ENS_FOG_LINEAR;
    return bind_scenery(context, (ens_scenery){.kind = ENS_SCENERY_FOG, .fog = fog});
}
