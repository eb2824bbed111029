#include "shapes.h"

#include <assert.h>

ens_vec3 between(ens_vec3 from, ens_vec3 to, double fraction) {
    return ens_vec3_add(from, ens_vec3_scale(ens_vec3_sub(to, from), fraction));
}

ens_vec3 around(double radius, double degrees, double y) {
    ens_sin_cos angle = ens_sin_cos_degrees(degrees);
    return V(radius * angle.sin, y, radius * angle.cos);
}

static void shade_over_rings(model *m, int sides, const ring *rings, int count) {
    assert(sides <= MAX_CORNERS && count <= MAX_RINGS);
    ens_vec3 points[MAX_RINGS * MAX_CORNERS];
    for (int i = 0; i < count * sides; i++) points[i] = rings[i / sides].points[i % sides];
    shade_over(m, points, count * sides);
}

void loft(model *m, int sides, const ring *rings, int count) {
    shade_over_rings(m, sides, rings, count);
    for (int r = 0; r + 1 < count; r++) {
        const ens_vec3 *low = rings[r].points, *high = rings[r + 1].points;
        for (int i = 0; i < sides; i++) {
            int next = (i + 1) % sides;
            face(m, rings[r].paint, LIST(ens_vec3, low[i], low[next], high[next], high[i]));
        }
    }
    ring underside = {0};
    for (int i = 0; i < sides; i++) underside.points[i] = rings[0].points[sides - 1 - i];
    face(m, rings[0].paint, underside.points, sides);
    face(m, rings[count - 1].paint, rings[count - 1].points, sides);
}

/* A level rectangle, `inset` inside the box, with `cut` taken off each corner. */
static ring rectangle(colour paint, ens_vec3 foot, ens_vec3 size, double y, double inset,
                      double cut) {
    double x = size.x / 2 - inset, z = size.z / 2 - inset;
    ring outline = {paint,
                    {V(x - cut, y, z), V(x, y, z - cut), V(x, y, cut - z), V(x - cut, y, -z),
                     V(cut - x, y, -z), V(-x, y, cut - z), V(-x, y, z - cut), V(cut - x, y, z)}};
    for (int i = 0; i < 8; i++) outline.points[i] = ens_vec3_add(outline.points[i], foot);
    return outline;
}

void tapered_box(model *m, colour paint, ens_vec3 foot, ens_vec3 size, double inset) {
    ring rings[] = {rectangle(paint, foot, size, 0, 0, 0),
                    rectangle(paint, foot, size, size.y, inset, 0)};
    loft(m, 8, rings, 2);
}

void box(model *m, colour paint, ens_vec3 foot, ens_vec3 size) {
    tapered_box(m, paint, foot, size, 0);
}

void bevelled_box(model *m, colour paint, ens_vec3 foot, ens_vec3 size, double bevel) {
    ring rings[] = {rectangle(paint, foot, size, 0, bevel, 0),
                    rectangle(paint, foot, size, bevel, 0, bevel),
                    rectangle(paint, foot, size, size.y - bevel, 0, bevel),
                    rectangle(paint, foot, size, size.y, bevel, 0)};
    loft(m, 8, rings, 4);
}

void prism(model *m, colour paint, double from_z, double to_z, const point2 *outline, int count) {
    ring rings[2] = {{.paint = paint}, {.paint = paint}};
    for (int i = 0; i < count; i++) {
        rings[0].points[i] = V(outline[i].x, outline[i].y, from_z);
        rings[1].points[i] = V(outline[i].x, outline[i].y, to_z);
    }
    loft(m, count, rings, 2);
}

void slab(model *m, colour paint, double height, const ens_vec3 *outline, int count) {
    ring rings[2] = {{.paint = paint}, {.paint = paint}};
    for (int i = 0; i < count; i++) {
        rings[0].points[i] = outline[i];
        rings[1].points[i] = ens_vec3_add(outline[i], V(0, height, 0));
    }
    loft(m, count, rings, 2);
}

static void tube(model *m, colour paint, ens_vec3 from, ens_vec3 to, int sides, double radius) {
    ens_vec3 along = ens_vec3_normalize(ens_vec3_sub(to, from));
    bool upright = along.x == 0 && along.z == 0;
    ens_vec3 right = upright ? V(1, 0, 0) : ens_vec3_normalize(V(along.z, 0, -along.x));
    ens_vec3 up = ens_vec3_cross(along, right);
    ring rings[2] = {{.paint = paint}, {.paint = paint}};
    for (int i = 0; i < sides; i++) {
        ens_sin_cos angle = ens_sin_cos_degrees((i + 0.5) * 360 / sides);
        ens_vec3 out = ens_vec3_add(ens_vec3_scale(right, radius * angle.cos),
                                    ens_vec3_scale(up, radius * angle.sin));
        rings[0].points[i] = ens_vec3_add(from, out);
        rings[1].points[i] = ens_vec3_add(to, out);
    }
    loft(m, sides, rings, 2);
}

void beam(model *m, colour paint, ens_vec3 from, ens_vec3 to, double thickness) {
    tube(m, paint, from, to, 4, thickness * sqrt(0.5));
}

void rod(model *m, colour paint, ens_vec3 from, ens_vec3 to, double radius) {
    tube(m, paint, from, to, radius < 0.04 ? 3 : 6, radius);
}

