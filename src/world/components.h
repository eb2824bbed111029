/* The table of the components that every world has. Their structs are public. */
#ifndef ENS_WORLD_COMPONENTS_H
#define ENS_WORLD_COMPONENTS_H

#include "world/descriptor.h"

#define ENS_MAX_POSITION 1e6
#define ENS_MIN_SCALE 1e-4
#define ENS_MAX_SCALE 1e4

enum { ENS_FIRST_OWN_COMPONENT = ENS_PLATFORM_ROUTE + 1 };

/* By ens_component, up to ENS_FIRST_OWN_COMPONENT. That of ENS_NO_COMPONENT is empty. */
const ens_descriptor *ens_component_descriptors(void);

#endif
