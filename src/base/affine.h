/* ens_mat4_direction and ens_mat4_point, for the few places where a call costs more than the sums.
 */
#ifndef ENS_BASE_AFFINE_H
#define ENS_BASE_AFFINE_H

#include "base/math.h"
#include "base/memory.h"

static ENS_ALWAYS_INLINE ens_vec3 ens_carry_direction(const ens_mat4 *affine, ens_vec3 direction) {
    const double *m = affine->m;
    return (ens_vec3){m[0] * direction.x + m[4] * direction.y + m[8] * direction.z,
                      m[1] * direction.x + m[5] * direction.y + m[9] * direction.z,
                      m[2] * direction.x + m[6] * direction.y + m[10] * direction.z};
}

static ENS_ALWAYS_INLINE ens_vec3 ens_carry_point(const ens_mat4 *affine, ens_vec3 point) {
    return ens_vec3_add(ens_carry_direction(affine, point), ens_mat4_column(affine, 3));
}

#endif
