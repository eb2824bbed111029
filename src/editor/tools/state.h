/* The inside of ens_tools, and what its files share. */
#ifndef ENS_EDITOR_TOOLS_STATE_H
#define ENS_EDITOR_TOOLS_STATE_H

#include "base/number.h"
#include "editor/tools/pen.h"
#include "editor/tools/picker.h"
#include "editor/tools/transform.h"

/* What a drag does. `sketch` may be NULL; with no `end`, its draft is kept or discarded. */
typedef struct ens_gesture {
    void (*move)(ens_tools *tools);
    void (*end)(ens_tools *tools, bool keeps);
    void (*sketch)(ens_tools *tools, ens_pen *pen);
    const char *hint;
} ens_gesture;

/* What a mode does. Only `hint` is required. */
typedef struct ens_mode {
    const char *(*misfit)(ens_tools *tools); /* why it cannot be used now, or NULL */
    void (*enter)(ens_tools *tools);
    void (*hover)(ens_tools *tools);
    const ens_gesture *(*begin)(ens_tools *tools); /* with none, the press stays a click */
    void (*click)(ens_tools *tools, bool is_double);
    void (*sketch)(ens_tools *tools, ens_pen *pen);
    const char *(*hint)(ens_tools *tools);
    void (*leave)(ens_tools *tools);
} ens_mode;

extern const ens_mode ens_select_tool, ens_place_tool, ens_tiles_tool, ens_link_tool, ens_path_tool,
    ens_site_tool, ens_pick_tool;

typedef struct ens_press {
    bool is_down;
    bool is_spent; /* its drag was cancelled, so nothing happens until it is released */
    bool has_left; /* its pixel */
    ens_button button;
    ens_line ray;
    float x, y;
    double time;
    ens_target target;
} ens_press;

typedef struct ens_manipulator {
    uint64_t revision; /* the workspace's `any`, plus 1 */
    bool moves, turns, scales, scales_all;
    ens_item lead; /* the latest of the selection, whose frame it has */
    ens_vec3 pivot;
    ens_vec3 frame_axes[3], own_axes[3];
} ens_manipulator;

/* The context's pieces that show no mesh. */
typedef struct ens_unseen {
    ENS_ARRAY(ens_item) items;
    ENS_ARRAY(const char *)
    doubtful; /* ids of built pieces that have come, gone or changed since */
    ens_arena ids;
    uint64_t structure; /* the revision, plus 1 */
} ens_unseen;

typedef struct ens_placing {
    ens_arena arena;
    ens_thing thing;
    unsigned traits;
    ens_vec3 offset;  /* that inserting adds to its place */
    ens_level *level; /* its sample */
    ens_scene *ghost;
    ens_insertion shown_at;
    uint64_t libraries;
    ens_bounds bounds; /* of the sample's meshes */
    double degrees;
    bool has_place, is_on_wall;
    ens_vec3 at; /* in the ensemble */
} ens_placing;

typedef struct ens_tile_cursor {
    bool is_there;
    int x, z; /* the cell of the floor */
    bool has_side;
    size_t side; /* north, east, south or west, of this cell: */
    int side_x, side_z;
} ens_tile_cursor;

struct ens_tools {
    ens_workspace *workspace;
    ens_allocator alloc;
    ens_tool_options options;
    ens_tool_mode mode;
    uint64_t context; /* a hash of the one that the mode began in */
    ens_picker picker;
    ens_canvas canvas;
    ens_arena scratch; /* lasts for one call */

    ens_view view;
    ens_pointer pointer;
    ens_line ray;
    float x, y;
    ens_target hover;
    uint64_t hover_revision;
    ens_press press, last_click;

    const ens_gesture *gesture;
    ens_arena gesture_arena;
    void *drag;              /* the gesture's own state, in that arena */
    uint64_t drag_structure; /* the revision that it left */
    bool has_draft, was_refused;

    ens_bounds context_bounds;
    uint64_t context_revision; /* the scene's and the structure's, plus 1 */
    ens_manipulator manipulator;
    ens_unseen unseen;
    ens_placing placing;
    ens_tile_cursor tile;
    ens_buffer link_id, picked, amount_text;
    ens_item_kind wanted; /* by a pick */
    bool has_picked;
    bool path_is_new; /* its last point is yet to be chosen */
};

/* ---- tools.c ---- */

void ens_enter_mode(ens_tools *tools, ens_tool_mode mode);

/* Zeroed state for a gesture that is about to begin. */
#define ENS_NEW_DRAG(tools, type) ((tools)->drag = ENS_NEW(&(tools)->gesture_arena, type, 1))

/* Drafts a change. If that is refused, the drag ends, so that the log says why only once. */
bool ens_draft_step(ens_tools *tools, ens_change *change);

void ens_say_amount(ens_tools *tools, const char *format, ...) ENS_PRINTF(2, 3);

