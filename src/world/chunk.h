/* One square of land as geometry. */
#ifndef ENS_WORLD_CHUNK_H
#define ENS_WORLD_CHUNK_H

#include "world/quadtree.h"

enum {
    ENS_CHUNK_CELLS = 16, /* along a side */
    ENS_CHUNK_VERTICES = (ENS_CHUNK_CELLS + 1) * (ENS_CHUNK_CELLS + 1),
    ENS_CHUNK_TRIANGLES = 2 * ENS_CHUNK_CELLS * ENS_CHUNK_CELLS
};

/* A province is at least this many chunks across. */
#define ENS_CHUNKS_A_PROVINCE 6.0

/* What chunks share. It has its own copy of a ground's image, since it can outlive the ground. */
typedef struct ens_land_finish {
    size_t holders;
    ens_model_material material;
    ens_surface surface;
    ens_model_image image;
    char image_bytes[];
} ens_land_finish;

/* With one holder; NULL if memory runs out. */
ens_land_finish *ens_land_finish_make(const ens_land *land);
void ens_land_finish_release(const ens_allocator *alloc, ens_land_finish *finish); /* takes NULL */

typedef struct ens_chunk {
    char key[32]; /* in the catalog: a hash of the content */
    ens_vec3 at;  /* of the vertices' origin */
    ens_land_finish *finish;
    ens_model_primitive primitive;
    float positions[3 * ENS_CHUNK_VERTICES];
    float normals[3 * ENS_CHUNK_VERTICES];
    float colors[4 * ENS_CHUNK_VERTICES];
    float uvs[2 * ENS_CHUNK_VERTICES];
    uint32_t indices[3 * ENS_CHUNK_TRIANGLES];
} ens_chunk;

/* All the land that a square's chunk depends on: its normals look a little beyond it. */
ens_area ens_chunk_sources(const ens_square *square);

/* The square must overlap the land's extent. NULL if memory runs out. */
ens_chunk *ens_chunk_make(const ens_land *land, const ens_square *square, ens_land_finish *finish);
void ens_chunk_free(const ens_allocator *alloc, ens_chunk *chunk); /* takes NULL */

#endif
