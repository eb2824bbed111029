/* Levels of detail, from meshoptimizer. A kit's model is a heap of flat-shaded parts, in which a
 * window is a thin box on a wall. So vertices are welded across creases but not across a change of
 * paint, and each part is simplified by itself, by too little to sink into what it lies on. */
#include "render/thinning.h"

#ifdef ENS_HAVE_MESHOPT

#include "base/arena.h"

#include <meshoptimizer.h>
#include <string.h>

/* Each step allows twice the error of the one before, from ENS_FINEST_ERROR on. */
enum { STEPS = ENS_MOST_LEVELS };

/* Of the vertices that are welded into one, so many are tried for the best normal. */
enum { MOST_NORMALS = 16 };

/* A step becomes a level if it has at most this share of the last level's triangles. */
#define WORTHWHILE 0.7

/* Parts that are narrower than the error are left out, up to this share of the whole area. More
 * would be a fence, or a crown of leaves, that consists of them. The other parts keep this share of
 * their own area. */
#define MOST_LEFT_OUT 0.25
#define LEAST_KEPT 0.6

/* A part may lose its thickness once it is narrower than this many errors. */
#define WIDEST_FLATTENED 4.0

/* On average, a triangle stays under this many errors squared. Flat stretches could be merged at no
 * error, but not what is painted on them. */
#define LARGEST_TRIANGLE 256.0

/* Triangles that hang together. */
typedef struct part {
    size_t first, count; /* of its indices */
    double area, width;
    double most_error; /* that leaves it its thickness */
    bool may_go;
} part;

typedef struct workshop {
    const ens_allocator *alloc;
    const ens_gpu_geometry *geometry;
    ens_arena scratch;
    uint32_t *welded;    /* by vertex: the one that stands for its position and paint */
    uint32_t *next_twin; /* by vertex: another that is welded to the same one, or ENS_NONE */
    uint32_t *indices;   /* welded, and in the order of their parts */
    uint32_t *spare;     /* room for as many */
    part *parts;
    size_t part_count;
    /* The part at hand, with its vertices numbered from 0. */
    uint32_t *local_of, *vertex_of;
    float (*positions)[3];
    ENS_ARRAY(uint32_t) steps[STEPS];
} workshop;

/* For each vertex, the one that stands for all whose leading `size` bytes are the same. */
static uint32_t *weld(workshop *shop, size_t size) {
    const ens_gpu_geometry *geometry = shop->geometry;
    size_t count = 3 * geometry->triangle_count;
    uint32_t *leaders = ENS_NEW(&shop->scratch, uint32_t, geometry->vertex_count);
    if (!leaders) return NULL;
    meshopt_generateShadowIndexBuffer(shop->spare, geometry->triangles, count,
                                      geometry->kept_vertices, geometry->vertex_count, size,
                                      sizeof(ens_kept_vertex));
    for (uint32_t i = 0; i < geometry->vertex_count; i++) leaders[i] = i;
    for (size_t i = 0; i < count; i++) leaders[geometry->triangles[i]] = shop->spare[i];
    return leaders;
}

static uint32_t root_of(uint32_t *parents, uint32_t vertex) {
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

static bool find_parts(workshop *shop) {
    const ens_gpu_geometry *geometry = shop->geometry;
    const uint32_t *triangles = geometry->triangles;
    size_t count = geometry->triangle_count;
    uint32_t *parents = weld(shop, offsetof(ens_kept_vertex, paint));
    ens_sorted_draw *order = ENS_NEW(&shop->scratch, ens_sorted_draw, 2 * count);
    if (!parents || !order) return false;
    for (size_t i = 0; i < 3 * count; i++) {
        uint32_t root = root_of(parents, triangles[i - i % 3]);
        parents[root_of(parents, triangles[i])] = root;
    }
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ens_sorted_draw){.key = root_of(parents, triangles[3 * (size_t)i]), .draw = i};
    }
    ens_sort_draws(order, order + count, count);
    size_t part_count = 1;
    for (size_t i = 1; i < count; i++) part_count += order[i].key != order[i - 1].key;
    shop->parts = ENS_NEW(&shop->scratch, part, part_count);
    for (size_t i = 0; shop->parts && i < count; i++) {
        if (i == 0 || order[i].key != order[i - 1].key) {
            shop->parts[shop->part_count++] = (part){.first = 3 * i};
        }
        shop->parts[shop->part_count - 1].count += 3;
        const uint32_t *corners = &triangles[3 * (size_t)order[i].draw];
        for (size_t k = 0; k < 3; k++) shop->indices[3 * i + k] = shop->welded[corners[k]];
    }
    return shop->parts;
}