/* ---- reading.c ---- */

bool ens_is_held(const ens_tools *tools, ens_modifier modifier);
bool ens_is_snapping(const ens_tools *tools);

/* In the ensemble's units: the grid's, or with no snap the round one that a pixel there allows. */
double ens_step_at(ens_tools *tools, ens_vec3 at);

ens_number_text ens_short_number(double value);
ens_item ens_latest_selected(ens_tools *tools);
bool ens_is_ball(const ens_json *zone);

/* With what it takes from its parents. */
unsigned ens_shown_flags(ens_tools *tools, ens_item item);

const ens_json *ens_features_of(ens_tools *tools, const ens_json *piece); /* over its role's */
unsigned ens_item_traits(ens_tools *tools, ens_item item);                /* ens_trait */

/* From an id that the context's document writes to that of the flat level. */
const char *ens_id_in_level(ens_tools *tools, const char *id);

/* Where one of a path's points is in the world. */
ens_vec3 ens_path_point(ens_tools *tools, ens_item path, size_t index);

/* How far the ground has lifted an item with no parent, or a path's point; in the ensemble. */
ens_vec3 ens_lift_of(ens_tools *tools, ens_item item, size_t index);

/* What the ray rests on: a piece, land, water, or else the ensemble's floor. */
bool ens_find_surface(ens_tools *tools, ens_line ray, unsigned skips, ens_spot *spot);

/* The vertex of a piece that lies under the pointer, or just beside it. */
bool ens_find_vertex(ens_tools *tools, unsigned skips, ens_vec3 *vertex);

/* Sets `hover` to a handle, a stand-in or a mesh; to just those of one kind, if it is given. */
void ens_find_target(ens_tools *tools, ens_item_kind only);
void ens_find_behind_handles(ens_tools *tools);

/* ---- What each of the other files offers ---- */

void ens_sketch_grid(ens_tools *tools, ens_pen *pen);

void ens_unseen_hear(ens_tools *tools, const ens_changes *changes);
ens_item_list ens_unseen_items(ens_tools *tools);
void ens_unseen_free(ens_tools *tools);

void ens_sketch_stand_ins(ens_tools *tools, ens_pen *pen, ens_item_kind only);
void ens_sketch_point(ens_pen *pen, ens_vec3 at, ens_vec3 forward);
void ens_sketch_ball(ens_pen *pen, ens_vec3 at, double radius);
void ens_sketch_zone(ens_pen *pen, const ens_zone *zone);
void ens_sketch_badge(ens_pen *pen, ens_vec3 at, unsigned traits);
void ens_sketch_arch(ens_pen *pen, ens_vec3 from, ens_vec3 to);
bool ens_link_end(ens_tools *tools, const char *id, ens_vec3 *at);

void ens_sketch_ranges(ens_tools *tools, ens_pen *pen);
void ens_sketch_selection(ens_tools *tools, ens_pen *pen); /* where nothing outlines it */

void ens_sketch_hover(ens_tools *tools, ens_pen *pen);
void ens_sketch_context(ens_tools *tools, ens_pen *pen);
void ens_sketch_preview(ens_tools *tools, ens_pen *pen);
void ens_sketch_boxes(ens_tools *tools, ens_pen *pen);
const ens_gesture *ens_begin_marquee(ens_tools *tools);

const ens_manipulator *ens_manipulator_of(ens_tools *tools);
void ens_sketch_manipulator(ens_tools *tools, ens_pen *pen);
ens_ink ens_handle_ink(ens_tools *tools, const ens_target *target, ens_ink ink);
#define ENS_RING_RADIUS 74.0 /* in points */

const ens_gesture *ens_begin_move(ens_tools *tools);
const ens_gesture *ens_begin_turn(ens_tools *tools);
const ens_gesture *ens_begin_scale(ens_tools *tools);
bool ens_selection_vertex(ens_tools *tools, ens_line ray, ens_vec3 *vertex);
void ens_turn_selection(ens_tools *tools, double degrees);
bool ens_drop_selection(ens_tools *tools);

void ens_sketch_outlines(ens_tools *tools, ens_pen *pen);
const ens_gesture *ens_begin_corner(ens_tools *tools);
void ens_remove_corner(ens_tools *tools, const ens_target *corner);

void ens_sketch_faces(ens_tools *tools, ens_pen *pen);
const ens_gesture *ens_begin_face(ens_tools *tools);

ens_vec3 ens_sketch_direction(ens_tools *tools, ens_pen *pen, ens_item item); /* gives its glyph */
const ens_gesture *ens_begin_direction(ens_tools *tools);

/* The place in the ensemble where the pointer would put a thing, flush and on the grid. */
bool ens_find_landing(ens_tools *tools, bool has_size, ens_vec3 *at);
bool ens_start_placing(ens_tools *tools, const ens_thing *thing);

#endif
