/* Moving, turning and scaling any items, each time from where they stood at the start. */
#ifndef ENS_EDITOR_TOOLS_TRANSFORM_H
#define ENS_EDITOR_TOOLS_TRANSFORM_H

#include "editor/tools/geometry.h"
#include "editor/tools/tools.h"

typedef struct ens_mover {
    ens_item item;
    ens_mat4 frame, local;
    const ens_json *shape; /* a copy of a zone or a path */
    bool is_direction;
} ens_mover;

typedef struct ens_movers {
    ens_mover *items;
    size_t count;
} ens_movers;

/* In the world. It scales, then turns, both about the pivot, and then shifts. */
typedef struct ens_transform {
    ens_vec3 pivot, shift;
    ens_vec3 turn_axis;
    double degrees;
    bool scales;
    ens_vec3 scale_axes[3];
    double factors[3];
} ens_transform;

/* Those of the selection that have a place and may leave it. */
ens_item_list ens_items_to_move(ens_tools *tools, ens_arena *arena);
ens_movers ens_movers_of(ens_tools *tools, ens_arena *arena);

void ens_change_transform(ens_tools *tools, ens_change *change, const ens_mover *mover,
                          const ens_transform *transform);

/* A transform that does nothing takes the draft back, so that no default gets written out. */
void ens_draft_transform(ens_tools *tools, const char *name, ens_movers movers,
                         const ens_transform *transform);

#endif
