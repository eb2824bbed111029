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

/* The selection's labels, which have its colour, get their room first. */
static void thin_labels(ens_canvas *canvas, const ens_lens *lens) {
    label_cells cells = {.pixels = CELL * lens->scale};
    cells.columns = (size_t)(lens->width / cells.pixels) + 1;
    cells.rows = (size_t)(lens->height / cells.pixels) + 2 + LINE_HEIGHT / CELL;
    cells.is_taken = ENS_NEW(&canvas->texts, bool, cells.columns *cells.rows);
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
    if (canvas->labels.count > 1) thin_labels(canvas, lens);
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
