/* The rules that a world installs in its store, and those that a game adds. */
#ifndef ENS_WORLD_INVARIANTS_H
#define ENS_WORLD_INVARIANTS_H

#include "world/state.h"

/* For a new world. False if memory runs out. */
bool ens_install_invariants(ens_world *world);

#endif
