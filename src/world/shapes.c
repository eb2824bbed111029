#include "world/shapes.h"

#include "base/math.h"
#include "kit/model.h"

enum { AROUND = 32, SPHERE_BANDS = 16, MOST_VERTICES = (AROUND + 1) * (SPHERE_BANDS + 1) };

typedef struct shape_block {
    ens_model_primitive primitive;
    float positions[3 * MOST_VERTICES], normals[3 * MOST_VERTICES], uvs[2 * MOST_VERTICES];
    uint32_t indices[6 * AROUND * SPHERE_BANDS];
} shape_block;

static const ens_model_material white = {
    .name = "",
    .base_color = {1, 1, 1, 1},
    .roughness = 1,
    .emissive_strength = 1,
    .normal_scale = 1,
    .occlusion_strength = 1,
};

static uint32_t add_vertex(shape_block *block, ens_vec3 at, ens_vec3 normal, double u, double v) {
    size_t index = block->primitive.vertex_count++;
    ens_store_vec3(&block->positions[3 * index], at);
    ens_store_vec3(&block->normals[3 * index], ens_vec3_normalize(normal));
    block->uvs[2 * index] = (float)u;
    block->uvs[2 * index + 1] = (float)v;
    return (uint32_t)index;
}

static void add_triangle(shape_block *block, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *corners = &block->indices[3 * block->primitive.triangle_count++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

/* A unit square that faces along `normal`, so far from the centre. */
static void add_square(shape_block *block, ens_vec3 normal, ens_vec3 right, double distance) {
    ens_vec3 down = ens_vec3_cross(right, normal);
    uint32_t first = (uint32_t)block->primitive.vertex_count;
    for (int v = 0; v < 2; v++) {
        for (int u = 0; u < 2; u++) {
            ens_vec3 on =
                ens_vec3_add(ens_vec3_scale(right, u - 0.5), ens_vec3_scale(down, v - 0.5));
            add_vertex(block, ens_vec3_add(on, ens_vec3_scale(normal, distance)), normal, u, v);
        }
    }
    add_triangle(block, first, first + 2, first + 3);
    add_triangle(block, first, first + 3, first + 1);
}

static void add_box(shape_block *block) {
    for (int side = -1; side <= 1; side += 2) {
        add_square(block, (ens_vec3){side, 0, 0}, (ens_vec3){0, 0, -side}, 0.5);
        add_square(block, (ens_vec3){0, side, 0}, (ens_vec3){1, 0, 0}, 0.5);
        add_square(block, (ens_vec3){0, 0, side}, (ens_vec3){side, 0, 0}, 0.5);
    }
}

/* A circle about Y, and the normal's two parts there. */
typedef struct ring {
    double radius, y;
    double outward, upward;
} ring;

/* Joins rings, which go anticlockwise around the outline: out from the bottom, up, and in. */
static void add_turned(shape_block *block, const ring *rings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const ring *r = &rings[i];
        bool is_flat = rings[0].y == rings[count - 1].y;
        for (uint32_t j = 0; j <= AROUND; j++) {
            ens_sin_cos angle = ens_sin_cos_degrees(360.0 * (j % AROUND) / AROUND);
            ens_vec3 at = {r->radius * angle.sin, r->y, r->radius * angle.cos};
            ens_vec3 normal = {r->outward * angle.sin, r->upward, r->outward * angle.cos};
            double u = is_flat ? at.x + 0.5 : (double)j / AROUND;
            double v = is_flat ? at.z + 0.5 : 1 - (double)i / (double)(count - 1);
            uint32_t here = add_vertex(block, at, normal, u, v);
            if (i == 0 || j == 0) continue;
            uint32_t below = here - (AROUND + 1);
            if (rings[i - 1].radius > 0) add_triangle(block, below - 1, below, here);
            if (r->radius > 0) add_triangle(block, below - 1, here, here - 1);
        }
    }
}

static void add_sphere(shape_block *block) {
    ring rings[SPHERE_BANDS + 1];
    for (int i = 0; i <= SPHERE_BANDS; i++) {
        ens_sin_cos latitude = ens_sin_cos_degrees(180.0 * i / SPHERE_BANDS - 90);
        rings[i] = (ring){latitude.cos / 2, latitude.sin / 2, latitude.cos, latitude.sin};
    }
    add_turned(block, rings, ENS_COUNT(rings));
}

ens_model_primitive *ens_solid_shape_make(const ens_allocator *alloc, ens_solid_shape shape) {
    static const ring base[] = {{0, -0.5, 0, -1}, {0.5, -0.5, 0, -1}};
    static const ring wall[] = {{0.5, -0.5, 1, 0}, {0.5, 0.5, 1, 0}};
    static const ring lid[] = {{0.5, 0.5, 0, 1}, {0, 0.5, 0, 1}};
    static const ring slope[] = {{0.5, -0.5, 2, 1}, {0, 0.5, 2, 1}};
    shape_block *block = ens_alloc(alloc, 1, sizeof *block);
    if (!block) return NULL;
    block->primitive = (ens_model_primitive){.positions = block->positions,
                                             .normals = block->normals,
                                             .uvs = {block->uvs},
                                             .indices = block->indices,
                                             .material = &white};
    switch (shape) {
    case ENS_SOLID_BOX: add_box(block); break;
    case ENS_SOLID_SPHERE: add_sphere(block); break;
    case ENS_SOLID_CYLINDER:
        add_turned(block, base, 2);
        add_turned(block, wall, 2);
        add_turned(block, lid, 2);
        break;
    case ENS_SOLID_CONE:
        add_turned(block, base, 2);
        add_turned(block, slope, 2);
        break;
    case ENS_SOLID_PLANE: add_square(block, (ens_vec3){0, 1, 0}, (ens_vec3){1, 0, 0}, 0); break;
    }
    return &block->primitive;
}

const char *ens_solid_shape_name(ens_solid_shape shape) {
    static const char *const names[] = {"box", "sphere", "cylinder", "cone", "plane"};
    return names[shape];
}
