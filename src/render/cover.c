/* What the nearest draws hide from the camera. Their largest triangles are drawn on the CPU into a
 * small grid, each only into the cells that it fills whole, and at its farthest depth there. So a
 * box that lies behind all of its cells cannot show, however narrow a gap is. */
#include "render/thinning.h"

#include <string.h>

enum { COLUMNS = 640, ROWS = 360, MOST_WALLS = 192, MOST_BANDS = 16 };

/* A triangle whose inner circle has a smaller radius than this, in cells, is not worth drawing. */
#define SMALLEST_WALL 1.25

/* A box must be this many times as far as what hides it, or the depth buffer might see a tie. */
#define CLEARANCE 1.01

/* The draws from one distance up to another, of those that are not hidden yet. */
typedef struct band {
    const ens_painter *painter;
    double from, to;
} band;

/* A direction in the place, as a column and a row that are both times its depth, and that depth. */
static ens_vec3 to_grid(const ens_view *view, ens_vec3 offset) {
    double depth = ens_vec3_dot(offset, view->forward);
    double x = (ens_vec3_dot(offset, view->right) - view->shift_x * depth) / view->half_width;
    double y = (ens_vec3_dot(offset, view->up) - view->shift_y * depth) / view->half_height;
    return (ens_vec3){(x + depth) * (COLUMNS / 2.0), (y + depth) * (ROWS / 2.0), depth};
}

static int cell_within(double at, int count) {
    return !(at > 0) ? 0 : at < count ? (int)at : count;
}

bool ens_cover_hides(const ens_painter *painter, ens_bounds box) {
    const ens_view *view = &painter->camera;
    ens_vec3 size = ens_vec3_sub(box.max, box.min);
    const ens_vec3 sides[3] = {to_grid(view, (ens_vec3){size.x, 0, 0}),
                               to_grid(view, (ens_vec3){0, size.y, 0}),
                               to_grid(view, (ens_vec3){0, 0, size.z})};
    ens_vec3 corners[8] = {to_grid(view, ens_vec3_sub(box.min, view->eye))};
    for (int axis = 0, known = 1; axis < 3; axis++, known *= 2) {
        for (int i = 0; i < known; i++) corners[known + i] = ens_vec3_add(corners[i], sides[axis]);
    }
    ens_bounds seen = ENS_BOUNDS_EMPTY;
    for (int i = 0; i < 8; i++) {
        if (!(corners[i].z > view->nearest)) return false;
        double nearness = 1 / corners[i].z;
        ens_bounds_add(&seen,
                       (ens_vec3){corners[i].x * nearness, corners[i].y * nearness, nearness});
    }
    float nearness = (float)(seen.max.z * CLEARANCE);
    int left = cell_within(seen.min.x, COLUMNS), right = cell_within(seen.max.x + 1, COLUMNS);
    int bottom = cell_within(seen.min.y, ROWS);
    /* From the top, which is what shows of most things. */
    for (int row = cell_within(seen.max.y + 1, ROWS) - 1; row >= bottom; row--) {
        const float *cells = painter->renderer->cover + (size_t)row * COLUMNS;
        for (int column = left; column < right; column++) {
            if (cells[column] <= nearness) return false;
        }
    }
    return true;
}

/* A plane x * column + y * row + z becomes one that gives its least value around a whole cell. */
static ens_vec3 least_over_cell(ens_vec3 plane) {
    const double reach = 0.6; /* a little past the cell, as the GPU rounds its vertices */
    plane.z += (plane.x + plane.y) / 2 - reach * (fabs(plane.x) + fabs(plane.y));
    return plane;
}

/* Olano and Greer's homogeneous edges need no clipping where a triangle passes behind the eye.
 * `facing` is 1 or -1 for the winding that shows, or 0 if both do. */
static void fill_triangle(const ens_painter *painter, const ens_vec3 corners[3], double facing) {
    double volume = ens_vec3_dot(corners[0], ens_vec3_cross(corners[1], corners[2]));
    if (volume * facing < 0 || !isnormal(volume)) return;
    ens_vec3 edges[4], nearness = {0};
    double low = ROWS, high = 0;
    for (int i = 0; i < 3; i++) {
        ens_vec3 edge = ens_vec3_cross(corners[(i + 1) % 3], corners[(i + 2) % 3]);
        edge = ens_vec3_scale(edge, 1 / volume);
        nearness = ens_vec3_add(nearness, edge);
        edges[i] = least_over_cell(edge);
        bool is_ahead = corners[i].z > 0;
        low = fmin(low, is_ahead ? corners[i].y / corners[i].z : 0);
        high = fmax(high, is_ahead ? corners[i].y / corners[i].z : ROWS);
    }
    /* What the near plane cuts away hides nothing. */
    edges[3] = least_over_cell(
        (ens_vec3){-nearness.x, -nearness.y, 1 / painter->camera.nearest - nearness.z});
    nearness = least_over_cell(nearness);

    for (int row = cell_within(low, ROWS), end = cell_within(high, ROWS); row < end; row++) {
        double first = -1, last = COLUMNS;
        for (int i = 0; i < 4; i++) {
            double start = edges[i].y * row + edges[i].z, crossing = -start / edges[i].x;
            if (edges[i].x > 0 && crossing > first) first = crossing;
            if (edges[i].x < 0 && crossing < last) last = crossing;
            if (edges[i].x == 0 && start < 0) last = -1;
        }
        float *cells = painter->renderer->cover + (size_t)row * COLUMNS;
        int right = cell_within(last + 1, COLUMNS);
        for (int column = cell_within(first + 1, COLUMNS); column < right; column++) {
            float here = (float)(nearness.x * column + nearness.y * row + nearness.z);
            cells[column] = here > cells[column] ? here : cells[column];
        }
    }
}

