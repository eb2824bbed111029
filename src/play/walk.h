/* One walk through one world: its simulation, and the player's controls, camera and notices. It has
 * no window and no files of its own, so the command, the editor and a browser all run it:
 *
 *     ens_walk_event(walk, &event);       // each one, as it comes
 *     ens_walk_advance(walk, screen.time); // once a frame, and then:
 *     ens_walk_hud(walk, ui, rect);        // in each pass of the widgets
 *     if (ens_walk_feed(walk, renderer, &report) && walk->differs) draw(walk->eye.camera);
 */
#ifndef ENS_PLAY_WALK_H
#define ENS_PLAY_WALK_H

#include "base/buffer.h"
#include "physics/sim/recording.h"
#include "play/company.h"
#include "play/controls.h"
#include "play/eye.h"
#include "play/stage.h"
#include "ui/ui.h"
#include "world/host.h"

enum { ENS_TICKS_A_SECOND = 60, ENS_NOTICES = 4 };

typedef enum ens_tone { ENS_PLAIN, ENS_GOOD, ENS_BAD } ens_tone;

typedef struct ens_notice {
    ens_buffer text;
    ens_tone tone;
    double seconds_left;
} ens_notice;

typedef struct ens_walk ens_walk;

/* Each is borrowed, and dropped once the player is moved by anything but its inputs. */
typedef struct ens_tapes {
    const ens_recording *replay; /* in place of the controls, until it ends or a key is pressed */
    double speed;                /* of the replay; 0: 1 */
    ens_recording *record;
} ens_tapes;

/* The walk borrows `state_folder`, `backdrop` and what `live` points to. */
typedef struct ens_walk_desc {
    ens_world_doc *doc;
    ens_live_desc live;
    ens_level *backdrop; /* built around the start; may be NULL */
    ens_sim_desc start;
    /* One whose place it takes: the player goes on where that one stands, looking the same way. */
    const ens_walk *former;
    const char *state_folder;
    ens_company company;
    const char *way_out; /* what Esc does, for the help; NULL: it frees the pointer */
} ens_walk_desc;

struct ens_walk {
    ens_allocator alloc;
    ens_world_doc *doc; /* the live world's */
    ens_live *live;
    ens_sim *sim;
    ens_place_host backdrop_host;
    ens_scene *backdrop;
    const char *state_folder, *way_out;
    ens_company company;
    bool has_company;
    float scale; /* pixels to a point; 0: 1 */

    ens_tapes tapes;
    uint64_t replayed_ticks; /* once a replay has run to its end */
    char replayed_digest[65];

    ens_controls controls;
    ens_eye eye;

    double now;        /* of the last frame */
    double owed_ticks; /* less than one */
    unsigned unfed_ticks;
    bool has_begun;

    ens_stage stage;
    ENS_ARRAY(ens_figure) figures; /* of this frame */
    ens_camera fed_camera;
    bool differs; /* the last feed changed the picture */

    bool shows_help;
    ens_notice notices[ENS_NOTICES]; /* the latest first */
    const char *problem;             /* the host's, shown for as long as it is set */
};

/* NULL after a problem. */
ens_walk *ens_walk_make(const ens_walk_desc *desc, ens_report *report);
void ens_walk_free(ens_walk *walk);

void ens_walk_event(ens_walk *walk, const ens_event *event);

/* Runs the ticks that are due by then, and aims the camera. After a stall it runs only a few. */
void ens_walk_advance(ens_walk *walk, double now);

/* After the player has been put somewhere by other means than a tick. */
void ens_walk_settle(ens_walk *walk);
void ens_walk_drop_tapes(ens_walk *walk);

void ens_walk_face(ens_walk *walk, double yaw);

/* Brings a renderer up to this frame. */
bool ens_walk_feed(ens_walk *walk, ens_renderer *renderer, ens_report *report);

/* Adds what it needs of a window: the pointer, and frames. Set `drew` first. */
void ens_walk_wish(const ens_walk *walk, ens_app_wish *wish);

/* A line that is shown for a few seconds. */
void ens_walk_notice(ens_walk *walk, ens_tone tone, const char *format, ...) ENS_PRINTF(3, 4);
void ens_walk_notice_error(ens_walk *walk, const char *what, const ens_report *report);
const char *ens_first_error(const ens_report *report); /* its message */

/* Members for an open object, for ens_app.describe. */
void ens_walk_describe(const ens_walk *walk, ens_json_writer *writer);

/* hud.c: the crosshair, the prompt, items, names, notices and help, over the picture in `rect`. */
void ens_walk_hud(ens_walk *walk, ens_ui *ui, ens_ui_rect rect);

/* labels.c: where a name stands, as ens_eye_project gives it. False if it has none or is hidden. */
bool ens_walk_place_name(const ens_walk *walk, const ens_figure *figure, double aspect, double *x,
                         double *y);

/* saves.c: each says what came of it in a notice. */
bool ens_quick_save(ens_walk *walk);
bool ens_quick_load(ens_walk *walk);

#endif
