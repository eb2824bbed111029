/* Each two by two cells are a fan of eight triangles. Beside a larger square a fan leaves out the
 * vertex that the other lacks, so there is no crack, and every vertex lies on the land. */
#include "world/chunk.h"

#include "base/math.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { CELLS = ENS_CHUNK_CELLS, SIDE = ENS_CHUNK_CELLS + 1 };

ens_land_finish *ens_land_finish_make(const ens_land *land) {
    bool only_ground = land->relief_count == 0;
    const ens_model_image *image = only_ground ? land->ground.image : NULL;
    ens_land_finish *finish =
        ens_alloc(&land->world->alloc, 1, sizeof *finish + (image ? image->size : 0));
    if (!finish) return NULL;
    *finish = (ens_land_finish){
        .holders = 1,
        .material = {.name = "land",
                     .base_color = {1, 1, 1, 1},
                     .roughness = 1,
                     .emissive_strength = 1,
                     .normal_scale = 1,
                     .occlusion_strength = 1},
        .surface.pattern = only_ground ? land->ground.pattern : ENS_PATTERN_NONE,
    };
    if (image) {
        finish->image = *image;
        finish->image.name = "ground";
        finish->image.bytes = memcpy(finish->image_bytes, image->bytes, image->size);
        finish->material.textures[ENS_TEXTURE_BASE_COLOR] = (ens_model_texture){
            .image = &finish->image,
            .wrap_s = ENS_WRAP_REPEAT,
            .wrap_t = ENS_WRAP_REPEAT,
            .scale = {1, 1},
            .transform = {1, 0, 0, 0, 1, 0, 0, 0, 1},
        };
    }
    return finish;
}

void ens_land_finish_release(const ens_allocator *alloc, ens_land_finish *finish) {
    if (finish && --finish->holders == 0) ens_free(alloc, finish);
}

typedef struct mesher {
    const ens_land *land;
    const ens_square *square;
    ens_chunk *chunk;
    double xs[SIDE], zs[SIDE]; /* drawn in to the land's extent */
    double heights[SIDE][SIDE];
    uint32_t vertices[SIDE][SIDE]; /* each one's index plus 1, once a triangle uses it */
} mesher;

typedef struct corner {
    int column, row;
} corner;

/* 0 on the lowest line, 2 on the highest and 1 between: an index into a square's `around`. */
static int side_of(int line) {
    return (line > 0) + (line == CELLS);
}

/* That of the largest square which touches the vertex, so that all of them shade it alike. */
static double spacing_at(const ens_square *square, corner at) {
    int row = side_of(at.row), column = side_of(at.column);
    double beside = fmax(square->around[row][1], square->around[1][column]);
    return fmax(beside, square->around[row][column]) * square->size / CELLS;
}

static ens_vec3 normal_at(const mesher *m, corner at, double spacing) {
    int row = at.row, column = at.column;
    double x = m->xs[column], z = m->zs[row];
    ens_vec3 normal = {0, 2 * spacing, 0};
    if (side_of(row) == 1 && side_of(column) == 1) {
        normal.x = m->heights[row][column - 1] - m->heights[row][column + 1];
        normal.z = m->heights[row - 1][column] - m->heights[row + 1][column];
    } else {
        const ens_land *land = m->land;
        normal.x = ens_land_height(land, x - spacing, z) - ens_land_height(land, x + spacing, z);
        normal.z = ens_land_height(land, x, z - spacing) - ens_land_height(land, x, z + spacing);
    }
    return ens_vec3_normalize(normal);
}

static void store(float *floats, ens_vec3 v) {
    floats[0] = (float)v.x;
    floats[1] = (float)v.y;
    floats[2] = (float)v.z;
}

/* As a renderer lays the texture on a flat ground. */
static float texture_coordinate(double from_middle, double size, double tiles) {
    return (float)(from_middle / size * tiles + fmod(tiles / 2, 1));
}

