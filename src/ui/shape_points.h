/* The points of a curve or a footprint while they are edited. Every change leaves them valid, as
 * format/shapes.h has it, or is refused. */
#ifndef ENS_UI_SHAPE_POINTS_H
#define ENS_UI_SHAPE_POINTS_H

#include "base/buffer.h"
#include "format/shapes.h"

typedef struct ens_shape_point {
    double x, y;
} ens_shape_point;

typedef struct ens_shape_points {
    bool is_curve;
    size_t count;
    ens_shape_point items[ENS_MOST_SHAPE_POINTS];
} ens_shape_points;

/* What is no valid shape gives the first preset, and false. */
bool ens_shape_read(ens_shape_points *shape, bool is_curve, const ens_json *value);
void ens_shape_write(const ens_shape_points *shape, ens_buffer *json);

/* Each puts points on multiples of `step`, a power of ten. A move goes as far as it can. An added
 * point goes where it belongs in the order, which is its index; SIZE_MAX if it is refused. */
bool ens_shape_move(ens_shape_points *shape, size_t index, ens_shape_point to, double step,
                    ens_arena *scratch);
size_t ens_shape_add(ens_shape_points *shape, ens_shape_point at, double step, ens_arena *scratch);
bool ens_shape_remove(ens_shape_points *shape, size_t index, ens_arena *scratch);

/* The furthest that a point is from the origin along an axis. */
double ens_shape_reach(const ens_shape_points *shape);

/* The name is NULL past the last preset. A footprint keeps about its size. */
const char *ens_shape_preset_name(bool is_curve, size_t index);
void ens_shape_use_preset(ens_shape_points *shape, size_t index);

#endif
