/* What buildings are made of. Openings are made in a wall's frame: the wall is the plane z = 0,
 * and +Z is outside. */
#ifndef STARTER_JOINERY_H
#define STARTER_JOINERY_H

#include "shapes.h"

/* A block with its ridge along Z, so that its gable is its front. */
typedef struct shell {
    double width, depth, eaves, rise;
    colour wall, roof, trim;
    double overhang, verge; /* how far the roof passes the side walls, and the gables */
} shell;

typedef enum side { FRONT, RIGHT, BACK, LEFT } side;

void walls(model *m, const shell *s);
void roof(model *m, const shell *s);

/* Enters the frame of one wall; leave it with pop. */
void push_wall(model *m, const shell *s, side which);

void window(model *m, double x, double y, double width, double height);
void shuttered_window(model *m, colour shutters, double x, double y);
void round_window(model *m, colour pane, double x, double y, double radius);
void arch(model *m, colour paint, ens_vec3 foot, ens_vec3 size);
void door(model *m, colour paint, double x, double y);
void flower_box(model *m, double x, double y);
void chimney(model *m, ens_vec3 foot, double height);

/* Striped canvas that slopes down and out from `top`, the middle of its upper edge. */
void awning(model *m, colour stripe, ens_vec3 top, double width, double reach);

/* Courses of stones facing +Z, with their backs at foot.z. */
void masonry(model *m, colour paint, ens_vec3 foot, ens_vec3 size, int courses, int stones);

/* A round rail on posts. */
void railing(model *m, colour paint, double y, double radius, int posts);

/* A pole with a pennant that streams toward -X. */
void pennant(model *m, colour paint, ens_vec3 foot, double height);

#endif
