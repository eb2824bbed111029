/* A walk's visit to a room: the company that shows the other players, and says how things stand. */
#ifndef ENS_PLAY_VISIT_H
#define ENS_PLAY_VISIT_H

#include "base/buffer.h"
#include "ensemble/room.h"
#include "play/company.h"
#include "play/identity.h"

/* Start with `desc`, whose strings are borrowed. It must outlive the walk. */
typedef struct ens_visit {
    ens_room_desc desc;

    struct ens_walk *walk;
    ens_room *room;
    ens_identity identity;
    ens_room_state state; /* after the last tick */
    bool has_joined, has_clock;
    double clock, origin;       /* of the last tick, from that time of the walk's */
    ENS_ARRAY(ens_peer) before; /* one tick earlier; only their entities, places and poses last */
    ENS_ARRAY(ens_figure) figures;
    ens_buffer status, problem;
} ens_visit;

ens_company ens_visit_company(ens_visit *visit);

/* Adds an error if the room refused it for good. */
void ens_visit_report(const ens_visit *visit, ens_report *report);

#endif
