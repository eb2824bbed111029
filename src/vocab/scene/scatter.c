/* The `scatter` generator. It takes candidates in turn, and keeps each that has room. */
#include "base/math.h"
#include "vocab/scene/chance.h"
#include "vocab/scene/generators.h"

#include <stdio.h>

#define TRIES_A_PIECE 30

/* What a candidate draws its random numbers for. */
enum { DRAW_WEDGE, DRAW_ALONG, DRAW_ACROSS, DRAW_MESH, DRAW_YAW, DRAW_SCALE };

/* A footprint is star-shaped, so it is a fan of triangles about its origin. */
typedef struct wedge {
    ens_vec3 from, to;
    double area; /* its own, and that of all before it */
} wedge;

typedef struct kept_piece {
    double x, z;
    uint32_t next; /* in the same bucket, from 1 */
} kept_piece;

typedef struct scatter {
    wedge *wedges;
    size_t wedge_count;
    double extent; /* the largest coordinate of the footprint */

    /* The kept pieces, hashed by the square of a grid that each lies in. */
    double spacing, square;
    kept_piece *kept;
    uint32_t kept_count;
    uint32_t *buckets;
    size_t bucket_count;
} scatter;

static double draw(uint64_t candidate, int what) {
    return chance_unit(chance_mix(candidate, (uint64_t)what));
}

static ens_vec3 corner_of(const ens_json *footprint, size_t index) {
    const ens_json *corner = ens_json_at(footprint, index);
    return (ens_vec3){ens_as_number(ens_json_at(corner, 0), 0), 0,
                      ens_as_number(ens_json_at(corner, 1), 0)};
}

static bool make_wedges(scatter *s, ens_expansion *expansion, const ens_json *footprint) {
    s->wedge_count = ens_json_count(footprint);
    if (s->wedge_count == 0) return false;
    s->wedges = ens_expansion_alloc(expansion, s->wedge_count, sizeof *s->wedges);
    if (!s->wedges) return false;
    double area = 0;
    for (size_t i = 0; i < s->wedge_count; i++) {
        ens_vec3 from = corner_of(footprint, i);
        ens_vec3 to = corner_of(footprint, (i + 1) % s->wedge_count);
        area += fabs(ens_vec3_cross(from, to).y) / 2;
        s->wedges[i] = (wedge){from, to, area};
        s->extent = fmax(s->extent, fmax(fabs(from.x), fabs(from.z)));
    }
    return true;
}

static ens_vec3 candidate_position(const scatter *s, uint64_t candidate) {
    double area = draw(candidate, DRAW_WEDGE) * s->wedges[s->wedge_count - 1].area;
    size_t low = 0;
    for (size_t high = s->wedge_count - 1; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (s->wedges[middle].area <= area) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    double along = draw(candidate, DRAW_ALONG);
    double across = draw(candidate, DRAW_ACROSS);
    if (along + across > 1) { /* fold the parallelogram's far half onto the triangle */
        along = 1 - along;
        across = 1 - across;
    }
    return ens_vec3_add(ens_vec3_scale(s->wedges[low].from, along),
                        ens_vec3_scale(s->wedges[low].to, across));
}

static bool make_grid(scatter *s, ens_expansion *expansion, size_t count) {
    s->square = fmax(s->spacing, s->extent * 1e-12); /* so that a square's number fits */
    s->bucket_count = 16;
    while (s->bucket_count < 2 * count) s->bucket_count *= 2;
    s->kept = ens_expansion_alloc(expansion, count, sizeof *s->kept);
    s->buckets = ens_expansion_alloc(expansion, s->bucket_count, sizeof *s->buckets);
    return s->kept && s->buckets;
}

static uint32_t *bucket_of(const scatter *s, int64_t column, int64_t row) {
    return &s->buckets[(chance_mix(0, (uint64_t)row) + (uint64_t)column) & (s->bucket_count - 1)];
}

/* Keeps the position unless an earlier one is too near. */
static bool take_room(scatter *s, ens_vec3 at) {
    int64_t column = (int64_t)floor(at.x / s->square);
    int64_t row = (int64_t)floor(at.z / s->square);
    for (int near = 0; near < 9; near++) {
        uint32_t index = *bucket_of(s, column + near % 3 - 1, row + near / 3 - 1);
        for (; index; index = s->kept[index - 1].next) {
            double x = s->kept[index - 1].x - at.x;
            double z = s->kept[index - 1].z - at.z;
            if (x * x + z * z < s->spacing * s->spacing) return false;
        }
    }
    uint32_t *bucket = bucket_of(s, column, row);
    s->kept[s->kept_count++] = (kept_piece){at.x, at.z, *bucket};
    *bucket = s->kept_count;
    return true;
}

static bool emit(ens_expansion *expansion, const ens_json *settings, size_t number,
                 uint64_t candidate, ens_vec3 at) {
    const ens_json *meshes = ens_json_get(settings, "meshes");
    size_t mesh = (size_t)(draw(candidate, DRAW_MESH) * (double)ens_json_count(meshes));
    const ens_json *range = ens_json_get(settings, "scale");
    double least = ens_as_number(ens_json_at(range, 0), ens_as_number(range, 1));
    double most = ens_as_number(ens_json_at(range, 1), least);
    double scale = least + (most - least) * draw(candidate, DRAW_SCALE);
    char id[32];
    snprintf(id, sizeof id, "%zu", number);
    ens_emitted piece = {.id = id,
                         .mesh = ens_as_string(ens_json_at(meshes, mesh), ""),
                         .library = ens_get_string(settings, "library", NULL),
                         .at = at,
                         .rot = {0, 360 * draw(candidate, DRAW_YAW), 0},
                         .scale = {scale, scale, scale},
                         .grounded = true};
    return ens_emit(expansion, &piece);
}

void ens_expand_scatter(ens_expansion *expansion, const ens_json *settings, void *user) {
    size_t count = (size_t)fmin(ens_count_scatter(settings, user), 1e8);
    scatter s = {.spacing = ens_get_number(settings, "spacing", 0)};
    if (count == 0 || !make_wedges(&s, expansion, ens_json_get(settings, "footprint"))) return;
    if (s.spacing > 0 && !make_grid(&s, expansion, count)) return;

    uint64_t seed = chance_mix(0, chance_seed(settings, 0));
    size_t made = 0;
    for (size_t number = 0; made < count && number < TRIES_A_PIECE * count; number++) {
        uint64_t candidate = chance_mix(seed, number);
        ens_vec3 at = candidate_position(&s, candidate);
        if (s.spacing > 0 && !take_room(&s, at)) continue;
        if (!emit(expansion, settings, number, candidate, at)) return;
        made++;
    }
    if (made == count) return;
    const char *message = ens_scratch_text(
        expansion, "there was room for %zu of %zu pieces; lower the spacing or widen the footprint",
        made, count);
    ens_expansion_report(expansion, "/count", ENS_WARNING, "scatter-short", message);
}

double ens_count_scatter(const ens_json *settings, void *user) {
    (void)user;
    return ens_get_number(settings, "count", 0);
}
