#include "physics/collide/land.h"

#include "base/math.h"
#include "world/chunk.h"

/* In metres. The finest that is drawn, and the coarsest that is of use. */
#define FINEST_CELL (1.0 / ENS_CHUNK_CELLS)
#define COARSEST_CELL 16.0

/* As far as land is drawn, which is twice as far as anything can stand. */
#define EDGE_OF_THE_WORLD 2097152.0

/* In cells: a wider box meets only this much of the land to each side of its middle. */
#define WIDEST_BOX 1024.0

/* In metres: what is this near to a passage is in it. */
#define NEAR 1e-6

static double cell_within(double cell, double spacing) {
    while (cell > spacing && cell > FINEST_CELL) cell /= 2;
    return cell;
}

static void allow_heights(ens_solid_land *land, double lowest, double highest) {
    land->lowest = fmin(land->lowest, lowest);
    land->highest = fmax(land->highest, highest);
}

static void allow_for_provinces(ens_solid_land *land, const ens_provinces *provinces) {
    for (size_t i = 0; i < ens_province_count(provinces); i++) {
        ens_bounds bounds = ens_province_bounds(provinces, i);
        double across = sqrt((bounds.max.x - bounds.min.x) * (bounds.max.z - bounds.min.z));
        if (!(across > 0)) continue;
        land->fine_cell =
            cell_within(land->fine_cell, across / ENS_CHUNKS_A_PROVINCE / ENS_CHUNK_CELLS);
        allow_heights(land, fmin(bounds.min.y, bounds.max.y), fmax(bounds.min.y, bounds.max.y));
        ens_bounds_add(&land->carved, bounds.min);
        ens_bounds_add(&land->carved, bounds.max);
    }
}

ens_solid_land ens_solid_land_of(const ens_world *world, const char *place) {
    ens_environment environment = {0};
    ens_gather_scenery(world, place, &environment);
    ens_solid_land land = {.heights = ens_land_of(world, place, &environment),
                           .cell = COARSEST_CELL,
                           .carved = ENS_BOUNDS_EMPTY,
                           .lowest = INFINITY,
                           .highest = -INFINITY,
                           .scenery_serial = world->scenery_serial,
                           .carve_revision = world->carve_revision,
                           .scenery_count = world->scenery.count};
    const ens_ground *ground = &land.heights.ground;
    if (ground->present) {
        allow_heights(&land, ground->at.y, ground->at.y);
    } else {
        land.plane = environment.ground;
    }
    for (size_t i = 0; i < land.heights.relief_count; i++) {
        const ens_relief *relief = &land.heights.reliefs[i].scenery->relief;
        double base = land.heights.reliefs[i].origin.y;
        land.cell = cell_within(land.cell, relief->spacing);
        allow_heights(&land, base + relief->lowest, base + relief->highest);
        land.reach = fmax(land.reach, relief->reach);
    }
    if (land.heights.relief_count == 0) land.reach = INFINITY;
    land.fine_cell = land.cell;
    for (size_t i = 0; i < world->carvers.count; i++) {
        allow_for_provinces(&land, ens_provinces_in(world, i, place));
    }
    return land;
}

bool ens_solid_land_is_safe(const ens_solid_land *land) {
    const ens_world *world = land->heights.world;
    return land->scenery_serial == world->scenery_serial &&
           land->scenery_count == world->scenery.count &&
           land->carve_revision == world->carve_revision;
}

/* A passage goes over the grid a strip at a time. Strips lie across the axis that it most follows.
 */
enum { AHEAD, ASIDE, UP };

typedef struct grid_cell {
    int64_t strip, row;
    ens_vec3 a, b, c, d; /* `b` is ahead of `a`, `c` is beside it, and `d` is both */
} grid_cell;

typedef struct land_walk {
    const ens_solid_land *land;
    bool follows_z;
    double from[3], half[3], step[3];
    const double *length;
    double cell;
    double low[3], high[3]; /* of the land that it goes over */
    const grid_cell *outer; /* where that is one cell of the coarse grid */
    ens_triangle_visitor *visit;
    void *user;
} land_walk;

typedef struct interval {
    double low, high;
} interval;

/* That part of a stretch of the way in which the box reaches between two values along an axis. */
static interval stretch_between(const land_walk *walk, interval stretch, size_t axis, double low,
                                double high) {
    low -= walk->from[axis] + walk->half[axis];
    high -= walk->from[axis] - walk->half[axis];
    double step = walk->step[axis];
    if (step == 0) return low <= 0 && high >= 0 ? stretch : (interval){1, 0};
    return (interval){fmax(stretch.low, (step > 0 ? low : high) / step),
                      fmin(stretch.high, (step > 0 ? high : low) / step)};
}

