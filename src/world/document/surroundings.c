/* A place's `environment`. Each function is given its part with the defaults filled in. */
#include "world/document/compiler.h"

static double amount_of(const ens_json *part, const char *key) {
    return ens_get_number(part, key, 0);
}

static ens_sun sun_of(const ens_json *part) {
    return (ens_sun){.present = part != NULL,
                     .toward = ens_doc_vec3(part, "toward"),
                     .intensity = amount_of(part, "intensity"),
                     .shadow_darkness = amount_of(part, "shadowDarkness"),
                     .active_distance = amount_of(part, "activeDistance"),
                     .shadow_size = (int)amount_of(part, "shadowSize"),
                     .cascades = (int)amount_of(part, "cascades")};
}

static ens_sky_fill fill_of(const ens_json *part) {
    return (ens_sky_fill){.present = part != NULL,
                          .color = ens_doc_vec3(part, "color"),
                          .intensity = amount_of(part, "intensity")};
}

static ens_skybox skybox_of(const ens_json *part) {
    return (ens_skybox){.present = part != NULL,
                        .time_of_day = amount_of(part, "timeOfDay"),
                        .latitude = amount_of(part, "latitudeDegrees"),
                        .turbidity = amount_of(part, "turbidity"),
                        .luminance = amount_of(part, "luminance")};
}

static ens_ground ground_of(const ens_json *part) {
    return (ens_ground){.present = part != NULL,
                        .at = ens_doc_vec3(part, "position"),
                        .width = amount_of(part, "width"),
                        .depth = amount_of(part, "depth"),
                        .color = ens_doc_vec3(part, "color"),
                        .pattern = ens_doc_pattern(part),
                        .tiles = amount_of(part, "textureTiles")};
}

static ens_water water_of(const ens_json *part) {
    return (ens_water){.present = part != NULL,
                       .at = ens_doc_vec3(part, "position"),
                       .size = amount_of(part, "size"),
                       .wave_height = amount_of(part, "waveHeight"),
                       .wind_force = amount_of(part, "windForce"),
                       .color = ens_doc_vec3(part, "color")};
}

static ens_fog fog_of(const ens_json *part) {
    return (ens_fog){.present = part != NULL,
                     .mode = (ens_fog_mode)ENS_DOC_CHOICE(part, "mode", "exp2", "exp", "linear"),
                     .color = ens_doc_vec3(part, "color"),
                     .density = amount_of(part, "density"),
                     .start = amount_of(part, "start"),
                     .end = amount_of(part, "end"),
                     .sync_skybox = ens_get_bool(part, "syncSkybox", false)};
}

static ens_clouds clouds_of(const ens_json *part) {
    return (ens_clouds){.present = part != NULL,
                        .coverage = amount_of(part, "coverage"),
                        .altitude = amount_of(part, "altitude"),
                        .color = ens_doc_vec3(part, "color")};
}

static ens_viewpoint viewpoint_of(const ens_json *part) {
    return (ens_viewpoint){.present = part != NULL,
                           .eye = ens_doc_vec3(part, "eye"),
                           .target = ens_doc_vec3(part, "target"),
                           .min_distance = amount_of(part, "minDistance"),
                           .max_distance = amount_of(part, "maxDistance")};
}

static ens_ambient ambient_of(const ens_json *part) {
    uint32_t preset =
        ENS_DOC_CHOICE(part, "preset", "motes", "bubbles", "rain", "snow", "dust", "leaves");
    return (ens_ambient){.preset = (ens_ambient_preset)preset,
                         .count = (int)amount_of(part, "count"),
                         .radius = amount_of(part, "radius"),
                         .has_color = ens_json_get(part, "color") != NULL,
                         .has_center = ens_json_get(part, "position") != NULL,
                         .color = ens_doc_vec3(part, "color"),
                         .center = ens_doc_vec3(part, "position")};
}

/* NULL for one that it lacks. */
static const ens_json *part_of(ens_doc_compiler *compiler, const ens_json *json, const char *key) {
    const ens_json *part = ens_json_get(json, key);
    return part ? ens_doc_filled(compiler, key, part) : NULL;
}

void ens_doc_read_environment(ens_doc_compiler *compiler, const ens_json *json,
                              ens_environment *environment) {
    const ens_json *list = ens_json_get(json, "ambients");
    ens_ambient *ambients = list ? ENS_DOC_KEEP(compiler, ens_ambient, list->count) : NULL;
    *environment = (ens_environment){
        .sun = sun_of(part_of(compiler, json, "sun")),
        .fill = fill_of(part_of(compiler, json, "fill")),
        .skybox = skybox_of(part_of(compiler, json, "skybox")),
        .ground = ground_of(part_of(compiler, json, "ground")),
        .water = water_of(part_of(compiler, json, "water")),
        .fog = fog_of(part_of(compiler, json, "fog")),
        .clouds = clouds_of(part_of(compiler, json, "clouds")),
        .viewpoint = viewpoint_of(part_of(compiler, json, "camera")),
        .ambients = ambients,
    };
    for (size_t i = 0; ambients && i < list->count; i++) {
        ambients[i] = ambient_of(ens_doc_filled(compiler, "ambient", &list->items[i]));
        environment->ambient_count++;
    }
}
