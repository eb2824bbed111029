/* The kit's models, a file for each theme. Buildings face +Z; what travels or aims points at -Z. */
#ifndef STARTER_THEMES_H
#define STARTER_THEMES_H

#include "shapes.h"

#define GRID 4.0     /* the side of a road, room or quay tile */
#define PAVEMENT 0.2 /* the top of pavements and floors */
#define STOREY 3.0   /* from one floor to the next */
#define SHORE 3.0    /* the top of land and piers, which stand on the sea bed */

typedef struct recipe {
    const char *name, *category;
    void (*make)(model *m);
} recipe;

/* Each list ends with a recipe that has no name. */
extern const recipe tile_recipes[], house_recipes[], landmark_recipes[], nature_recipes[],
    boat_recipes[], machine_recipes[], prop_recipes[], crypt_recipes[];

#endif
