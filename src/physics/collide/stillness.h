/* The invariant "moving-collider": a model that collides as its triangles stays as it is. */
#ifndef ENS_PHYSICS_COLLIDE_STILLNESS_H
#define ENS_PHYSICS_COLLIDE_STILLNESS_H

#include "world/state.h"

/* How an entity that collides as its own mesh last stood. All zero for any other. */
typedef struct ens_stance {
    uint64_t position, mesh; /* hashes: of its matrix, place and parent, and of its asset's id */
    bool is_solid, is_model;
} ens_stance;

typedef struct ens_stillness {
    ens_world *world;
    ENS_ARRAY(ens_stance) stances; /* by slot; it may end early */
} ens_stillness;

/* It must stay at its address until it is removed. False after a problem. */
bool ens_stillness_install(ens_stillness *stillness, ens_world *world, ens_report *report);
void ens_stillness_remove(ens_stillness *stillness);

#endif
