/* The tiles mode: painting the selected piece's cells, and choosing what stands on their sides. */
#include "editor/tools/state.h"

#include <stdlib.h>

enum { LONGEST_STROKE = 128, FARTHEST_CELL = 1000000, GUIDE_CELLS = 6 };

/* In cells. */
#define SIDE_REACH 0.2
#define WALL_HEIGHT 0.15

static const struct {
    char name;
    int x, z;
    const char *word;
} sides[] = {
    {'N', 0, -1, "north"}, {'E', 1, 0, "east"}, {'S', 0, 1, "south"}, {'W', -1, 0, "west"}};

typedef struct stroke {
    ens_item piece;
    const ens_json *area; /* at the start */
    ens_mat4 matrix;
    int x, z;
    ens_cells cells;
    bool erases;
} stroke;

static ens_tile_grid grid_of(ens_tools *tools) {
    return ens_tile_grid_of(tools->workspace, ens_latest_selected(tools));
}

static bool has_cell(const ens_json *area, int x, int z) {
    ENS_JSON_EACH (rectangle, area) {
        double at[4];
        if (ens_json_numbers(rectangle, at, 4) && x >= at[0] && x < at[0] + at[2] && z >= at[1] &&
            z < at[1] + at[3]) {
            return true;
        }
    }
    return false;
}

static int cell_at(double place) {
    return (int)floor(ens_clamp(place, -FARTHEST_CELL, FARTHEST_CELL) + 0.5);
}

/* In cells. */
static bool meet_floor(const ens_mat4 *matrix, ens_line ray, ens_vec3 *at) {
    ens_mat4 inverse = ens_inverse(matrix);
    ens_line local = {ens_mat4_point(&inverse, ray.from),
                      ens_vec3_normalize(ens_mat4_direction(&inverse, ray.direction))};
    return ens_meet_plane(local, (ens_vec3){0}, ENS_UP, at);
}

/* The nearest side within reach that has a cell on either hand, named from a cell that is there. */
static void find_side(ens_tile_cursor *cursor, const ens_json *area, ens_vec3 at, double reach) {
    int x = cell_at(at.x), z = cell_at(at.z);
    bool is_inside = has_cell(area, x, z);
    for (size_t i = 0; i < ENS_COUNT(sides); i++) {
        double distance = 0.5 - (at.x - x) * sides[i].x - (at.z - z) * sides[i].z;
        if (distance >= reach || !(is_inside || has_cell(area, x + sides[i].x, z + sides[i].z))) {
            continue;
        }
        reach = distance;
        cursor->has_side = true;
        cursor->side = is_inside ? i : (i + 2) % 4;
        cursor->side_x = is_inside ? x : x + sides[i].x;
        cursor->side_z = is_inside ? z : z + sides[i].z;
    }
}

static void hover(ens_tools *tools) {
    ens_tile_grid grid = grid_of(tools);
    ens_tile_cursor *cursor = &tools->tile;
    ens_vec3 at;
    *cursor = (ens_tile_cursor){0};
    if (!grid.feature || !tools->pointer.is_present || !meet_floor(&grid.matrix, tools->ray, &at)) {
        return;
    }
    *cursor = (ens_tile_cursor){.is_there = true, .x = cell_at(at.x), .z = cell_at(at.z)};
    if (ens_is_held(tools, ENS_CTRL)) return;

    /* Pointing at a wall means its side, and not the floor behind it. */
    ens_spot spot = {.distance = INFINITY};
    if (ens_pick_piece(&tools->picker, tools->ray, 0, &spot) &&
        ens_item_equal(ens_item_of_piece(tools->workspace, spot.piece),
                       ens_latest_selected(tools))) {
        ens_mat4 inverse = ens_inverse(&grid.matrix);
        ens_vec3 on_wall = ens_mat4_point(&inverse, spot.point);
        if (on_wall.y > WALL_HEIGHT) find_side(cursor, grid.area, on_wall, 1);
    }
    if (!cursor->has_side) find_side(cursor, grid.area, at, SIDE_REACH);
}

/* ---- Strokes and clicks ---- */