static void measure_part(const workshop *shop, part *piece) {
    const uint32_t *indices = &shop->indices[piece->first];
    ens_bounds box = ENS_BOUNDS_EMPTY;
    ens_vec3 apex = ens_vec3_of_floats(shop->geometry->kept_vertices[indices[0]].position);
    double volume = 0;
    for (size_t i = 0; i < piece->count; i += 3) {
        ens_vec3 corners[3];
        ens_triangle_corners(shop->geometry, &indices[i], corners);
        for (int k = 0; k < 3; k++) ens_bounds_add(&box, corners[k]);
        ens_vec3 normal = ens_triangle_normal(corners);
        piece->area += ens_vec3_length(normal) / 2;
        volume += ens_vec3_dot(normal, ens_vec3_sub(corners[0], apex)) / 6;
    }
    double length = ens_bounds_diagonal(box);
    if (!(piece->area > 0)) return;
    piece->width = piece->area / length / 2;
    /* For a plate, this is half of its thickness. An open sheet has none to keep. */
    piece->most_error = fmax(fabs(volume) / piece->area, length / 200);
}

static int compare_widths(const void *a, const void *b) {
    const part *left = a, *right = b;
    if (left->width != right->width) return left->width < right->width ? -1 : 1;
    return (left->first > right->first) - (left->first < right->first);
}

static void measure_parts(workshop *shop) {
    double spare_area = 0;
    for (size_t i = 0; i < shop->part_count; i++) {
        measure_part(shop, &shop->parts[i]);
        spare_area += MOST_LEFT_OUT * shop->parts[i].area;
    }
    ens_sort(shop->parts, shop->part_count, sizeof(part), compare_widths);
    for (size_t i = 0; i < shop->part_count; i++) {
        spare_area -= shop->parts[i].area;
        shop->parts[i].may_go = spare_area >= 0;
    }
}

/* Of the vertices that are welded into this one, the one that faces most as the triangle does. */
static uint32_t best_twin(const workshop *shop, uint32_t vertex, ens_vec3 normal) {
    uint32_t best = vertex;
    double most = -INFINITY;
    for (int tried = 0; vertex != ENS_NONE && tried < MOST_NORMALS; tried++) {
        ens_vec3 own = ens_vec3_of_floats(shop->geometry->kept_vertices[vertex].normal);
        if (ens_vec3_dot(own, normal) > most) {
            most = ens_vec3_dot(own, normal);
            best = vertex;
        }
        vertex = shop->next_twin[vertex];
    }
    return best;
}

static bool add_to_step(workshop *shop, int step, const uint32_t *locals, size_t count) {
    size_t start = shop->steps[step].count;
    if (!ens_array_reserve(shop->alloc, &shop->steps[step], start + count)) return false;
    for (size_t i = 0; i < count; i += 3) {
        uint32_t *triangle = &shop->steps[step].items[start + i];
        for (size_t k = 0; k < 3; k++) triangle[k] = shop->vertex_of[locals[i + k]];
        ens_vec3 corners[3];
        ens_triangle_corners(shop->geometry, triangle, corners);
        ens_vec3 normal = ens_triangle_normal(corners);
        for (size_t k = 0; k < 3; k++) triangle[k] = best_twin(shop, triangle[k], normal);
    }
    shop->steps[step].count += count;
    return true;
}

/* Of the simplified part, whose indices are in `spare`. */
static double area_of(const workshop *shop, size_t count) {
    double area = 0;
    for (size_t i = 0; i < count; i += 3) {
        ens_vec3 corners[3];
        for (size_t k = 0; k < 3; k++) {
            corners[k] = ens_vec3_of_floats(shop->positions[shop->spare[i + k]]);
        }
        area += ens_vec3_length(ens_triangle_normal(corners)) / 2;
    }
    return area;
}

static double error_of_step(const ens_gpu_geometry *geometry, int step) {
    return ldexp(ENS_FINEST_ERROR * ens_bounds_diagonal(geometry->bounds), step);
}

