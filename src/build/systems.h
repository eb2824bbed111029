/* A scene's own instance of each system of its registry. */
#ifndef ENS_BUILD_SYSTEMS_H
#define ENS_BUILD_SYSTEMS_H

#include "format/content.h"

typedef struct ens_system {
    ens_system_desc desc; /* first, so that systems sort by name */
    ens_system_context context;
    void *state;
} ens_system;

/* {0} is none. A scene for checks never has any. */
typedef struct ens_systems {
    ens_arena arena;
    ens_system *items; /* by name */
    size_t count;      /* that have started */
    bool is_for_checks;
} ens_systems;

/* Either all start, or none is left and `report` says why. */
bool ens_systems_start(ens_systems *systems, ens_scene *scene, const ens_content *content,
                       ens_report *report);
void ens_systems_stop(ens_systems *systems);

/* Whether they are the ones that this registry would give. */
bool ens_systems_match(const ens_systems *systems, const ens_registry *registry);

void ens_systems_tell_built(const ens_systems *systems);
bool ens_systems_update(const ens_systems *systems); /* false if none has an update */

#endif
