/* Times frames of two levels in turn, and compares the first with itself in full detail. It reports
 * as JSON; see run.mjs. */
#define _POSIX_C_SOURCE 200809L

#include "../stopwatch.h"
#include "base/arena.h"
#include "ensemble/preset_scene.h"
#include "ensemble/render.h"
#include "ensemble/world.h"
#include "json/writer.h"
#include "kit/png.h"
#include "platform/headless.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FRAMES = 1000, WARM_FRAMES = 2, NOTICEABLE = 16 };

typedef struct side {
    ens_renderer *renderer;
    ens_viewpoint start;
    ens_texture target;
    double times[MOST_FRAMES];
} side;

static ens_report report;

static void insist(bool is_fine) {
    if (is_fine && report.count == 0) return;
    fprintf(stderr, "%s\n", report.count > 0 ? report.problems[0].summary : "out of memory");
    exit(1);
}

static void open_side(side *opened, ens_headless *context, const char *path, ens_frame frame) {
    ens_registry *registry = ens_registry_make(NULL);
    insist(registry && ens_add_scene_preset(registry, &report));
    ens_load_desc load = {.path = path, .models = ens_kit_loader(), .registry = registry};
    ens_level *level = ens_load(&load, &report);
    ens_world *world = ens_world_make(NULL);
    insist(level && world);
    ens_scene *scene = ens_build(level, &(ens_build_desc){.host = ens_world_host(world)}, &report);
    ens_feed *feed = ens_feed_make(world, NULL);
    ens_feed_update update;
    insist(scene && feed && ens_feed_next(feed, &update, &report));
    ens_renderer_desc desc = {.get_proc = ens_headless_get_proc, .user = context};
    opened->renderer = ens_renderer_make(&desc, &report);
    insist(ens_renderer_install(opened->renderer, &update.catalog, &update.envelope, &report));
    opened->start = update.envelope.environment->viewpoint;
    opened->target = ens_texture_make(opened->renderer, frame.width, frame.height, &report);
    ens_feed_free(feed);
    ens_dispose(scene);
    ens_world_free(world);
    ens_unload(level);
    ens_registry_free(registry);
}

/* The camera walks on and turns a little, so that no frame can keep the last one's shadows. */
static ens_camera camera_at(const side *walked, int step) {
    ens_camera camera = {.eye = walked->start.eye, .target = walked->start.target};
    camera.eye.x += 0.1 * step;
    camera.target.x += 0.1 * step;
    camera.target.z += 0.1 * step;
    return camera;
}

static ens_pixels shoot(const side *shot, ens_frame frame, const char *folder, const char *name) {
    frame.camera = camera_at(shot, 0);
    ens_pixels pixels = ens_render_pixels(shot->renderer, &frame, &report);
    ens_arena arena = {0};
    const char *path = ens_arena_format(&arena, "%s/streets-%s.png", folder, name);
    insist(pixels.rgba && path && ens_save_png(NULL, path, &pixels, &report));
    ens_arena_free(&arena);
    return pixels;
}

static double differing_share(const ens_pixels *a, const ens_pixels *b) {
    size_t count = (size_t)a->width * (size_t)a->height, differing = 0;
    for (size_t i = 0; i < count; i++) {
        bool differs = false;
        for (size_t k = 4 * i; k < 4 * i + 3; k++) {
            differs |= abs(a->rgba[k] - b->rgba[k]) > NOTICEABLE;
        }
        differing += differs;
    }
    return (double)differing / (double)count;
}

static void write_side(ens_json_writer *writer, const char *name, const side *drawn, int frames) {
    ens_render_stats stats = ens_renderer_stats(drawn->renderer);
    ens_write_object(writer, name);
    ens_write_number(writer, "visible", (double)stats.visible);
    ens_write_number(writer, "batches", (double)stats.batches);
    ens_write_number(writer, "triangles", (double)stats.triangles);
    ens_write_numbers(writer, "milliseconds", drawn->times, (size_t)frames);
    ens_write_object_end(writer);
}

static void time_frames(side sides[2], ens_headless *context, ens_frame frame, int frames) {
    void (*finish)(void) = NULL;
    void *found = ens_headless_get_proc(context, "glFinish");
    memcpy((void *)&finish, (const void *)&found, sizeof finish);
    for (int step = -WARM_FRAMES; step < frames; step++) {
        for (side *timed = sides; timed < sides + 2; timed++) {
            frame.camera = camera_at(timed, step);
            frame.target = timed->target;
            double start = milliseconds();
            insist(ens_render(timed->renderer, &frame, &report));
            finish();
            if (step >= 0) timed->times[step] = milliseconds() - start;
        }
    }
}

int main(int argc, char **argv) {
    long rows = argc == 6 ? strtol(argv[3], NULL, 10) : 0;
    long frames = argc == 6 ? strtol(argv[4], NULL, 10) : 0;
    if (rows < 1 || rows > ENS_MAX_FRAME_SIDE || frames < 1 || frames > MOST_FRAMES) {
        fputs("usage: bench_town TOWN NEAREST ROWS FRAMES FOLDER\n", stderr);
        return 2;
    }
    const char *folder = argv[5];
    ens_frame frame = {.width = (int)rows * 16 / 9, .height = (int)rows};
    ens_headless *context = ens_headless_open(NULL, &report);
    insist(context);
    static side sides[2];
    for (int i = 0; i < 2; i++) open_side(&sides[i], context, argv[1 + i], frame);
    time_frames(sides, context, frame, (int)frames);

    ens_buffer out = {0};
    ens_json_writer writer = {.out = &out};
    ens_write_object(&writer, NULL);
    ens_pixels nearest = shoot(&sides[1], frame, folder, "nearest");
    write_side(&writer, "nearest", &sides[1], (int)frames);
    ens_pixels town = shoot(&sides[0], frame, folder, "town");
    write_side(&writer, "town", &sides[0], (int)frames);
    frame.full_detail = true;
    ens_pixels whole = shoot(&sides[0], frame, folder, "whole");
    write_side(&writer, "whole", &sides[0], 0);
    ens_write_number(&writer, "differing", differing_share(&town, &whole));
    ens_write_object_end(&writer);
    insist(!out.failed);
    puts(ens_buffer_text(&out));

    ens_buffer_free(&out);
    ens_pixels_free(&nearest);
    ens_pixels_free(&town);
    ens_pixels_free(&whole);
    for (int i = 0; i < 2; i++) ens_renderer_free(sides[i].renderer);
    ens_headless_close(context);
    return 0;
}
