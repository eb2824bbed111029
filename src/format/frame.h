/* The frame that nesting puts a document in, and poses seen through it. */
#ifndef ENS_FORMAT_FRAME_H
#define ENS_FORMAT_FRAME_H

#include "ensemble/core.h"

/* A pose as a document writes it. */
typedef struct ens_euler_pose {
    ens_vec3 at, rot, scale;
} ens_euler_pose;

typedef struct ens_nest_frame {
    ens_mat4 matrix;
    ens_mat4 turn;   /* its rotations and reflections alone */
    bool is_upright; /* only a yaw and one positive scale, which add to a pose exactly */
    double yaw, scale;
} ens_nest_frame;

/* `outer` * `pose` * Scale(`scale`). Everywhere here, a NULL frame is the identity. */
ens_nest_frame ens_frame_enter(const ens_nest_frame *outer, const ens_euler_pose *pose,
                               double scale);

/* Takes a pose out of the frame. Where that would need shear, each axis gets its stretched length,
 * and the result is false. */
bool ens_frame_place(const ens_nest_frame *frame, ens_euler_pose *pose);

/* A frame that is just this matrix. */
ens_nest_frame ens_frame_of(const ens_mat4 *matrix);

#endif