static bool simplify_part(workshop *shop, const part *piece) {
    uint32_t *indices = &shop->indices[piece->first], vertices = 0;
    for (size_t i = 0; i < piece->count; i++) {
        uint32_t vertex = indices[i];
        if (shop->local_of[vertex] == ENS_NONE) {
            memcpy(shop->positions[vertices], shop->geometry->kept_vertices[vertex].position,
                   sizeof *shop->positions);
            shop->vertex_of[vertices] = vertex;
            shop->local_of[vertex] = vertices++;
        }
        indices[i] = shop->local_of[vertex];
    }
    const float *positions = shop->positions[0];
    const size_t stride = sizeof *shop->positions;
    double scale = meshopt_simplifyScale(positions, vertices, stride), spent = 0;
    size_t count = piece->count;
    for (int step = 0; step < STEPS; step++) {
        double error = error_of_step(shop->geometry, step);
        if (piece->may_go && piece->width < error) break;
        bool may_flatten = piece->width < WIDEST_FLATTENED * error;
        double allowed = (may_flatten ? error : fmin(error, piece->most_error)) - spent;
        double fewest = 3 * ceil(piece->area / (LARGEST_TRIANGLE * error * error));
        if (allowed > 0 && isnormal(scale) && fewest < (double)count) {
            float reached = 0;
            size_t left = meshopt_simplify(shop->spare, indices, count, positions, vertices, stride,
                                           (size_t)fewest, (float)(allowed / scale), 0, &reached);
            if (left > 0 && (piece->may_go || area_of(shop, left) >= LEAST_KEPT * piece->area)) {
                memcpy(indices, shop->spare, left * sizeof *indices);
                count = left;
                spent += reached * scale;
            }
        }
        if (!add_to_step(shop, step, indices, count)) return false;
    }
    return true;
}

static bool simplify(workshop *shop) {
    ens_arena *scratch = &shop->scratch;
    size_t count = shop->geometry->vertex_count;
    shop->next_twin = ENS_NEW(scratch, uint32_t, count);
    shop->local_of = ENS_NEW(scratch, uint32_t, count);
    shop->vertex_of = ENS_NEW(scratch, uint32_t, count);
    shop->positions = (float(*)[3])ENS_NEW(scratch, float, 3 * count);
    shop->indices = ENS_NEW(scratch, uint32_t, 3 * shop->geometry->triangle_count);
    shop->spare = ENS_NEW(scratch, uint32_t, 3 * shop->geometry->triangle_count);
    if (scratch->failed) return false;
    shop->welded = weld(shop, offsetof(ens_kept_vertex, normal));
    if (!shop->welded || !find_parts(shop)) return false;
    for (size_t i = 0; i < count; i++) shop->local_of[i] = shop->next_twin[i] = ENS_NONE;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t leader = shop->welded[i];
        if (leader == i) continue;
        shop->next_twin[i] = shop->next_twin[leader];
        shop->next_twin[leader] = i;
    }
    measure_parts(shop);
    for (size_t i = 0; i < shop->part_count; i++) {
        if (!simplify_part(shop, &shop->parts[i])) return false;
    }
    return true;
}

static void upload_levels(const ens_renderer *renderer, const workshop *shop,
                          ens_gpu_geometry *geometry) {
    const size_t triangle_size = 3 * sizeof(uint32_t);
    const uint32_t *sources[ENS_MOST_LEVELS];
    size_t total = 0, last = geometry->triangle_count;
    uint32_t count = 0;
    for (int step = 0; step < STEPS; step++) {
        size_t triangles = shop->steps[step].count / 3;
        if (triangles == 0 || (double)triangles > WORTHWHILE * (double)last) continue;
        geometry->levels[count] =
            (ens_level_of_detail){error_of_step(geometry, step), total, triangles};
        sources[count++] = shop->steps[step].items;
        total += triangles;
        last = triangles;
    }
    geometry->level_count = count;
    if (count == 0) return;
    const ens_gl *gl = &renderer->gl;
    gl->BindVertexArray(renderer->mesh_layout);
    if (!geometry->level_indices) gl->GenBuffers(1, &geometry->level_indices);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry->level_indices);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(total * triangle_size), NULL,
                   GL_STATIC_DRAW);
    for (uint32_t i = 0; i < count; i++) {
        const ens_level_of_detail *level = &geometry->levels[i];
        gl->BufferSubData(GL_ELEMENT_ARRAY_BUFFER,
                          (GLintptr)(level->first_triangle * triangle_size),
                          (GLsizeiptr)(level->triangle_count * triangle_size), sources[i]);
    }
}

bool ens_levels_make(ens_renderer *renderer, ens_gpu_geometry *geometry, ens_report *report) {
    workshop shop = {&renderer->alloc, geometry, .scratch.alloc = renderer->alloc};
    bool is_made = simplify(&shop) || ens_report_out_of_memory(report);
    if (is_made) upload_levels(renderer, &shop, geometry);
    for (int step = 0; step < STEPS; step++) ens_array_free(shop.alloc, &shop.steps[step]);
    ens_arena_free(&shop.scratch);
    geometry->has_levels = is_made && ens_gl_check(&renderer->gl, "uploading geometry", report);
    return geometry->has_levels;
}

#else

bool ens_levels_make(ens_renderer *renderer, ens_gpu_geometry *geometry, ens_report *report) {
    (void)renderer;
    (void)report;
    geometry->has_levels = true;
    return true;
}

#endif
