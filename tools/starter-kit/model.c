#include "model.h"

#include <assert.h>

void model_start(model *m, const char *name, const char *category) {
    *m = (model){.category = category, .part_count = 1};
    m->parts[0] = (part){.name = name, .parent = -1};
    m->transforms[0] = ENS_MAT4_IDENTITY;
}

void model_free(model *m) {
    for (int i = 0; i < m->part_count; i++) {
        for (int kind = 0; kind < MATERIAL_COUNT; kind++) {
            ens_array_free(NULL, &m->parts[i].surfaces[kind].vertices);
            ens_array_free(NULL, &m->parts[i].surfaces[kind].indices);
        }
    }
}

void push(model *m, ens_vec3 at, ens_vec3 rot) {
    assert(m->depth + 1 < MAX_DEPTH);
    ens_mat4 local = ens_mat4_from_degrees(at, rot, V(1, 1, 1));
    m->transforms[m->depth + 1] = ens_mat4_mul_affine(&m->transforms[m->depth], &local);
    m->depth++;
}

void push_yaw(model *m, double degrees) {
    push(m, ORIGIN, V(0, degrees, 0));
}

void pop(model *m) {
    assert(m->depth > 0);
    m->depth--;
}

static ens_vec3 placed(const model *m, ens_vec3 point) {
    return ens_mat4_point(&m->transforms[m->depth], point);
}

void begin_part(model *m, const char *name, ens_vec3 pivot) {
    assert(m->part_count < MAX_PARTS);
    m->parts[m->part_count] =
        (part){.name = name, .parent = m->current_part, .pivot = placed(m, pivot)};
    m->current_part = m->part_count++;
    push(m, pivot, ORIGIN);
}

void spin_part(model *m, const char *clip, ens_vec3 axis, double seconds) {
    m->clip = (spin){clip, m->current_part, axis, seconds};
}

void end_part(model *m) {
    m->current_part = m->parts[m->current_part].parent;
    pop(m);
}

void shade_over(model *m, const ens_vec3 *points, int count) {
    m->shade_from = INFINITY;
    m->shade_to = -INFINITY;
    for (int i = 0; i < count; i++) {
        double y = placed(m, points[i]).y;
        m->shade_from = fmin(m->shade_from, y);
        m->shade_to = fmax(m->shade_to, y);
    }
}

static double shade_at(const model *m, double y) {
    /* Low shapes get only the start of the gradient, or every step and sill would be striped. */
    double height = fmax(m->shade_to - m->shade_from, 1.5);
    return 1 - 0.28 * ens_clamp((m->shade_to - y) / height, 0, 1);
}

/* The sRGB curve. Its power of 2.4 is a square times a fifth root of the square, found by Newton's
 * method, because pow differs between C libraries. */
static double linear(int byte) {
    double value = byte / 255.0;
    if (value <= 0.04045) return value / 12.92;
    double base = (value + 0.055) / 1.055;
    double square = base * base, root = 1;
    for (int i = 0; i < 12; i++) root = (4 * root + square / (root * root * root * root)) / 5;
    return square * root;
}

static ens_vec3 twice_area(ens_vec3 a, ens_vec3 b, ens_vec3 c) {
    return ens_vec3_cross(ens_vec3_sub(b, a), ens_vec3_sub(c, a));
}

static material material_of(colour paint) {
    if (paint == LAMPLIGHT) return GLOWING;
    return paint == CLOUD ? MISTY : MATTE;
}

void face(model *m, colour paint, const ens_vec3 *corners, int count) {
    assert(count <= MAX_CORNERS);
    ens_vec3 points[MAX_CORNERS];
    uint32_t kept = 0;
    for (int i = 0; i < count; i++) {
        ens_vec3 to_next = ens_vec3_sub(corners[(i + 1) % count], corners[i]);
        if (ens_vec3_length(to_next) > 1e-9) points[kept++] = placed(m, corners[i]);
    }
    if (kept < 3) return;

    surface *out = &m->parts[m->current_part].surfaces[material_of(paint)];
    uint32_t first = (uint32_t)out->vertices.count;
    ens_vec3 normal = ORIGIN;
    for (uint32_t i = 1; i + 1 < kept; i++) {
        normal = ens_vec3_add(normal, twice_area(points[0], points[i], points[i + 1]));
        m->out_of_memory |= !ens_array_push(NULL, &out->indices, first) ||
                            !ens_array_push(NULL, &out->indices, first + i) ||
                            !ens_array_push(NULL, &out->indices, first + i + 1);
    }
    ens_vec3 rgb = V(linear(paint >> 16), linear(paint >> 8 & 255), linear(paint & 255));
    for (uint32_t i = 0; i < kept; i++) {
        vertex corner = {points[i], ens_vec3_normalize(normal),
                         ens_vec3_scale(rgb, shade_at(m, points[i].y))};
        m->out_of_memory |= !ens_array_push(NULL, &out->vertices, corner);
    }
}

double noise(int seed, int index) {
    uint32_t bits = (uint32_t)seed * 0x9E3779B1U + (uint32_t)index * 0x85EBCA77U + 1;
    for (int round = 0; round < 3; round++) bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    return bits / 2147483648.0 - 1;
}

colour vary(colour paint, int seed) {
    double factor = 1 + 0.05 * noise(seed, paint);
    colour varied = 0;
    for (int shift = 0; shift < 24; shift += 8)
        varied |= (int)fmin((paint >> shift & 255) * factor, 255) << shift;
    return varied;
}
