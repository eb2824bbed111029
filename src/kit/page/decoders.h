/* In a web page, meshopt, Draco, JPEG and WebP are decoded by the page: see web/lib/decoders.js.
 *
 * A decoder is fetched when it is first asked for, and the program cannot wait. So that reading of
 * the model fails, and the page has it read again once the answer is there. */
#ifndef ENS_KIT_PAGE_DECODERS_H
#define ENS_KIT_PAGE_DECODERS_H

#include "kit/draco/draco.h"

/* "meshopt" or "draco". The functions of each are only for after this has said yes. */
bool ens_js_has_decoder(const char *name);

bool ens_js_meshopt(void *values, size_t count, size_t stride, const uint8_t *bytes, size_t size,
                    const char *mode, const char *filter);

ens_draco_mesh *ens_js_draco_decode(const uint8_t *bytes, size_t size, ens_draco_size *decoded);
void ens_js_draco_free(const ens_draco_mesh *mesh);
void ens_js_draco_indices(const ens_draco_mesh *mesh, uint32_t *indices);
bool ens_js_draco_attribute(const ens_draco_mesh *mesh, uint32_t id, ens_gltf_component component,
                            size_t width, void *values);

/* For a JPEG or a WebP. False until the browser has finished with it, well or badly. */
bool ens_js_has_image(const uint8_t *bytes, size_t size);
bool ens_js_image(const uint8_t *bytes, size_t size, int width, int height, uint8_t *rgba);

#endif
