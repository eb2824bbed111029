#include "cli/studio.h"

#include "base/text.h"

bool cli_check_png_name(cli_call *call, const char *option) {
    const char *path = cli_value(call, option);
    return !path || ens_ends_with_nocase(path, ".png") ||
           cli_wrong_call(call, "%s writes a PNG, so \"%s\" should end in .png", option, path);
}

#ifdef ENS_HAVE_PICTURES

#include "platform/headless.h"
#include "play/outlook.h"

/* Larger pictures need less antialiasing, and would need gigabytes for it. */
enum { MOST_SUPERSAMPLED = 1920 * 1200, MOST_MULTISAMPLED = 4096 * 4096 };

static ens_camera look_over_land(const cli_studio *studio, const cli_shot *shot, double aspect) {
    ens_camera camera = shot->camera;
    bool has_meshes = ens_count_scenery(&shot->baseline) < shot->baseline.draw_count;
    if (shot->finds_a_view) {
        camera = ens_renderer_fit(studio->renderer, ens_face_the_open(shot->land, camera), aspect);
        camera = ens_show_the_horizon(camera);
    }
    return ens_outlook(shot->land, camera, has_meshes);
}

bool cli_studio_frame(cli_studio *studio, cli_shot *shot) {
    ens_report *report = &studio->call->report;
    if (!studio->context) {
        studio->context = ens_headless_open(NULL, report);
        ens_renderer_desc desc = {.get_proc = ens_headless_get_proc,
                                  .user = studio->context,
                                  .max_geometry_bytes = studio->max_geometry_bytes,
                                  .samples =
                                      shot->width * shot->height > MOST_MULTISAMPLED ? 1 : 4};
        if (studio->context) studio->renderer = ens_renderer_make(&desc, report);
    }
    if (!ens_renderer_install(studio->renderer, &shot->catalog, &shot->baseline, report)) {
        return false;
    }
    if (shot->frames_everything) {
        double aspect = (double)shot->width / shot->height;
        shot->camera = ens_renderer_fit(studio->renderer, shot->camera, aspect);
        if (shot->land.world) shot->camera = look_over_land(studio, shot, aspect);
        shot->frames_everything = false;
    }
    return true;
}

ens_pixels cli_studio_shoot(cli_studio *studio, const cli_shot *shot) {
    cli_shot framed = *shot;
    if (!cli_studio_frame(studio, &framed)) return (ens_pixels){0};
    ens_frame frame = {shot->width, shot->height, framed.camera,
                       .supersample = shot->width * shot->height <= MOST_SUPERSAMPLED,
                       .ambient_occlusion = true};
    return ens_render_pixels(studio->renderer, &frame, &studio->call->report);
}

void cli_studio_close(cli_studio *studio) {
    ens_renderer_free(studio->renderer);
    ens_headless_close(studio->context);
    *studio = (cli_studio){.call = studio->call};
}

#else

static bool refuse(cli_call *call) {
    return ens_report_error(&call->report, "no-graphics", NULL,
                            "this build makes no pictures: it needs the renderer, and the headers "
                            "of OpenGL ES 3 and stb_image_write");
}

bool cli_studio_frame(cli_studio *studio, cli_shot *shot) {
    (void)shot;
    return refuse(studio->call);
}

ens_pixels cli_studio_shoot(cli_studio *studio, const cli_shot *shot) {
    (void)shot;
    refuse(studio->call);
    return (ens_pixels){0};
}

void cli_studio_close(cli_studio *studio) {
    (void)studio;
}

#endif