/* What the box covers of the land along an axis, in a stretch of the way. */
static interval covered(const land_walk *walk, interval stretch, size_t axis) {
    double first = walk->from[axis] + walk->step[axis] * stretch.low;
    double last = walk->from[axis] + walk->step[axis] * stretch.high;
    return (interval){
        ens_clamp(fmin(first, last) - walk->half[axis], walk->low[axis], walk->high[axis]),
        ens_clamp(fmax(first, last) + walk->half[axis], walk->low[axis], walk->high[axis])};
}

static int64_t line_below(const land_walk *walk, double value) {
    return (int64_t)floor(value / walk->cell);
}

/* Whether a cell of the coarse grid is cut into fine ones, which it is near a province. */
static bool is_cut_finer(const land_walk *walk, int64_t strip, int64_t row) {
    const ens_solid_land *land = walk->land;
    if (land->fine_cell == land->cell) return false;
    double x = (double)(walk->follows_z ? row : strip) * land->cell;
    double z = (double)(walk->follows_z ? strip : row) * land->cell;
    ens_area area = ens_area_widened((ens_area){x, z, x + land->cell, z + land->cell}, NEAR);
    return ens_areas_overlap(area, ens_area_under(land->carved)) &&
           ens_carving_version(land->heights.world, land->heights.place, area) != 0;
}

/* -1 on a cell's first line, 1 on its last, and 0 between. */
static int side_of(double line, int64_t cell) {
    return (line == (double)(cell + 1)) - (line == (double)cell);
}

/* Where a fine vertex is on the side of a cell that is left whole, it must lie on that side's line,
 * or a crack would open. */
static bool find_seam(const land_walk *walk, double ahead, double aside, double *y) {
    const grid_cell *cell = walk->outer;
    int strips = side_of(ahead / walk->land->cell, cell->strip);
    int rows = side_of(aside / walk->land->cell, cell->row);
    bool is_on_one_side = (strips == 0) != (rows == 0);
    if (!is_on_one_side || is_cut_finer(walk, cell->strip + strips, cell->row + rows)) return false;
    double u = (ahead - walk->low[AHEAD]) / (walk->high[AHEAD] - walk->low[AHEAD]);
    double v = (aside - walk->low[ASIDE]) / (walk->high[ASIDE] - walk->low[ASIDE]);
    *y =
        (1 - v) * ((1 - u) * cell->a.y + u * cell->b.y) + v * ((1 - u) * cell->c.y + u * cell->d.y);
    return true;
}

static ens_vec3 vertex_at(const land_walk *walk, int64_t strip, int64_t row) {
    double ahead = ens_clamp((double)strip * walk->cell, walk->low[AHEAD], walk->high[AHEAD]);
    double aside = ens_clamp((double)row * walk->cell, walk->low[ASIDE], walk->high[ASIDE]);
    ens_vec3 at = {walk->follows_z ? aside : ahead, 0, walk->follows_z ? ahead : aside};
    if (!walk->outer || !find_seam(walk, ahead, aside, &at.y)) {
        at.y = ens_land_height(&walk->land->heights, at.x, at.z);
    }
    return at;
}

/* The corners may run either way. */
static void offer_triangle(const land_walk *walk, interval heights, ens_vec3 a, ens_vec3 b,
                           ens_vec3 c) {
    if (a.y < heights.low && b.y < heights.low && c.y < heights.low) return;
    if (a.y > heights.high && b.y > heights.high && c.y > heights.high) return;
    ens_vec3 normal = ens_vec3_cross(ens_vec3_sub(b, a), ens_vec3_sub(c, a));
    if (!isnormal(normal.y)) return;
    bool is_upright = normal.y > 0;
    ens_placed_triangle triangle = {
        .corners = {a, is_upright ? b : c, is_upright ? c : b},
        .normal = ens_vec3_normalize(ens_vec3_scale(normal, is_upright ? 1 : -1))};
    walk->visit(walk->user, &triangle);
}

static void put_in_order(const land_walk *walk, ens_vec3 v, double ordered[3]) {
    ordered[AHEAD] = walk->follows_z ? v.z : v.x;
    ordered[ASIDE] = walk->follows_z ? v.x : v.z;
    ordered[UP] = v.y;
}

static void visit_grid(const land_walk *walk);

