/* All that a play holds. */
#ifndef ENS_PLAY_STATE_H
#define ENS_PLAY_STATE_H

#include "play/play.h"
#include "play/source.h"
#include "play/walk.h"
#include "ui/present.h"

/* A walk, and what it borrows. */
typedef struct ens_venue {
    ens_walk *walk;
    ens_level *backdrop;
    ens_registry *backdrop_registry;
    size_t geometry_budget;
} ens_venue;

struct ens_play {
    ens_allocator alloc;
    ens_play_desc desc;
    ens_play_extras extras;
    ens_source source;
    ens_venue venue;
    ens_recording replay, record;
    ens_report problems; /* of the last reading */
    ens_buffer problem;  /* what is shown of those */

    /* While the app runs. Without a renderer it draws nothing. */
    const ens_services *services;
    ens_ui_atlas *atlas;
    ens_ui *ui;
    ens_renderer *renderer;
    ens_ui_presenter presenter;
    int width, height; /* of what was last drawn */
    bool files_changed, is_exposed, quits;
    ens_buffer title, description;
};

/* play.c. Close a venue also after a failure to open it. */
bool ens_open_venue(ens_play *play, ens_venue *venue, ens_report *report);
void ens_close_venue(ens_venue *venue);
void ens_play_show_problem(ens_play *play, const char *preface); /* the first of its errors */

/* app.c. The part of starting that needs no GL, which suits tests. False if memory runs out; stop
 * the app either way. */
bool ens_play_make_widgets(ens_play *play, const ens_services *services);

#endif
