/* The studio: the editor's panels on boards, which stand in a room about the user.
 *
 * The room is in metres, with Y up and its floor at 0. On the desktop the head is fixed in it, it
 * follows the camera, and the mouse is its ray. For a headset:
 *
 *     ens_wear_studio(editor, true);
 *     ens_gather_boards(editor, head);                 // once, and whenever the user asks
 *
 *     editor->studio.room = ...;                       // teleporting, turning and scaling
 *     ens_studio_look(editor, head);                   // in each frame
 *     ens_pin_board(editor, ens_board_of(ENS_PANEL_PALETTE), &off_hand, 0.0007);
 *     ens_studio_point(editor, &ray);
 *     app.frame(app.user, &screen);                    // draws changed boards, and not the window
 *     ens_draw_studio(editor, frame);                  // for each eye
 *
 * Keys, text and a gamepad's buttons go to the app as ever. Call these only while the app runs.
 */
#ifndef ENS_EDITOR_STUDIO_STUDIO_H
#define ENS_EDITOR_STUDIO_STUDIO_H

#include "base/memory.h"
#include "editor/tools/tools.h"
#include "ensemble/editor.h"
#include "ui/board.h"

/* Until they are gathered, the boards stand before a head this high, which looks along -Z. */
#define ENS_STUDIO_HEAD_HEIGHT 1.6

typedef enum ens_board_id {
    ENS_BOARD_MENUS, /* and the toolbar */
    ENS_BOARD_STATUS,
    ENS_BOARD_NOTICES,
    ENS_BOARD_PAGE,
    ENS_BOARD_CONTEXT, /* the selection's menu */
    ENS_BOARD_DIALOG,
    ENS_BOARD_KEYBOARD,
    ENS_BOARD_WRIST, /* these two only in a headset */
    ENS_BOARD_CONTROLS,
    ENS_FIRST_PANEL_BOARD /* then one for each of the dock's panels */
} ens_board_id;

static inline size_t ens_board_of(size_t panel) {
    return ENS_FIRST_PANEL_BOARD + panel;
}

/* A place and a turn. What stands so faces +Z, and what looks so looks along -Z. */
typedef struct ens_station {
    ens_vec3 at;
    ens_quat rotation;
} ens_station;

typedef struct ens_board_berth {
    ens_station own; /* from where the boards were gathered; a pinned board comes back to it */
    bool is_put_away, is_pinned;
    bool is_wanted; /* it is built; with nothing to show it is still hidden */
    bool is_stale;  /* its texture is */
    uint64_t drawings;
} ens_board_berth;

typedef struct ens_studio {
    bool is_chosen; /* by the user; it opens or closes at the next frame */
    bool is_open, is_worn;
    ens_pose room;    /* in the world, with an even scale; yours to write while it is worn */
    ens_station head; /* in the room */

    ens_board items[ENS_MOST_BOARDS];
    ens_boards boards; /* `pointed` is the one that has the ray, which is `grip_distance` long */
    ens_board_ray ray; /* the last */

    /* The rest is private. */
    ens_board_berth berths[ENS_MOST_BOARDS];
    ens_station anchor; /* where the boards were gathered */
    ens_screen screen;  /* of the last frame */
    ens_view desk_view;
    ens_board *focus_before_dialog;
    bool chosen_on_desk;
    bool uses_pad, opens_menu_bar, opens_context_menu;
    bool swallows_press; /* it closed a menu */
    bool is_mouse_on_scene, is_placing_by_drag, has_told_tools;
    uint64_t window_hash; /* of the boards, as the window shows them */
    bool is_window_stale;
    ENS_ARRAY(ens_overlay) overlays;
    ENS_ARRAY(ens_overlay_vertex) vertices;
} ens_studio;

/* ---- For a headset -------------------------------------------------------------------------- */

/* Opens the studio if need be, and stands the room upright with the head where the camera is, at
 * life size. Taking it off brings the desktop's view back. False if memory runs out. */
bool ens_wear_studio(ens_editor *editor, bool is_worn);

/* Where the head is now, in the room. The editor's view, by which handles are sized, follows. */
void ens_studio_look(ens_editor *editor, ens_station head);

/* Brings the boards before this head, upright, as they stand to one another. */
void ens_gather_boards(ens_editor *editor, ens_station head);

/* Holds a board's middle at a station in the room, with no bar; NULL sends it back. `point_size` is
 * in metres; 0: as it was. */
void ens_pin_board(ens_editor *editor, size_t board, const ens_station *station, double point_size);

/* All pointing, as a ray in the room. Returns whether a board has it. If none has and the studio is
 * worn, the tools get it; on the desktop the viewport does, which also steers the camera. */
bool ens_studio_point(ens_editor *editor, const ens_board_ray *ray);

/* Opens the selection's menu where the ray is. */
void ens_open_context_board(ens_editor *editor);

/* Draws the scene, the tools' overlays and labels, the boards, and then the frame's own overlays.
 * Give the frame its size, its framebuffer and a camera in the world. False if it was not drawn. */
bool ens_draw_studio(ens_editor *editor, ens_frame frame);

/* From the room to the world. */
ens_mat4 ens_room_matrix(const ens_studio *studio);

/* ---- For the editor ------------------------------------------------------------------------- */

/* places.c. Reading takes any value: what is absent or wrong is as at first. */
void ens_reset_boards(ens_editor *editor);
void ens_read_boards(ens_editor *editor, const ens_json *layout);
void ens_write_boards(const ens_editor *editor, ens_json_writer *writer, const char *key);
void ens_show_board(ens_editor *editor, size_t board, bool is_shown);
const char *ens_board_title(const ens_editor *editor, size_t board);

/* The part of the window that the boards' first places leave free, in points. */
ens_ui_rect ens_free_middle(const ens_editor *editor, ens_ui_rect window);

/* studio.c. Following the choice opens or closes it. */
void ens_follow_choice_of_studio(ens_editor *editor, const ens_screen *screen);
void ens_close_studio(ens_editor *editor);
void ens_run_studio(ens_editor *editor); /* the passes of the window and of every board */
void ens_add_boards_wishes(const ens_editor *editor, ens_app_wish *wish);

/* input.c */
void ens_studio_event(ens_editor *editor, const ens_event *event);

/* picture.c. Draws the boards that have changed, and the window if it has. True if it had. */
bool ens_present_studio(ens_editor *editor, bool has_window_changed);
void ens_build_worn_view(ens_editor *editor, ens_ui *ui); /* in place of the viewport */

/* describe.c: the boards' widgets, into an open array; and the members "room" and "boards" */
void ens_describe_board_widgets(const ens_editor *editor, ens_json_writer *writer);
void ens_describe_studio(const ens_editor *editor, ens_json_writer *writer);

#endif
