/* Curves and footprints. Reading one is public: see <ensemble/core.h>. */
#ifndef ENS_FORMAT_SHAPES_H
#define ENS_FORMAT_SHAPES_H

#include "json/value.h"

enum { ENS_MOST_SHAPE_POINTS = 1024 };

/* What is wrong with it, as the end of a sentence; NULL if nothing is. */
const char *ens_curve_fault(const ens_json *curve);
const char *ens_footprint_fault(const ens_json *footprint);

/* The box of a right footprint's corners, through a matrix. */
ens_bounds ens_footprint_bounds(const ens_json *footprint, const ens_mat4 *matrix);

#endif
