/* The chunks of land that one feed shows, kept up with the world and with that feed's focus. */
#ifndef ENS_WORLD_LAND_VIEW_H
#define ENS_WORLD_LAND_VIEW_H

#include "world/chunk.h"

typedef struct ens_shown_chunk {
    ens_square square;
    uint64_t version; /* of all that it was made from */
    uint64_t draw_id;
    ens_chunk *chunk;
    bool is_new; /* since the last ens_land_view_settle */
} ens_shown_chunk;

typedef ENS_ARRAY(ens_shown_chunk) ens_shown_chunks;

/* The cell of the map that a slot's mesh stands in. */
typedef struct ens_site {
    int32_t column, row;
    bool present;
} ens_site;

/* Set the first two fields and zero the rest. */
typedef struct ens_land_view {
    const ens_world *world;
    const char *place;

    ens_shown_chunks chunks;
    ens_shown_chunks retiring; /* no longer drawn, but still in the catalog */
    uint64_t revision;         /* rises whenever one comes or goes */

    ens_viewpoint focus; /* the caller's; where it is not present, the level's own */
    ENS_ARRAY(ens_site) sites;
    uint64_t cursor;  /* of the sites */
    uint64_t version; /* of all else that the chunks follow from */
    bool is_current;
    uint32_t last_draw_id;
} ens_land_view;

/* False if memory runs out; the view is then whole but out of date. */
bool ens_land_view_update(ens_land_view *view, const ens_land *land, const ens_viewpoint *own);

/* Once a renderer has been told: no chunk is new, and those that were retiring are gone. */
void ens_land_view_settle(ens_land_view *view);

ens_draw ens_chunk_draw(const ens_shown_chunk *shown);
void ens_land_view_free(ens_land_view *view);

#endif
