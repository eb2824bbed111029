/* The inside of an ens_live, for the systems that run it. */
#ifndef ENS_WORLD_LIVE_LIVE_H
#define ENS_WORLD_LIVE_LIVE_H

#include "ensemble/world_live.h"
#include "world/host.h"
#include "world/live/journal.h"
#include "world/live/mechanisms.h"
#include "world/live/place_level.h"

/* A Collider with this for its proxy is the box of its mesh at rest. */
#define ENS_BOUNDS_PROXY "bounds"

#define ENS_TICK_SECONDS (1.0 / 60)

typedef struct ens_live_place {
    struct ens_live *live;
    ens_place_level packed; /* has no level where the place has no `ensemble` */
    ens_place_host host;
    ens_scene *scene;
} ens_live_place;

struct ens_live {
    ens_arena arena;
    ens_world_doc *doc; /* retained */
    ens_world *world;
    ens_live_place *places;       /* as the document's */
    ens_entity *entities;         /* by object; a game may destroy one that no piece stands for */
    ENS_ARRAY(uint32_t) animated; /* the objects that have an `animation` */
    uint64_t tick;
    double spare_ticks; /* less than one */
    ens_mechanisms mechanisms;
    ens_journal journal;
    bool is_simulated;
};

/* The tick of the world's own clock, which clips and waves run on. */
void ens_live_set_tick(ens_live *live, uint64_t tick);

/* Each is false after a problem. The first is for all places, and comes first. */
bool ens_live_add_materials(ens_live *live, ens_report *report);
bool ens_live_add_objects(ens_live *live, const ens_doc_place *place, ens_report *report);
bool ens_live_add_lights(ens_live *live, const ens_doc_place *place, ens_report *report);
bool ens_live_add_environment(ens_live *live, const ens_doc_place *place, ens_report *report);

#endif