static int within_reach(int cell, int start) {
    return start + (int)ens_clamp(cell - start, 1 - LONGEST_STROKE, LONGEST_STROKE - 1);
}

static void move(ens_tools *tools) {
    stroke *self = tools->drag;
    ens_vec3 at;
    if (!meet_floor(&self->matrix, tools->ray, &at)) return;
    int x = within_reach(cell_at(at.x), self->x), z = within_reach(cell_at(at.z), self->z);
    ens_cells cells = {x < self->x ? x : self->x, z < self->z ? z : self->z, abs(x - self->x) + 1,
                       abs(z - self->z) + 1};
    bool erases = ens_is_held(tools, ENS_CTRL);
    if (erases == self->erases && cells.x == self->cells.x && cells.z == self->cells.z &&
        cells.width == self->cells.width && cells.depth == self->cells.depth) {
        return;
    }
    self->cells = cells;
    self->erases = erases;
    ens_say_amount(tools, "%s %d × %d cells. ", erases ? "Remove" : "Add", cells.width,
                   cells.depth);
    ens_change *change = ens_change_begin(tools->workspace, "Paint tiles");
    ens_change_paint(tools->workspace, change, self->piece, self->area, cells, erases);
    ens_draft_step(tools, change);
}

static void end(ens_tools *tools, bool keeps) {
    const stroke *self = tools->drag;
    if (!keeps || !ens_keep_painting(tools->workspace, self->piece, self->cells))
        ens_discard_draft(tools->workspace);
}

static void sketch_cells(ens_pen *pen, const ens_mat4 *matrix, ens_cells cells, ens_ink ink) {
    ens_vec3 corners[4];
    for (size_t i = 0; i < 4; i++) {
        ens_vec3 corner = {cells.x - 0.5 + (i == 1 || i == 2 ? cells.width : 0), 0,
                           cells.z - 0.5 + (i >= 2 ? cells.depth : 0)};
        corners[i] = ens_mat4_point(matrix, corner);
    }
    ens_pen_take(pen, ENS_LAYER_GLYPHS, ink, 2);
    ens_pen_fill(pen, corners, 4, ens_ink_faded(ink, 0.22));
    ens_pen_loop(pen, corners, 4);
}

static void sketch_stroke(ens_tools *tools, ens_pen *pen) {
    const stroke *self = tools->drag;
    sketch_cells(pen, &self->matrix, self->cells, self->erases ? ENS_INK_REMOVE : ENS_INK_GUIDE);
}

static const ens_gesture *begin(ens_tools *tools) {
    static const ens_gesture gesture = {move, end, sketch_stroke, "Ctrl removes, and Esc cancels."};
    ens_tile_grid grid = grid_of(tools);
    stroke *self = ENS_NEW_DRAG(tools, stroke);
    ens_vec3 at;
    if (!self || !meet_floor(&grid.matrix, tools->press.ray, &at)) return NULL;
    *self = (stroke){.piece = ens_latest_selected(tools),
                     .area = ens_json_copy(&tools->gesture_arena, grid.area),
                     .matrix = grid.matrix,
                     .x = cell_at(at.x),
                     .z = cell_at(at.z)};
    return tools->gesture_arena.failed ? NULL : &gesture;
}

static void click(ens_tools *tools, bool is_double) {
    (void)is_double;
    const ens_tile_cursor *cursor = &tools->tile;
    ens_item piece = ens_latest_selected(tools);
    if (cursor->has_side) {
        ens_cycle_side(tools->workspace, piece, cursor->side_x, cursor->side_z,
                       sides[cursor->side].name, NULL);
    } else if (cursor->is_there) {
        const ens_json *area = grid_of(tools).area;
        ens_change *change = ens_change_begin(tools->workspace, "Paint tiles");
        ens_cells cell = {cursor->x, cursor->z, 1, 1};
        ens_change_paint(tools->workspace, change, piece, area, cell, ens_is_held(tools, ENS_CTRL));
        if (ens_change_draft(change)) ens_keep_painting(tools->workspace, piece, cell);
    }
}

/* ---- Showing it ---- */

