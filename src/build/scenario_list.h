/* The scenarios that a level is offered: its project file's, and then its registry's. */
#ifndef ENS_BUILD_SCENARIO_LIST_H
#define ENS_BUILD_SCENARIO_LIST_H

#include "base/arena.h"
#include "ensemble/scenario.h"

typedef struct ens_scenario_list {
    ens_scenario_desc *items;
    size_t count;
} ens_scenario_list;

/* All of it lies in the arena, which says if memory ran out. No scenario's file is read. */
ens_scenario_list ens_list_scenarios(const ens_level *level, ens_arena *arena, ens_report *report);

#endif