static int compare_walls(const void *a, const void *b) {
    const ens_wall *left = a, *right = b;
    if (left->radius != right->radius) return left->radius > right->radius ? -1 : 1;
    return (left->triangle > right->triangle) - (left->triangle < right->triangle);
}

static bool find_walls(const ens_allocator *alloc, ens_gpu_geometry *geometry) {
    ens_wall *walls = ens_alloc(alloc, geometry->triangle_count, sizeof *walls);
    if (!walls) return false;
    for (uint32_t i = 0; i < geometry->triangle_count; i++) {
        ens_vec3 corners[3];
        ens_triangle_corners(geometry, &geometry->triangles[3 * (size_t)i], corners);
        double perimeter = 0;
        for (int side = 0; side < 3; side++) {
            perimeter += ens_vec3_length(ens_vec3_sub(corners[side], corners[(side + 1) % 3]));
        }
        double twice_area = ens_vec3_length(ens_triangle_normal(corners));
        walls[i] = (ens_wall){perimeter > 0 ? (float)(twice_area / perimeter) : 0, i};
    }
    ens_sort(walls, geometry->triangle_count, sizeof *walls, compare_walls);
    size_t count = geometry->triangle_count < MOST_WALLS ? geometry->triangle_count : MOST_WALLS;
    bool has_room = ens_array_reserve(alloc, &geometry->walls, count);
    if (has_room) {
        memcpy(geometry->walls.items, walls, count * sizeof *walls);
        geometry->walls.count = count;
    }
    ens_free(alloc, walls);
    return has_room;
}

static bool fill_draw(const ens_painter *painter, const ens_gpu_draw *draw, double distance) {
    ens_renderer *renderer = painter->renderer;
    const ens_view *view = &painter->camera;
    ens_gpu_geometry *geometry = renderer->catalog.list.items[draw->geometry->rank];
    if (draw->posed || draw->lod_bias > 0 || geometry->material.alpha_mode != ENS_ALPHA_OPAQUE) {
        return true;
    }
    if (geometry->walls.count == 0 && !find_walls(&renderer->alloc, geometry)) return false;
    double cell = distance * 2 * view->half_height / ROWS;
    double least_radius = SMALLEST_WALL * cell / ens_draw_stretch(draw);
    double facing = geometry->material.double_sided ? 0 : draw->mirrored ? -1 : 1;
    ens_vec3 at = ens_vec3_sub(draw->at, view->eye);
    for (size_t i = 0; i < geometry->walls.count; i++) {
        const ens_wall *wall = &geometry->walls.items[i];
        if (wall->radius <= least_radius) break;
        ens_vec3 corners[3];
        ens_triangle_corners(geometry, &geometry->triangles[3 * (size_t)wall->triangle], corners);
        for (int corner = 0; corner < 3; corner++) {
            corners[corner] = to_grid(view, ens_vec3_add(at, ens_draw_turn(draw, corners[corner])));
        }
        fill_triangle(painter, corners, facing);
    }
    return true;
}

static bool reaches_band(const void *user, ens_bounds box) {
    const band *within = user;
    const ens_view *view = &within->painter->camera;
    double distance = ens_bounds_distance(box, view->eye);

    return distance < within->to && distance + ens_bounds_diagonal(box) >= within->from &&
           ens_view_sees(view, box) && !ens_cover_hides(within->painter, box);
}

static bool fill_band(const band *within) {
    const ens_painter *painter = within->painter;
    ens_renderer *renderer = painter->renderer;
    ens_trees_search(renderer, reaches_band, within);
    ens_sorted_draw *items = renderer->chosen.items;
    for (size_t i = 0; i < renderer->chosen.count; i++) {
        ens_bounds box = renderer->draws.items[items[i].draw].bounds;
        items[i].key = ens_key_of_depth(ens_bounds_distance(box, painter->camera.eye));
    }
    ens_sort_draws(items, renderer->spare.items, renderer->chosen.count);
    for (size_t i = 0; i < renderer->chosen.count; i++) {
        const ens_gpu_draw *draw = &renderer->draws.items[items[i].draw];
        double distance = ens_bounds_distance(draw->bounds, painter->camera.eye);
        if (distance < within->from || ens_cover_hides(painter, draw->bounds)) continue;
        if (!fill_draw(painter, draw, distance)) return false;
    }
    return true;
}

bool ens_cover_fill(const ens_painter *painter) {
    ens_renderer *renderer = painter->renderer;
    const size_t cells = (size_t)COLUMNS * ROWS;
    if (!renderer->cover) renderer->cover = ens_alloc(&renderer->alloc, cells, sizeof(float));
    if (!renderer->cover) return false;
    memset(renderer->cover, 0, cells * sizeof(float));
    /* From near to far, so that whole branches of the tree are hidden before their turn. */
    double farthest = painter->camera.farthest;
    band within = {painter, 0, fmax(4 * painter->camera.nearest, ldexp(farthest, -MOST_BANDS))};
    while (within.from < farthest) {
        if (!fill_band(&within)) return false;
        within = (band){painter, within.to, 2 * within.to};
    }
    return true;
}
