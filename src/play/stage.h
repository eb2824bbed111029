/* Keeps a renderer up to one place of a world, with the players' bodies in it. What moves is shown
 * between its last two ticks, as the camera is, or a lift would shudder under its rider. */
#ifndef ENS_PLAY_STAGE_H
#define ENS_PLAY_STAGE_H

#include "base/arena.h"
#include "ensemble/render.h"
#include "play/figure.h"

typedef struct ens_mover {
    ens_draw draw;   /* as it is now */
    ens_mat4 before; /* one tick earlier */
} ens_mover;

/* Start with {.alloc = allocator}. */
typedef struct ens_stage {
    ens_allocator alloc;
    ens_feed *feed;
    char *place;
    ens_model_primitive *shapes[ENS_FIGURE_SHAPES];

    ens_arena moved; /* holds the movers, which are in the order of their ids */
    ens_mover *movers;
    size_t mover_count;

    ENS_ARRAY(ens_draw) draws;
    size_t figure_count; /* that the renderer has */
    uint64_t figure_hash;
    bool has_weather; /* something moves with time alone */
    double time;      /* of the last frame */
} ens_stage;

typedef struct ens_stage_frame {
    ens_world *world;
    const char *place;
    ens_camera camera;
    unsigned ticks; /* since the frame before */
    double between; /* the last two ticks, from 0 to 1 */
    double time;
    const ens_figure *figures;
    size_t figure_count;
} ens_stage_frame;

/* Sets `*differs` if the picture will. After a failure the renderer may be as it was. */
bool ens_stage_update(ens_stage *stage, ens_renderer *renderer, const ens_stage_frame *frame,
                      bool *differs, ens_report *report);

/* For a new renderer, or one that has shown something else. */
void ens_stage_restart(ens_stage *stage);
void ens_stage_free(ens_stage *stage);

#endif
