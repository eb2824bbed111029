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

static void allow_for(ens_solid_land *land, double spacing, double lowest, double highest) {
    while (land->cell > spacing && land->cell > FINEST_CELL) land->cell /= 2;
    land->lowest = fmin(land->lowest, lowest);
    land->highest = fmax(land->highest, highest);
}

static void allow_for_provinces(ens_solid_land *land, const ens_provinces *provinces) {
    for (size_t i = 0; i < ens_province_count(provinces); i++) {
        ens_bounds bounds = ens_province_bounds(provinces, i);
        double across = sqrt((bounds.max.x - bounds.min.x) * (bounds.max.z - bounds.min.z));
        allow_for(land, across > 0 ? across / ENS_CHUNKS_A_PROVINCE / ENS_CHUNK_CELLS : INFINITY,
                  fmin(bounds.min.y, bounds.max.y), fmax(bounds.min.y, bounds.max.y));
    }
}

ens_solid_land ens_solid_land_of(const ens_world *world, const char *place) {
    ens_environment environment = {0};
    ens_gather_scenery(world, place, &environment);
    ens_solid_land land = {.heights = ens_land_of(world, place, &environment),
                           .cell = COARSEST_CELL,
                           .lowest = INFINITY,
                           .highest = -INFINITY,
                           .scenery_serial = world->scenery_serial,
                           .carve_revision = world->carve_revision,
                           .scenery_count = world->scenery.count};
    const ens_ground *ground = &land.heights.ground;
    if (ground->present) {
        allow_for(&land, INFINITY, ground->at.y, ground->at.y);
    } else {
        land.plane = environment.ground;
    }
    for (size_t i = 0; i < land.heights.relief_count; i++) {
        const ens_relief *relief = &land.heights.reliefs[i].scenery->relief;
        double base = land.heights.reliefs[i].origin.y;
        allow_for(&land, relief->spacing, base + relief->lowest, base + relief->highest);
        land.reach = fmax(land.reach, relief->reach);
    }
    if (land.heights.relief_count == 0) land.reach = INFINITY;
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

typedef struct land_walk {
    const ens_solid_land *land;
    bool follows_z;
    double from[3], half[3], step[3];
    double low[3], high[3]; /* of all the land */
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
    return (int64_t)floor(value / walk->land->cell);
}

static ens_vec3 vertex_at(const land_walk *walk, int64_t strip, int64_t row) {
    double cell = walk->land->cell;
    double ahead = ens_clamp((double)strip * cell, walk->low[AHEAD], walk->high[AHEAD]);
    double aside = ens_clamp((double)row * cell, walk->low[ASIDE], walk->high[ASIDE]);
    double x = walk->follows_z ? aside : ahead, z = walk->follows_z ? ahead : aside;
    return (ens_vec3){x, ens_land_height(&walk->land->heights, x, z), z};
}

/* The corners may run either way. */
static void offer_triangle(const land_walk *walk, interval heights, ens_vec3 a, ens_vec3 b,
                           ens_vec3 c) {
    if (a.y < heights.low && b.y < heights.low && c.y < heights.low) return;
    if (a.y > heights.high && b.y > heights.high && c.y > heights.high) return;
    ens_vec3 normal = ens_vec3_cross(ens_vec3_sub(b, a), ens_vec3_sub(c, a));
    if (!isnormal(normal.y)) return; /* it lies beyond the edge of a ground */
    bool is_upright = normal.y > 0;
    ens_placed_triangle triangle = {
        .corners = {a, is_upright ? b : c, is_upright ? c : b},
        .normal = ens_vec3_normalize(ens_vec3_scale(normal, is_upright ? 1 : -1))};
    walk->visit(walk->user, &triangle);
}

static void visit_strip(const land_walk *walk, int64_t strip, interval stretch) {
    interval aside = covered(walk, stretch, ASIDE), heights = covered(walk, stretch, UP);
    int64_t row = line_below(walk, aside.low), last = line_below(walk, aside.high);
    ens_vec3 a = vertex_at(walk, strip, row), b = vertex_at(walk, strip + 1, row);
    for (; row <= last; row++) {
        ens_vec3 c = vertex_at(walk, strip, row + 1), d = vertex_at(walk, strip + 1, row + 1);
        /* Each two by two cells are a fan about their middle. */
        if ((strip + row) % 2 == 0) {
            offer_triangle(walk, heights, a, b, d);
            offer_triangle(walk, heights, a, d, c);
        } else {
            offer_triangle(walk, heights, b, c, a);
            offer_triangle(walk, heights, b, d, c);
        }
        a = c;
        b = d;
    }
}

static void visit_grid(const land_walk *walk, const double *length) {
    interval way = {0, *length};
    for (size_t axis = 0; axis < 3; axis++) {
        way = stretch_between(walk, way, axis, walk->low[axis], walk->high[axis]);
    }
    way.high = fmin(way.high, way.low + walk->land->reach / fabs(walk->step[AHEAD]));
    if (!(way.low <= way.high && isfinite(way.high))) return;

    interval ahead = covered(walk, way, AHEAD);
    int64_t first = line_below(walk, ahead.low), last = line_below(walk, ahead.high);
    double cell = walk->land->cell;
    for (int64_t i = 0; i <= last - first; i++) {
        int64_t strip = walk->step[AHEAD] < 0 ? last - i : first + i;
        double edge = (double)strip * cell;
        interval stretch = stretch_between(walk, way, AHEAD, edge, edge + cell);
        if (stretch.low > *length) return;
        if (stretch.low <= stretch.high) visit_strip(walk, strip, stretch);
    }
}

static void visit_plane(const land_walk *walk, double length) {
    const ens_ground *plane = &walk->land->plane;
    double x = plane->at.x, y = plane->at.y, z = plane->at.z;
    interval way = stretch_between(walk, (interval){0, length}, UP, y, y);
    if (!(way.low <= way.high)) return;
    double across = plane->width / 2, deep = plane->depth / 2;
    ens_vec3 first = {x - across, y, z - deep}, last = {x + across, y, z + deep};
    offer_triangle(walk, (interval){y, y}, first, (ens_vec3){first.x, y, last.z}, last);
    offer_triangle(walk, (interval){y, y}, first, last, (ens_vec3){last.x, y, first.z});
}

static void put_in_order(const land_walk *walk, ens_vec3 v, double ordered[3]) {
    ordered[AHEAD] = walk->follows_z ? v.z : v.x;
    ordered[ASIDE] = walk->follows_z ? v.x : v.z;
    ordered[UP] = v.y;
}

void ens_visit_land(const ens_solid_land *land, const ens_passage *passage,
                    ens_triangle_visitor *visit, void *user) {
    bool has_grid = ens_land_exists(&land->heights);
    if (!has_grid && !land->plane.present) return;
    land_walk walk = {land, fabs(passage->direction.z) > fabs(passage->direction.x), .visit = visit,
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
    if (land->plane.present) visit_plane(&walk, *passage->length);
    if (has_grid) visit_grid(&walk, passage->length);
}
