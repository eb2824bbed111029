/* From what pens have drawn to overlays and labels. */
#include "editor/tools/pen.h"

#include "base/text.h"

#include <string.h>

/* In points. Labels are kept apart by marking the cells that each covers. */
enum { CELL = 6, LETTER = 7, LINE_HEIGHT = 18, MOST_LETTERS = 40 };

#define HIDDEN_WIRE_OPACITY 0.45f

void ens_canvas_clear(ens_canvas *canvas, ens_vec3 origin) {
    for (size_t i = 0; i < ENS_LAYER_COUNT; i++)
        canvas->rims[i].count = canvas->strokes[i].count = 0;
    canvas->labels.count = 0;
    canvas->origin = origin;
    ens_arena_free(&canvas->texts);
}

void ens_canvas_free(ens_canvas *canvas) {
    for (size_t i = 0; i < ENS_LAYER_COUNT; i++) {
        ens_array_free(&canvas->alloc, &canvas->rims[i]);
        ens_array_free(&canvas->alloc, &canvas->strokes[i]);
    }
    ens_array_free(&canvas->alloc, &canvas->labels);
    ens_arena_free(&canvas->texts);
}

typedef struct label_cells {
    bool *is_taken;
    size_t columns, rows;
    double pixels; /* of one */
} label_cells;

static bool claim_room(label_cells *cells, const ens_tool_label *label) {
    size_t letters = ens_utf8_length(label->text, strlen(label->text));
    if (letters > MOST_LETTERS) letters = MOST_LETTERS;
    size_t left = (size_t)(label->x / cells->pixels), top = (size_t)(label->y / cells->pixels);
    size_t right = left + (ENS_LABEL_INDENT + letters * LETTER) / CELL;
    size_t width = (right < cells->columns ? right + 1 : cells->columns) - left;
    bool *first = &cells->is_taken[top * cells->columns + left];
    for (size_t row = 0; row <= LINE_HEIGHT / CELL; row++) {
        if (memchr(first + row * cells->columns, true, width)) return false;
    }
    for (size_t row = 0; row <= LINE_HEIGHT / CELL; row++) {
        memset(first + row * cells->columns, true, width);
    }
    return true;
}

static size_t cell_within(double pixels, const label_cells *cells, size_t count) {
    return (size_t)ens_clamp(pixels / cells->pixels, 0, (double)count - 1);
}

/* Labels are written over the picture, so they keep clear of the manipulator's triangles. */
static void claim_handles(label_cells *cells, const ens_canvas *canvas, const ens_lens *lens) {
    const ens_vertices *vertices = &canvas->strokes[ENS_LAYER_MANIPULATOR];
    double lowered = LINE_HEIGHT * lens->scale / 2; /* as a label's cells are */
    for (size_t first = 0; first + 3 <= vertices->count; first += 3) {
        ens_bounds box = ENS_BOUNDS_EMPTY;
        for (size_t i = first; i < first + 3; i++) {
            const float *from = vertices->items[i].at;
            ens_vec3 at = ens_vec3_add(canvas->origin, (ens_vec3){from[0], from[1], from[2]});
            float x, y;
            if (ens_lens_project(lens, at, &x, &y)) ens_bounds_add(&box, (ens_vec3){x, y, 0});
        }
        if (ens_bounds_is_empty(box) || box.max.x < 0 || box.min.x > lens->width) continue;
        size_t left = cell_within(box.min.x, cells, cells->columns);
        size_t right = cell_within(box.max.x, cells, cells->columns);
        size_t bottom = cell_within(box.max.y + lowered, cells, cells->rows);
        for (size_t row = cell_within(box.min.y + lowered, cells, cells->rows); row <= bottom;
             row++)
            memset(&cells->is_taken[row * cells->columns + left], true, right + 1 - left);
    }
}

/* The selection's labels, which have its colour, get their room first. */
static void thin_labels(ens_canvas *canvas, const ens_lens *lens) {
    label_cells cells = {.pixels = CELL * lens->scale};
    cells.columns = (size_t)(lens->width / cells.pixels) + 1;
    cells.rows = (size_t)(lens->height / cells.pixels) + 2 + LINE_HEIGHT / CELL;
    cells.is_taken = ENS_NEW(&canvas->texts, bool, cells.columns *cells.rows);
    if (cells.is_taken) claim_handles(&cells, canvas, lens);
    for (int turn = 0; cells.is_taken && turn < 2; turn++) {
        for (size_t i = 0; i < canvas->labels.count; i++) {
            ens_tool_label *label = &canvas->labels.items[i];
            bool goes_first = memcmp(label->color, &ENS_INK_SELECTED, 3) == 0;
            if (label->is_handle || goes_first != (turn == 0)) continue;
            label->is_handle = !claim_room(&cells, label);
        }
    }
}

ens_tool_picture ens_canvas_picture(ens_canvas *canvas, const ens_lens *lens) {
    if (canvas->labels.count > 0) thin_labels(canvas, lens);
    size_t count = 0;
    for (size_t i = 0; i < ENS_COUNT(canvas->overlays); i++) {
        size_t layer = i / 2;
        const ens_vertices *vertices = i % 2 ? &canvas->strokes[layer] : &canvas->rims[layer];
        if (vertices->count == 0) continue;
        ens_overlay *overlay = &canvas->overlays[count++];
        overlay->space = layer <= ENS_LAYER_WIRES ? ENS_IN_SCENE : ENS_IN_FRONT;
        overlay->vertices = vertices->items;
        overlay->vertex_count = vertices->count;
        overlay->origin = canvas->origin;
        overlay->hidden_opacity = layer == ENS_LAYER_WIRES ? HIDDEN_WIRE_OPACITY : 0;
    }
    return (ens_tool_picture){canvas->overlays, count, canvas->labels.items, canvas->labels.count};
}
