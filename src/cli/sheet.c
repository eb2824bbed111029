#include "cli/sheet.h"

#include "cli/label.h"
#include "kit/png.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* In pixels. A sheet of more than MANY meshes has the small thumbnails. */
enum { LARGE_SIDE = 192, SMALL_SIDE = 120, LABEL_HEIGHT = 28, GAP = 8, MANY = 256 };

enum { MOST_THUMBNAILS = 4096, PAPER = 0x2B, INK = 0xEE };

cli_sheet cli_sheet_begin(cli_call *call, size_t count) {
    cli_sheet sheet = {.studio.call = call, .capacity = count};
    if (count == 0) {
        ens_report_error(&call->report, "empty-sheet", NULL, "there is no mesh to put on a sheet");
        return sheet;
    }
    if (count > MOST_THUMBNAILS) {
        ens_report_error(&call->report, "limit-exceeded", NULL,
                         "a sheet holds up to %d meshes, and there are %zu", MOST_THUMBNAILS,
                         count);
        return sheet;
    }
    sheet.side = count > MANY ? SMALL_SIDE : LARGE_SIDE;
    int rows = (int)fmax(round(sqrt((double)count / 1.6)), 1);
    sheet.columns = ((int)count + rows - 1) / rows;
    int width = GAP + sheet.columns * (sheet.side + GAP);
    int height = GAP + rows * (sheet.side + LABEL_HEIGHT + GAP);
    size_t size = 4 * (size_t)width * (size_t)height;
    sheet.canvas = (ens_pixels){ens_alloc(NULL, size, 1), .width = width, .height = height};
    if (sheet.canvas.rgba) {
        memset(sheet.canvas.rgba, PAPER, size);
    } else {
        ens_report_out_of_memory(&call->report);
    }
    return sheet;
}

/* The models come and go, so a key names a primitive by its model's content and its place there. */
static const char *key_of(ens_arena *arena, const ens_model *model, const ens_model_draw *part) {
    const ens_model_mesh *mesh = model->nodes[part->node].mesh;
    return ens_arena_format(arena, "%016" PRIx64 "/%td/%td", model->hash, mesh - model->meshes,
                            part->primitive - mesh->primitives);
}

static bool stage_model(ens_arena *arena, const ens_model *model, int32_t node, cli_shot *shot) {
    size_t count = ens_model_draws(model, node, NULL, NULL, 0);
    ens_model_draw *parts = ENS_NEW(arena, ens_model_draw, count);
    ens_geometry *geometry = ENS_NEW(arena, ens_geometry, count);
    ens_draw *draws = ENS_NEW(arena, ens_draw, count);
    if (arena->failed) return false;
    ens_model_draws(model, node, NULL, parts, count);
    for (size_t i = 0; i < count; i++) {
        geometry[i] = (ens_geometry){key_of(arena, model, &parts[i]), parts[i].primitive};
        draws[i] = (ens_draw){.id = i, .geometry = geometry[i].key, .matrix = parts[i].matrix};
        if (!parts[i].deforms) continue;
        ens_draw_pose at_rest = {.model = model, .part = parts[i]};
        draws[i].pose = ens_arena_copy(arena, &at_rest, 1, sizeof at_rest);
    }
    shot->catalog = (ens_geometry_catalog){geometry, count};
    shot->baseline = (ens_envelope){.draws = draws, .draw_count = count};
    return !arena->failed;
}

static ens_pixels thumbnail_of(cli_sheet *sheet, const ens_model *model, int32_t node) {
    cli_shot shot = {.width = sheet->side,
                     .height = sheet->side,
                     .camera = {.eye = {0.7, 0.7, 1}, .fov = ENS_FRAMING_FOV},
                     .frames_everything = true};
    ens_arena arena = {0};
    ens_pixels pixels = {0};
    if (stage_model(&arena, model, node, &shot)) {
        pixels = cli_studio_shoot(&sheet->studio, &shot);
    } else {
        ens_report_out_of_memory(&sheet->studio.call->report);
    }
    ens_arena_free(&arena);
    return pixels;
}

static void paste(ens_pixels *canvas, const ens_pixels *picture, int left, int top) {
    size_t row_size = 4 * (size_t)picture->width;
    for (size_t y = 0; y < (size_t)picture->height; y++) {
        size_t start = ((size_t)top + y) * (size_t)canvas->width + (size_t)left;
        memcpy(canvas->rgba + 4 * start, picture->rgba + y * row_size, row_size);
    }
}

void cli_sheet_add(cli_sheet *sheet, const char *name, const ens_model *model, int32_t node) {
    if (!sheet->canvas.rgba || sheet->count == sheet->capacity) return;
    cli_call *call = sheet->studio.call;
    int cell = (int)sheet->count++;
    cli_progress(call, "drawing %zu of %zu", sheet->count, sheet->capacity);
    int left = GAP + cell % sheet->columns * (sheet->side + GAP);
    int top = GAP + cell / sheet->columns * (sheet->side + LABEL_HEIGHT + GAP);
    cli_label label = {name, left, top + sheet->side, sheet->side, LABEL_HEIGHT, {INK, INK, INK}};
    ens_pixels thumbnail = thumbnail_of(sheet, model, node);
    if (thumbnail.rgba && cli_draw_label(call, &sheet->canvas, &label)) {
        paste(&sheet->canvas, &thumbnail, left, top);
    } else {
        ens_pixels_free(&sheet->canvas);
    }
    ens_pixels_free(&thumbnail);
}

void cli_sheet_finish(cli_sheet *sheet, const char *path) {
    cli_studio_close(&sheet->studio);
    if (sheet->canvas.rgba) ens_save_png(NULL, path, &sheet->canvas, &sheet->studio.call->report);
    ens_pixels_free(&sheet->canvas);
}
