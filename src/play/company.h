/* What brings other players into a walk, such as a room. Each callback may be NULL. */
#ifndef ENS_PLAY_COMPANY_H
#define ENS_PLAY_COMPANY_H

#include "ensemble/simulation.h"
#include "play/figure.h"

struct ens_walk;

typedef struct ens_figure_list {
    const ens_figure *items;
    size_t count;
} ens_figure_list;

/* A walk in company keeps its world: it is not reloaded, and loads no quick save. */
typedef struct ens_company {
    /* Once, when the simulation is made. False, after a problem, ends the walk. */
    bool (*arrive)(void *user, struct ens_walk *walk, ens_report *report);
    void (*leave)(void *user); /* after an arrival that succeeded; the simulation is still there */
    void (*before_tick)(void *user, struct ens_walk *walk);
    void (*after_tick)(void *user, struct ens_walk *walk);
    /* Once a frame: the others who are in the player's place, as they are `between` the last two
     * ticks, from 0 to 1. It and the status are valid until the company is next called. */
    ens_figure_list (*figures)(void *user, struct ens_walk *walk, double between);
    const char *(*status)(void *user); /* one line, for a corner of the screen; or NULL */
    void *user;
} ens_company;

#endif
