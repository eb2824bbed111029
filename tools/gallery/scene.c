/* All that the gallery draws in three dimensions is boxes. */
#include "gallery.h"

#include "base/math.h"
#include "world/primitives.h"

enum { THUMBNAIL_SIDE = 128, BOXES = 24 };

static ens_draw box_at(size_t index, ens_vec3 foot) {
    static const float tints[][3] = {{0.8F, 0.35F, 0.12F},
                                     {0.15F, 0.4F, 0.75F},
                                     {0.25F, 0.55F, 0.2F},
                                     {0.85F, 0.65F, 0.2F},
                                     {0.55F, 0.2F, 0.45F}};
    const float *tint = tints[index % ENS_COUNT(tints)];
    ens_vec3 size = {1 + 0.5 * (double)(index % 3), 0.7 + 0.6 * (double)(index % 4), 1};
    foot.y += size.y / 2;
    return (ens_draw){
        .id = index,
        .geometry = "box",
        .matrix = ens_mat4_from_degrees(foot, (ens_vec3){0, 7 * (double)index, 0}, size),
        .surface = {.has_tint = true, .tint = {tint[0], tint[1], tint[2]}},
    };
}

static bool draw_thumbnail(gallery *app, size_t index) {
    const ens_draw draw = box_at(index, (ens_vec3){0});
    const ens_envelope baseline = {.draws = &draw, .draw_count = 1};
    ens_frame frame = {THUMBNAIL_SIDE, THUMBNAIL_SIDE, .no_shadows = true};
    frame.target = ens_texture_make(app->renderer, frame.width, frame.height, app->report);
    app->lists.thumbnails[index] = frame.target;
    if (frame.target.slot == 0 || !ens_renderer_apply(app->renderer, &baseline, app->report)) {
        return false;
    }
    frame.camera = ens_renderer_fit(app->renderer, (ens_camera){.eye = {3, 2, 3}, .fov = 25}, 1);
    return ens_render(app->renderer, &frame, app->report);
}

bool start_scene(gallery *app) {
    ens_model_primitive box = *ens_placeholder_box();
    box.material = NULL;
    const ens_geometry_catalog catalog = {&(ens_geometry){"box", &box}, 1};
    if (!ens_renderer_install(app->renderer, &catalog, NULL, app->report)) return false;
    for (size_t i = 0; i < THUMBNAILS; i++) {
        if (!draw_thumbnail(app, i)) return false;
    }

    ens_draw draws[BOXES];
    for (size_t i = 0; i < BOXES; i++) {
        ens_sin_cos way = ens_sin_cos_degrees(360.0 * (double)i / BOXES);
        double distance = 9 + 2.5 * (double)(i % 5);
        draws[i] = box_at(i, (ens_vec3){way.sin * distance, 0, way.cos * distance});
    }
    const ens_environment environment = {
        .skybox = {.present = true, .time_of_day = 15, .latitude = 40, .luminance = 1},
        .ground = {true, .width = 400, .depth = 400, .color = {0.2, 0.22, 0.2},
                   .pattern = ENS_PATTERN_CHECKER, .tiles = 100},
    };
    const ens_envelope baseline = {
        .draws = draws, .draw_count = BOXES, .environment = &environment};
    return ens_renderer_apply(app->renderer, &baseline, app->report);
}