static void visit_cell(const land_walk *walk, const grid_cell *cell, interval heights) {
    if (cell->a.x == cell->d.x || cell->a.z == cell->d.z) return; /* beyond the edge */
    if (!walk->outer && is_cut_finer(walk, cell->strip, cell->row)) {
        land_walk inner = *walk;
        inner.cell = walk->land->fine_cell;
        inner.outer = cell;
        put_in_order(walk, (ens_vec3){cell->a.x, walk->low[UP], cell->a.z}, inner.low);
        put_in_order(walk, (ens_vec3){cell->d.x, walk->high[UP], cell->d.z}, inner.high);
        visit_grid(&inner);
    } else if ((cell->strip + cell->row) % 2 == 0) {
        /* Each two by two cells are a fan about their middle. */
        offer_triangle(walk, heights, cell->a, cell->b, cell->d);
        offer_triangle(walk, heights, cell->a, cell->d, cell->c);
    } else {
        offer_triangle(walk, heights, cell->b, cell->c, cell->a);
        offer_triangle(walk, heights, cell->b, cell->d, cell->c);
    }
}

static void visit_strip(const land_walk *walk, int64_t strip, interval stretch) {
    interval aside = covered(walk, stretch, ASIDE), heights = covered(walk, stretch, UP);
    int64_t row = line_below(walk, aside.low), last = line_below(walk, aside.high);
    grid_cell cell = {.c = vertex_at(walk, strip, row), .d = vertex_at(walk, strip + 1, row)};
    for (; row <= last; row++) {
        cell = (grid_cell){strip,
                           row,
                           cell.c,
                           cell.d,
                           vertex_at(walk, strip, row + 1),
                           vertex_at(walk, strip + 1, row + 1)};
        visit_cell(walk, &cell, heights);
    }
}

static void visit_grid(const land_walk *walk) {
    interval way = {0, *walk->length};
    for (size_t axis = 0; axis < 3; axis++) {
        way = stretch_between(walk, way, axis, walk->low[axis], walk->high[axis]);
    }
    way.high = fmin(way.high, way.low + walk->land->reach / fabs(walk->step[AHEAD]));
    if (!(way.low <= way.high && isfinite(way.high))) return;

    interval ahead = covered(walk, way, AHEAD);
    int64_t first = line_below(walk, ahead.low), last = line_below(walk, ahead.high);
    for (int64_t i = 0; i <= last - first; i++) {
        int64_t strip = walk->step[AHEAD] < 0 ? last - i : first + i;
        double edge = (double)strip * walk->cell;
        interval stretch = stretch_between(walk, way, AHEAD, edge, edge + walk->cell);
        if (stretch.low > *walk->length) return;
        if (stretch.low <= stretch.high) visit_strip(walk, strip, stretch);
    }
}

static void visit_plane(const land_walk *walk) {
    const ens_ground *plane = &walk->land->plane;
    double x = plane->at.x, y = plane->at.y, z = plane->at.z;
    interval way = stretch_between(walk, (interval){0, *walk->length}, UP, y, y);
    if (!(way.low <= way.high)) return;
    double across = plane->width / 2, deep = plane->depth / 2;
    ens_vec3 first = {x - across, y, z - deep}, last = {x + across, y, z + deep};
    offer_triangle(walk, (interval){y, y}, first, (ens_vec3){first.x, y, last.z}, last);
    offer_triangle(walk, (interval){y, y}, first, last, (ens_vec3){last.x, y, first.z});
}

void ens_visit_land(const ens_solid_land *land, const ens_passage *passage,
                    ens_triangle_visitor *visit, void *user) {
    bool has_grid = ens_land_exists(&land->heights);
    if (!has_grid && !land->plane.present) return;
    land_walk walk = {land,
                      fabs(passage->direction.z) > fabs(passage->direction.x),
                      .length = passage->length,
                      .cell = land->cell,
                      .visit = visit,
                      .user = user};
    ens_area extent = land->heights.extent;
    put_in_order(&walk, passage->from, walk.from);
    put_in_order(&walk, ens_vec3_add(passage->half, (ens_vec3){NEAR, NEAR, NEAR}), walk.half);
    put_in_order(&walk, passage->direction, walk.step);
    put_in_order(&walk, (ens_vec3){extent.min_x, land->lowest - NEAR, extent.min_z}, walk.low);
    put_in_order(&walk, (ens_vec3){extent.max_x, land->highest + NEAR, extent.max_z}, walk.high);
    for (size_t axis = AHEAD; axis <= ASIDE; axis++) {
        walk.half[axis] = fmin(walk.half[axis], WIDEST_BOX * land->cell);
        walk.low[axis] = ens_clamp(walk.low[axis], -EDGE_OF_THE_WORLD, EDGE_OF_THE_WORLD);
        walk.high[axis] = ens_clamp(walk.high[axis], -EDGE_OF_THE_WORLD, EDGE_OF_THE_WORLD);
    }
    if (land->plane.present) visit_plane(&walk);
    if (has_grid) visit_grid(&walk);
}
