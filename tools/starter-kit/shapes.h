/* The modelling vocabulary. Every shape is closed and flat-shaded. A `foot` is the middle of a
 * shape's underside, so things are placed by where they stand. */
#ifndef STARTER_SHAPES_H
#define STARTER_SHAPES_H

#include "model.h"

/* An array and its length, as two arguments: LIST(level, {1, 0, RED}, {0, 2, RED}). */
#define LIST(type, ...) (const type[]){__VA_ARGS__}, (int)ENS_COUNT(((const type[]){__VA_ARGS__}))

enum { MAX_RINGS = 24 };

/* An outline, anticlockwise seen from the next ring, and the colour from here to that ring. */
typedef struct ring {
    colour paint;
    ens_vec3 points[MAX_CORNERS];
} ring;

/* One ring of a turned shape. */
typedef struct level {
    double radius, y;
    colour paint;
} level;

typedef struct point2 {
    double x, y;
} point2;

ens_vec3 between(ens_vec3 from, ens_vec3 to, double fraction);

/* A point on a level circle; 0 degrees is +Z and 90 is +X. */
ens_vec3 around(double radius, double degrees, double y);

/* A skin over rings of `sides` points, capped at both ends. The other solids are all lofts. */
void loft(model *m, int sides, const ring *rings, int count);

void box(model *m, colour paint, ens_vec3 foot, ens_vec3 size);
void bevelled_box(model *m, colour paint, ens_vec3 foot, ens_vec3 size, double bevel);

/* A box whose top is `inset` smaller on every side. */
void tapered_box(model *m, colour paint, ens_vec3 foot, ens_vec3 size, double inset);

/* A convex, anticlockwise outline in X and Y, drawn out along Z. */
void prism(model *m, colour paint, double from_z, double to_z, const point2 *outline, int count);

/* A convex outline, anticlockwise seen from above, raised by `height`. */
void slab(model *m, colour paint, double height, const ens_vec3 *outline, int count);

/* A squared timber, and a round pole or rope, between two points. */
void beam(model *m, colour paint, ens_vec3 from, ens_vec3 to, double thickness);
void rod(model *m, colour paint, ens_vec3 from, ens_vec3 to, double radius);

/* A profile turned about the vertical, from the bottom up. A flat side faces +Z. */
void lathe(model *m, ens_vec3 foot, int sides, const level *profile, int count);
void cylinder(model *m, colour paint, ens_vec3 foot, int sides, double radius, double height);

/* A lathe gone wild: rocks, hills and the crowns of trees. Its first and last rings stay flat. */
typedef struct crag_desc {
    ens_vec3 foot;
    ens_vec3 scale; /* multiplies the profile */
    int sides, seed;
    double roughness; /* how far a point may stray, as a share of its radius */
} crag_desc;

void crag(model *m, crag_desc desc, const level *profile, int count);
void boulder(model *m, colour paint, ens_vec3 foot, ens_vec3 size, int seed);
void puff(model *m, colour paint, ens_vec3 foot, ens_vec3 size, int seed);

/* Cloth, seen from both sides, that swells by `belly`. The corners go round it, the lower two
 * first; the upper two may coincide. */
void cloth(model *m, colour paint, ens_vec3 belly, const ens_vec3 corners[4]);

#endif