void lathe(model *m, ens_vec3 foot, int sides, const level *profile, int count) {
    assert(count <= MAX_RINGS);
    ring rings[MAX_RINGS] = {0};
    for (int r = 0; r < count; r++) {
        rings[r].paint = profile[r].paint;
        for (int i = 0; i < sides; i++) {
            ens_vec3 point = around(profile[r].radius, (i + 0.5) * 360 / sides, profile[r].y);
            rings[r].points[i] = ens_vec3_add(foot, point);
        }
    }
    loft(m, sides, rings, count);
}

void cylinder(model *m, colour paint, ens_vec3 foot, int sides, double radius, double height) {
    lathe(m, foot, sides, LIST(level, {radius, 0, paint}, {radius, height, paint}));
}

/* Noise that changes slowly round a circle, so that all the rings of a crag share their bays. */
static double bays(int seed, double degrees) {
    double sum = 0;
    for (int waves = 2; waves <= 5; waves++)
        sum += ens_sin_cos_degrees(waves * degrees + 180 * noise(seed, -waves)).sin / waves;
    return sum;
}

static ens_vec3 crag_point(const crag_desc *desc, const level *profile, int count, int r, int i) {
    /* Each ring is turned half a step from the one below, which makes even triangles. */
    double degrees = (i + 0.5 * r) * 360 / desc->sides;
    int index = 2 * (r * MAX_CORNERS + i);
    double stray = 0.6 * bays(desc->seed, degrees) + 0.4 * noise(desc->seed, index);
    double y = profile[r].y;
    if (r > 0 && r + 1 < count) {
        double room = fmin(fabs(y - profile[r - 1].y), fabs(profile[r + 1].y - y));
        y += 0.35 * room * noise(desc->seed, index + 1);
    }
    ens_vec3 p = around(profile[r].radius * (1 + desc->roughness * stray), degrees, y);
    return ens_vec3_add(desc->foot,
                        V(p.x * desc->scale.x, p.y * desc->scale.y, p.z * desc->scale.z));
}

void crag(model *m, crag_desc desc, const level *profile, int count) {
    assert(count <= MAX_RINGS);
    int sides = desc.sides;
    ring rings[MAX_RINGS] = {0};
    for (int r = 0; r < count; r++)
        for (int i = 0; i < sides; i++)
            rings[r].points[i] = crag_point(&desc, profile, count, r, i);
    shade_over_rings(m, sides, rings, count);

    const ens_vec3 *bottom = rings[0].points, *top = rings[count - 1].points;
    ens_vec3 bottom_middle = V(desc.foot.x, bottom[0].y, desc.foot.z);
    ens_vec3 top_middle = V(desc.foot.x, top[0].y, desc.foot.z);
    for (int i = 0; i < sides; i++) {
        int next = (i + 1) % sides;
        for (int r = 0; r + 1 < count; r++) {
            const ens_vec3 *low = rings[r].points, *high = rings[r + 1].points;
            colour paint = profile[r].paint;
            face(m, paint, LIST(ens_vec3, low[i], low[next], high[i]));
            face(m, paint, LIST(ens_vec3, low[next], high[next], high[i]));
        }
        face(m, profile[0].paint, LIST(ens_vec3, bottom_middle, bottom[next], bottom[i]));
        face(m, profile[count - 1].paint, LIST(ens_vec3, top_middle, top[i], top[next]));
    }
}

void boulder(model *m, colour paint, ens_vec3 foot, ens_vec3 size, int seed) {
    crag(m, (crag_desc){foot, size, 6, seed, 0.3},
         LIST(level, {0.54, 0, paint}, {0.47, 0.68, paint}, {0.27, 1, paint}));
}

void puff(model *m, colour paint, ens_vec3 foot, ens_vec3 size, int seed) {
    crag(m, (crag_desc){foot, size, 7, seed, 0.1},
         LIST(level, {0.24, 0, paint}, {0.47, 0.22, paint}, {0.51, 0.54, paint},
              {0.35, 0.85, paint}, {0, 1, paint}));
}

enum { CLOTH_STEPS = 4 };

static ens_vec3 cloth_point(ens_vec3 belly, const ens_vec3 corners[4], int column, int row) {
    double u = (double)column / CLOTH_STEPS, v = (double)row / CLOTH_STEPS;
    ens_vec3 flat =
        between(between(corners[0], corners[1], u), between(corners[3], corners[2], u), v);
    double swell = 4 * v * (1 - v) * (0.5 + 2 * u * (1 - u)) + 2 * u * (1 - u) * (1 - v);
    return ens_vec3_add(flat, ens_vec3_scale(belly, swell));
}

void cloth(model *m, colour paint, ens_vec3 belly, const ens_vec3 corners[4]) {
    shade_over(m, corners, 4);
    for (int row = 0; row < CLOTH_STEPS; row++) {
        for (int column = 0; column < CLOTH_STEPS; column++) {
            ens_vec3 a = cloth_point(belly, corners, column, row);
            ens_vec3 b = cloth_point(belly, corners, column + 1, row);
            ens_vec3 c = cloth_point(belly, corners, column + 1, row + 1);
            ens_vec3 d = cloth_point(belly, corners, column, row + 1);
            face(m, paint, LIST(ens_vec3, a, b, c, d));
            face(m, paint, LIST(ens_vec3, a, d, c, b));
        }
    }
}
