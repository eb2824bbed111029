/* Draco, which has no C interface of its own. It allocates with operator new. */
#ifndef ENS_KIT_DRACO_DRACO_H
#define ENS_KIT_DRACO_DRACO_H

#include "kit/format.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ens_draco_mesh ens_draco_mesh;

typedef struct ens_draco_size {
    size_t vertex_count, triangle_count;
} ens_draco_size;

/* The size that the header claims, so that it can be refused before any of it is allocated. */
bool ens_draco_peek(const uint8_t *bytes, size_t size, ens_draco_size *claimed);

/* NULL for broken data, or with `*out_of_memory` set. */
ens_draco_mesh *ens_draco_decode(const uint8_t *bytes, size_t size, ens_draco_size *decoded,
                                 bool *out_of_memory);
void ens_draco_free(ens_draco_mesh *mesh);

void ens_draco_indices(const ens_draco_mesh *mesh, uint32_t *indices);

/* Writes `width` components a vertex. False if there is no such attribute, or it does not fit. */
bool ens_draco_attribute(const ens_draco_mesh *mesh, uint32_t id, ens_gltf_component component,
                         size_t width, void *values);

#ifdef __cplusplus
}
#endif

#endif
