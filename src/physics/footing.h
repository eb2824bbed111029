/* One scene as what another lands on: its ground, its water, and the triangles of its meshes. */
#ifndef ENS_PHYSICS_FOOTING_H
#define ENS_PHYSICS_FOOTING_H

#include "ensemble/physics.h"

/* Start with the first three. It must stay where it is while its samplers are used. */
typedef struct ens_footing {
    ens_scene *scene;
    ens_allocator alloc;
    ens_report *report;

    ens_samplers own;
    bool has_made_solids; /* they are made when they are first asked for */
    ens_solids *solids;
} ens_footing;

ens_samplers ens_footing_samplers(ens_footing *footing);
void ens_footing_free(ens_footing *footing); /* but not its scene */

#endif
