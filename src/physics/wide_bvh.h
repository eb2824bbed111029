/* A shape's hierarchy folded so that each node has up to eight children, which a ray meets all at
 * once. It gives the answers of the narrow one, bit for bit, or none. It needs AVX2. */
#ifndef ENS_PHYSICS_WIDE_BVH_H
#define ENS_PHYSICS_WIDE_BVH_H

#include "physics/ray_space.h"

#ifdef ENS_HAS_AVX2

/* Sets shape->wide, if the processor has a use for it. False if memory runs out. */
bool ens_wide_build(const ens_allocator *alloc, ens_shape *shape);

typedef enum ens_wide_verdict { ENS_WIDE_MISS, ENS_WIDE_HIT, ENS_WIDE_DOUBT } ens_wide_verdict;

/* As ens_shape_cast. After a doubt `nearest` is as it was, and the narrow walk must decide. */
ens_wide_verdict ens_wide_cast(const ens_shape *shape, const ens_vec3 *from,
                               const ens_vec3 *direction, bool skip_backs, ens_shape_hit *nearest);

#endif
#endif
