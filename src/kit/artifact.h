/* Reading an artifact. Making one is public: see <ensemble/kit.h>. */
#ifndef ENS_KIT_ARTIFACT_H
#define ENS_KIT_ARTIFACT_H

#include "ensemble/kit.h"

#define ENS_STATIC_ARTIFACT "glb-static.1"
#define ENS_ANIMATED_ARTIFACT "glb-animated.1"

/* As ens_model_load, but it opens no file, and it refuses with "bad-model" what no artifact has:
 * a uri, compression, and in a static one a skin or a clip. */
ens_model *ens_artifact_read(const ens_allocator *alloc, const void *glb, size_t size,
                             bool is_animated, ens_report *report);

#endif
