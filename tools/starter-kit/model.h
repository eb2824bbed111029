/* A model while it is being made: its parts, their faces, and a stack of transforms. */
#ifndef STARTER_MODEL_H
#define STARTER_MODEL_H

#include "base/math.h"
#include "base/memory.h"
#include "palette.h"

#define V(x, y, z) ((ens_vec3){(x), (y), (z)})
#define ORIGIN V(0, 0, 0)

enum { MAX_CORNERS = 32, MAX_PARTS = 8, MAX_DEPTH = 16 };

typedef enum material { MATTE, GLOWING, MISTY, MATERIAL_COUNT } material;

typedef struct vertex {
    ens_vec3 position; /* in the model's space, whichever part it belongs to */
    ens_vec3 normal;
    ens_vec3 colour; /* linear */
} vertex;

typedef struct surface {
    ENS_ARRAY(vertex) vertices;
    ENS_ARRAY(uint32_t) indices;
} surface;

/* A named node that a game can move. */
typedef struct part {
    const char *name;
    int parent; /* -1 for the first part, which is the model itself */
    ens_vec3 pivot;
    surface surfaces[MATERIAL_COUNT];
} part;

/* A looping clip: one whole turn of one part. */
typedef struct spin {
    const char *name; /* NULL: the model has no clip */
    int part;
    ens_vec3 axis;
    double seconds;
} spin;

typedef struct model {
    const char *category;
    part parts[MAX_PARTS];
    int part_count, current_part;
    spin clip;
    ens_mat4 transforms[MAX_DEPTH];
    int depth;
    double shade_from, shade_to;
    bool out_of_memory;
} model;

void model_start(model *m, const char *name, const char *category);
void model_free(model *m);

/* Until the matching pop, shapes are made in this frame. `rot` is in degrees, as in a level. */
void push(model *m, ens_vec3 at, ens_vec3 rot);
void push_yaw(model *m, double degrees);
void pop(model *m);

/* Until end_part, shapes go into a child of the current part, with their origin at its pivot. */
void begin_part(model *m, const char *name, ens_vec3 pivot);
void spin_part(model *m, const char *clip, ens_vec3 axis, double seconds);
void end_part(model *m);

/* The faces that follow darken toward the lowest of these points, which gives flat colour depth. */
void shade_over(model *m, const ens_vec3 *points, int count);

/* A convex polygon, anticlockwise seen from outside. Corners may coincide. */
void face(model *m, colour paint, const ens_vec3 *corners, int count);

/* From -1 to 1. It keeps no state, so no compiler's order of evaluation can change a model. */
double noise(int seed, int index);

/* The colour, a little lighter or darker: no two planks are alike. */
colour vary(colour paint, int seed);

#endif
