/* Loads and builds a level with the scene vocabulary, to see what its generators made. */
#ifndef TEST_GENERATED_H
#define TEST_GENERATED_H

#include "support/levels.h"

typedef struct generated {
    ens_registry *registry;
    ens_level *level;
    ens_scene *scene;
    ens_report report;
} generated;

/* Writes level.json. `library` is more members for its library "kit", which has the meshes a to f,
 * floor, wall, door, post and nook. */
void generated_write(const char *library, const char *pieces);

/* Writes it and builds it. `pieces` is a format. */
generated generate(const char *library, const char *pieces, ...) ENS_PRINTF(2, 3);
void generated_free(generated *made);

/* `id` is a format. The mesh is NULL if there is no such piece. */
ens_piece_info generated_piece(const generated *made, const char *id, ...) ENS_PRINTF(2, 3);

size_t generated_count(const generated *made, const char *mesh);

/* The piece must be there, with this mesh, position and yaw. */
void assert_piece(const generated *made, const char *id, const char *mesh, ens_vec3 at, double yaw);

/* Loads level.json with each allocation failing in turn. */
void generated_fail_each_allocation(void);

#endif