static uint32_t vertex_at(mesher *m, corner at) {
    uint32_t *known = &m->vertices[at.row][at.column];
    if (*known) return *known - 1;
    ens_chunk *chunk = m->chunk;
    size_t index = chunk->primitive.vertex_count++;
    *known = (uint32_t)index + 1;

    ens_land_spot spot = {
        .at = {m->xs[at.column], m->heights[at.row][at.column], m->zs[at.row]},
        .spacing = spacing_at(m->square, at),
        .sea_level = m->land->sea_level,
    };
    spot.normal = normal_at(m, at, spot.spacing);
    store(&chunk->positions[3 * index], ens_vec3_sub(spot.at, chunk->at));
    store(&chunk->normals[3 * index], spot.normal);
    store(&chunk->colors[4 * index], ens_land_color(m->land, &spot));
    chunk->colors[4 * index + 3] = 1;
    if (chunk->primitive.uvs[0]) {
        const ens_ground *ground = &m->land->ground;
        float *uv = &chunk->uvs[2 * index];
        uv[0] = texture_coordinate(spot.at.x - ground->at.x, ground->width, ground->tiles);
        uv[1] = texture_coordinate(spot.at.z - ground->at.z, ground->depth, ground->tiles);
    }
    return (uint32_t)index;
}

static void add_triangle(mesher *m, corner a, corner b, corner c) {
    double area = (m->zs[b.row] - m->zs[a.row]) * (m->xs[c.column] - m->xs[a.column]) -
                  (m->xs[b.column] - m->xs[a.column]) * (m->zs[c.row] - m->zs[a.row]);
    if (area <= 0) return; /* it lies beyond the land's extent */
    uint32_t *indices = &m->chunk->indices[3 * m->chunk->primitive.triangle_count++];
    indices[0] = vertex_at(m, a);
    indices[1] = vertex_at(m, b);
    indices[2] = vertex_at(m, c);
}

static void add_fan(mesher *m, corner middle) {
    /* Anticlockwise from above. */
    static const corner steps[5] = {{-1, -1}, {-1, 1}, {1, 1}, {1, -1}, {-1, -1}};
    for (int i = 0; i < 4; i++) {
        corner from = {middle.column + steps[i].column, middle.row + steps[i].row};
        corner to = {middle.column + steps[i + 1].column, middle.row + steps[i + 1].row};
        corner between = {(from.column + to.column) / 2, (from.row + to.row) / 2};
        if (m->square->around[side_of(between.row)][side_of(between.column)] > 1) {
            add_triangle(m, middle, from, to);
        } else {
            add_triangle(m, middle, from, between);
            add_triangle(m, middle, between, to);
        }
    }
}

static void write_key(ens_chunk *chunk) {
    uint64_t hash = chunk->finish->image.hash;
    hash = ens_hash(chunk->positions, sizeof chunk->positions, hash);
    hash = ens_hash(chunk->normals, sizeof chunk->normals, hash);
    hash = ens_hash(chunk->colors, sizeof chunk->colors, hash);
    hash = ens_hash(chunk->uvs, sizeof chunk->uvs, hash);
    hash = ens_hash(chunk->indices, sizeof chunk->indices, hash);
    snprintf(chunk->key, sizeof chunk->key, "land:%016" PRIx64, hash);
}

ens_area ens_chunk_sources(const ens_square *square) {
    return ens_area_widened(ens_square_area(square), 4 * square->size / CELLS);
}

ens_chunk *ens_chunk_make(const ens_land *land, const ens_square *square, ens_land_finish *finish) {
    ens_chunk *chunk = ens_alloc_zeroed(&land->world->alloc, 1, sizeof *chunk);
    if (!chunk) return NULL;
    mesher m = {.land = land, .square = square, .chunk = chunk};
    for (int i = 0; i < SIDE; i++) {
        double offset = i * square->size / CELLS;
        m.xs[i] = ens_clamp(square->x + offset, land->extent.min_x, land->extent.max_x);
        m.zs[i] = ens_clamp(square->z + offset, land->extent.min_z, land->extent.max_z);
    }
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            m.heights[row][column] = ens_land_height(land, m.xs[column], m.zs[row]);
        }
    }

    finish->holders++;
    chunk->finish = finish;
    chunk->at = (ens_vec3){m.xs[0], 0, m.zs[0]};
    chunk->primitive = (ens_model_primitive){
        .positions = chunk->positions,
        .normals = chunk->normals,
        .uvs = {land->relief_count == 0 ? chunk->uvs : NULL},
        .colors = chunk->colors,
        .indices = chunk->indices,
        .material = &finish->material,
    };
    for (int row = 1; row < CELLS; row += 2) {
        for (int column = 1; column < CELLS; column += 2) add_fan(&m, (corner){column, row});
    }
    write_key(chunk);
    return chunk;
}

void ens_chunk_free(const ens_allocator *alloc, ens_chunk *chunk) {
    if (!chunk) return;
    ens_land_finish_release(alloc, chunk->finish);
    ens_free(alloc, chunk);
}
