/* What happens in the viewport. A tool's input is a pointer, which is a ray and buttons, so a mouse
 * and a controller work alike. Its output is changes to the model, and triangles to draw. It knows
 * no window, widgets or GL. */
#ifndef ENS_EDITOR_TOOLS_TOOLS_H
#define ENS_EDITOR_TOOLS_TOOLS_H

#include "editor/model/commands.h"
#include "editor/tools/view.h"
#include "ensemble/ui.h"

typedef struct ens_tools ens_tools;

/* NULL if memory runs out. Free it before its workspace. */
ens_tools *ens_tools_make(ens_workspace *workspace);
void ens_tools_free(ens_tools *tools);

typedef struct ens_tool_options {
    bool moves, turns, scales; /* which handles the manipulator has */
    bool snaps;                /* Ctrl does the opposite while it is held */
    double grid_step, angle_step, scale_step;
    bool shows_grid, shows_boxes, shows_labels;
} ens_tool_options;

ens_tool_options *ens_tools_options(ens_tools *tools); /* to read and to change */

/* ---- Modes ---- */

typedef enum ens_tool_mode {
    ENS_TOOL_SELECT, /* with the manipulator, and the handles of zones, paths and footprints */
    ENS_TOOL_PLACE,
    ENS_TOOL_TILES, /* paints the selected piece's cells */
    ENS_TOOL_LINK,  /* from one piece to another */
    ENS_TOOL_PATH,  /* adds points to the selected path */
    ENS_TOOL_SITE,  /* drags the whole level over its backdrop */
    ENS_TOOL_PICK
} ens_tool_mode;

ens_tool_mode ens_tools_mode(const ens_tools *tools);

/* For the modes that need no more. False, with a line in the log, if the selection does not fit. */
bool ens_tools_set_mode(ens_tools *tools, ens_tool_mode mode);

/* Copies the thing. */
bool ens_tools_place(ens_tools *tools, const ens_thing *thing);
const ens_thing *ens_tools_placing(const ens_tools *tools); /* or NULL */

/* The next click on a piece or a marker of this kind answers with its id, as the context's document
 * would write it, and leaves the selection alone. */
void ens_tools_pick(ens_tools *tools, ens_item_kind kind);
const char *ens_tools_take_pick(ens_tools *tools); /* once; NULL until there is one */

/* ---- Input ---- */

typedef struct ens_pointer {
    bool is_present;
    ens_vec3 from, direction; /* in the world; the direction has unit length */
    unsigned buttons;         /* a bit for each ens_button that is down */
    unsigned modifiers;
    bool snaps_to_vertex;
    double time;
    bool is_tracked;   /* it is in a hand, and so moves apart from the view */
    ens_quat rotation; /* of that hand, for a grab */
} ens_pointer;

/* Call it whenever the pointer or the view changes. */
void ens_tools_point(ens_tools *tools, const ens_view *view, const ens_pointer *pointer);

/* What a click would take now; no item for nothing. */
ens_item ens_tools_hovered(const ens_tools *tools);

bool ens_tools_is_dragging(const ens_tools *tools);
bool ens_tools_wants_secondary(const ens_tools *tools); /* else that button is the camera's */

/* Esc: ends a drag with nothing written, or else the mode. False if there was neither. */
bool ens_tools_cancel(ens_tools *tools);

/* R: turns the ghost, or else the selection, about the ensemble's Y. */
void ens_tools_turn(ens_tools *tools, double degrees);

/* End: puts each of the selection on the surface below it. */
bool ens_tools_drop(ens_tools *tools);

/* The surface that a ray meets: a piece, the ground, or the ensemble's own floor. */
bool ens_tools_surface(ens_tools *tools, ens_vec3 from, ens_vec3 direction, ens_vec3 *point);

/* ---- For a pointer in a hand ---- */

/* Takes what the pointer is on, and the selection with it, as a drag that lasts while ENS_MIDDLE is
 * held. False if there is nothing there that can move. */
bool ens_tools_grab(ens_tools *tools, const ens_view *view, const ens_pointer *pointer);

/* Holds what is grabbed so many times as far away, and turns it about the ensemble's Y. */
void ens_tools_adjust_grab(ens_tools *tools, double farther, double degrees);

/* How far along the pointer lies what it holds or is on; INFINITY for nothing. */
double ens_tools_reach(ens_tools *tools);

/* The first surface between two places, and the way that it faces. */
bool ens_tools_cross(ens_tools *tools, ens_vec3 from, ens_vec3 to, ens_vec3 *point,
                     ens_vec3 *normal);

/* ---- Output ---- */

/* What the mouse will do now, for the status line. Valid until the tools are next called. */
const char *ens_tools_hint(ens_tools *tools);

enum { ENS_LABEL_INDENT = 14 };

/* Text to write over the viewport, and what tests aim at. A click on its pixel takes what it names,
 * so write it from ENS_LABEL_INDENT points to the right of that, centred on `y`. */
typedef struct ens_tool_label {
    const char *text; /* an id, or a handle's name such as "move x" */
    float x, y;       /* in the view's pixels */
    uint8_t color[4];
    bool is_handle; /* it is not written; nor is an id that has no room */
    ens_item item;
    ens_vec3 at; /* in the world */
} ens_tool_label;

/* Valid until the next call. Its cost follows the markers and the selection, not the pieces. */
typedef struct ens_tool_picture {
    const ens_overlay *overlays;
    size_t overlay_count;
    const ens_tool_label *labels;
    size_t label_count;
} ens_tool_picture;

ens_tool_picture ens_tools_draw(ens_tools *tools, const ens_view *view);

/* The same over a run, when nothing can be handled: just the selection and its ranges. */
ens_tool_picture ens_tools_draw_at_rest(ens_tools *tools, const ens_view *view);

/* Of the selection, or of everything, in the world; without endless ground, sea and sky. */
ens_bounds ens_tools_bounds(ens_tools *tools, bool of_selection);

#endif