/* The cells' own lines, which fade away from the pointer. */
static void sketch_guide(ens_pen *pen, const ens_mat4 *matrix, int x, int z) {
    ens_pen_take(pen, ENS_LAYER_WIRES, ENS_INK_GUIDE, 1.5);
    pen->has_rim = false;
    for (size_t axis = 0; axis < 3; axis += 2) {
        for (int line = -GUIDE_CELLS; line < GUIDE_CELLS; line++) {
            ens_vec3 middle = ens_along((ens_vec3){x, 0, z}, ens_unit(axis), line + 0.5);
            const double opacities[2] = {1 - fabs(line + 0.5) / GUIDE_CELLS, 0};
            for (int way = -1; way <= 1; way += 2) {
                ens_vec3 end = ens_along(middle, ens_unit(2 - axis), way * GUIDE_CELLS);
                const ens_vec3 ends[2] = {ens_mat4_point(matrix, middle),
                                          ens_mat4_point(matrix, end)};
                ens_pen_flat_line(pen, ends, ens_axis_of(matrix, 1), opacities);
            }
        }
    }
}

static void sketch_side(ens_pen *pen, const ens_mat4 *matrix, const ens_tile_cursor *cursor) {
    ens_vec3 out = {sides[cursor->side].x, 0, sides[cursor->side].z}, along = {-out.z, 0, out.x};
    ens_vec3 middle = ens_along((ens_vec3){cursor->side_x, 0, cursor->side_z}, out, 0.5),
             corners[4];
    for (size_t i = 0; i < 4; i++) {
        ens_vec3 corner = ens_along(middle, along, i == 1 || i == 2 ? 0.5 : -0.5);
        corners[i] = ens_mat4_point(matrix, ens_along(corner, ENS_UP, i >= 2 ? 0.5 : 0));
    }
    ens_pen_take(pen, ENS_LAYER_GLYPHS, ENS_INK_ACTIVE, 1.25);
    ens_pen_fill(pen, corners, 4, ens_ink_faded(ENS_INK_ACTIVE, 0.25));
    ens_pen_loop(pen, corners, 4);
    pen->width = 4;
    ens_pen_line(pen, corners[0], corners[1]);
}

static void sketch(ens_tools *tools, ens_pen *pen) {
    ens_tile_grid grid = grid_of(tools);
    const ens_tile_cursor *cursor = &tools->tile;
    ens_vec3 at = {0};
    if (tools->pointer.is_present) meet_floor(&grid.matrix, tools->ray, &at);
    sketch_guide(pen, &grid.matrix, cell_at(at.x), cell_at(at.z));
    if (tools->gesture || !cursor->is_there) return;
    if (cursor->has_side) {
        sketch_side(pen, &grid.matrix, cursor);
    } else {
        sketch_cells(pen, &grid.matrix, (ens_cells){cursor->x, cursor->z, 1, 1},
                     ens_is_held(tools, ENS_CTRL) ? ENS_INK_REMOVE : ENS_INK_GUIDE);
    }
}

static const char *hint(ens_tools *tools) {
    const ens_tile_cursor *cursor = &tools->tile;
    if (cursor->has_side) {
        return ens_arena_format(&tools->scratch,
                                "Click to change the %s side of cell %d, %d: wall, door, open. "
                                "Drag to add cells. Esc ends.",
                                sides[cursor->side].word, cursor->side_x, cursor->side_z);
    }
    return ens_is_held(tools, ENS_CTRL) ? "Drag to remove cells. Esc ends."
                                        : "Drag to add cells, with Ctrl to remove them. Click a "
                                          "side to change it. Esc ends.";
}

static const char *misfit(ens_tools *tools) {
    if (!grid_of(tools).feature) {
        return "Select a piece that has tiles, or place a tile set from the palette. To make a "
               "set, "
               "put a wall and a corner beside a floor, select them, and choose Make a tile set "
               "in the Arrange menu.";
    }
    return ens_shown_flags(tools, ens_latest_selected(tools)) ? "That piece is locked or hidden."
                                                              : NULL;
}

const ens_mode ens_tiles_tool = {.misfit = misfit,
                                 .hover = hover,
                                 .begin = begin,
                                 .click = click,
                                 .sketch = sketch,
                                 .hint = hint};
