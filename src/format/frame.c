#include "format/frame.h"

#include "base/math.h"

static const ens_vec3 frame_origin = {0, 0, 0};

static ens_mat4 turn_of(const ens_euler_pose *pose) {
    ens_vec3 signs = {pose->scale.x < 0 ? -1 : 1, pose->scale.y < 0 ? -1 : 1,
                      pose->scale.z < 0 ? -1 : 1};
    return ens_mat4_from_degrees(frame_origin, pose->rot, signs);
}

ens_nest_frame ens_frame_enter(const ens_nest_frame *outer, const ens_euler_pose *pose,
                               double scale) {
    ens_vec3 size = ens_vec3_scale(pose->scale, scale);
    ens_nest_frame frame = {.matrix = ens_mat4_from_degrees(pose->at, pose->rot, size),
                            .turn = turn_of(pose),
                            .is_upright = pose->rot.x == 0 && pose->rot.z == 0 && size.x > 0 &&
                                          size.x == size.y && size.x == size.z,
                            .yaw = pose->rot.y,
                            .scale = size.x};
    if (!outer) return frame;
    frame.matrix = ens_mat4_mul_affine(&outer->matrix, &frame.matrix);
    frame.turn = ens_mat4_mul_affine(&outer->turn, &frame.turn);
    frame.is_upright &= outer->is_upright;
    frame.yaw += outer->yaw;
    frame.scale *= outer->scale;
    return frame;
}

ens_nest_frame ens_frame_of(const ens_mat4 *matrix) {
    ens_nest_frame frame = {.matrix = *matrix, .turn = ENS_MAT4_IDENTITY};
    for (size_t i = 0; i < 3; i++) {
        ens_vec3 axis = ens_vec3_normalize(ens_mat4_column(matrix, i));
        frame.turn.m[4 * i] = axis.x;
        frame.turn.m[4 * i + 1] = axis.y;
        frame.turn.m[4 * i + 2] = axis.z;
    }
    return frame;
}

/* To nine decimals, so that a flattened file says 90 and not 89.99999999999999. */
static double tidy(double value) {
    if (!(fabs(value) < 1e6)) return value;
    return (double)(int64_t)(value * 1e9 + (value < 0 ? -0.5 : 0.5)) / 1e9;
}

static ens_vec3 tidy_vector(ens_vec3 v) {
    return (ens_vec3){tidy(v.x), tidy(v.y), tidy(v.z)};
}

static double tidy_scale(double value) {
    return fabs(value) < 0.01 ? value : tidy(value);
}

static ens_vec3 degrees_of(ens_vec3 x, ens_vec3 y, ens_vec3 z) {
    double level = sqrt(z.x * z.x + z.z * z.z), pitch = ens_atan2_degrees(-z.y, level);
    /* Looking straight up or down, yaw and roll are one and the same turn. */
    if (level < 1e-8) return (ens_vec3){pitch, ens_atan2_degrees(-x.z, x.x), 0};
    return (ens_vec3){pitch, ens_atan2_degrees(z.x, z.z), ens_atan2_degrees(x.y, y.y)};
}

static bool place_turned(const ens_nest_frame *frame, ens_euler_pose *pose) {
    ens_mat4 local = ens_mat4_from_degrees(frame_origin, pose->rot, pose->scale);
    ens_mat4 own_turn = turn_of(pose);
    ens_mat4 matrix = ens_mat4_mul_affine(&frame->matrix, &local);
    ens_mat4 turn = ens_mat4_mul_affine(&frame->turn, &own_turn);
    double lengths[3];
    bool is_square = true;
    for (size_t i = 0; i < 3; i++) {
        ens_vec3 axis = ens_mat4_column(&matrix, i);
        lengths[i] = ens_vec3_length(axis);
        ens_vec3 off = ens_vec3_sub(axis, ens_vec3_scale(ens_mat4_column(&turn, i), lengths[i]));
        is_square &= ens_vec3_length(off) <= 1e-6 * lengths[i];
    }
    double side = ens_mat4_determinant(&turn) < 0 ? -1 : 1;
    pose->rot = degrees_of(ens_vec3_scale(ens_mat4_column(&turn, 0), side),
                           ens_mat4_column(&turn, 1), ens_mat4_column(&turn, 2));
    pose->scale = (ens_vec3){side * lengths[0], lengths[1], lengths[2]};
    return is_square;
}

bool ens_frame_place(const ens_nest_frame *frame, ens_euler_pose *pose) {
    if (!frame) return true;
    bool is_exact = true;
    if (frame->is_upright) {
        pose->rot.y += frame->yaw;
        pose->scale = ens_vec3_scale(pose->scale, frame->scale);
    } else {
        is_exact = place_turned(frame, pose);
    }
    pose->at = tidy_vector(ens_mat4_point(&frame->matrix, pose->at));
    pose->rot = tidy_vector(pose->rot);
    pose->scale =
        (ens_vec3){tidy_scale(pose->scale.x), tidy_scale(pose->scale.y), tidy_scale(pose->scale.z)};
    return is_exact;
}
