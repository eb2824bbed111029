/* Widgets on rectangles in a scene, worked by a ray from a mouse or a controller. Nothing here
 * calls a renderer: see ui/present.h.
 *
 *     ens_boards boards = {.items = items, .count = 2};
 *     if (!ens_boards_point(&boards, &ray)) use_a_tool(&ray); // each time the ray changes
 *     ens_boards_type(&boards, &event);                       // each key and text
 *
 *     ens_screen screen = ens_board_screen(&items[0], now);   // a frame, for each board
 *     while (ens_ui_pass(items[0].ui, &screen)) build_widgets(items[0].ui);
 *     ens_ui_present_board(&presenter, &items[0], &report);
 *     frame.overlay_count = ens_boards_overlays(&boards, eye, &frame.overlays);
 */
#ifndef ENS_UI_BOARD_H
#define ENS_UI_BOARD_H

#include "ui/ui.h"

enum { ENS_MOST_BOARDS = 16, ENS_MOST_BOARD_PARTS = 8, ENS_BOARD_BAR_VERTICES = 3 * 18 };

/* The bar that moves a board lies centred below it. In points: */
#define ENS_BOARD_BAR_WIDTH 160.0F
#define ENS_BOARD_BAR_HEIGHT 28.0F

typedef struct ens_board {
    ens_ui *ui;          /* its own; borrowed */
    float width, height; /* in points */
    float scale;         /* texels to a point; 0: 1 */
    double point_size;   /* in metres; 0: a millimetre */
    ens_vec3 at;         /* its middle */
    ens_quat rotation;   /* zero: upright, facing +Z */
    /* With one, only this part of it is there, and whatever popups and tooltips lie beside it. */
    ens_ui_rect face;
    int layer; /* it is in front of those with a lower one, wherever they stand */
    bool is_hidden, has_no_bar;
    bool is_dimmed;   /* and the ray goes through it */
    bool keeps_focus; /* a press leaves the keyboard's focus where it is, as on a keyboard */

    ens_texture texture; /* these three are set by ens_ui_present_board */
    int texture_width, texture_height;
    ens_overlay_vertex quads[6 * ENS_MOST_BOARD_PARTS], bar[ENS_BOARD_BAR_VERTICES]; /* private */
} ens_board;

ens_screen ens_board_screen(const ens_board *board, double time);

/* Where a place on the board is in the scene. It is given in points from the top left corner. */
ens_vec3 ens_board_place(const ens_board *board, ens_ui_point point);

ens_ui_rect ens_board_points(const ens_board *board, ens_ui_rect texels);
ens_ui_rect ens_board_bar(const ens_board *board); /* what can be gripped */

/* The face, and then what reaches beyond it. Returns how many. */
size_t ens_board_parts(const ens_board *board, ens_ui_rect parts[ENS_MOST_BOARD_PARTS]);

/* Set `items` and `count`, and zero the rest. Boards past ENS_MOST_BOARDS are left out. */
typedef struct ens_boards {
    ens_board *items;
    size_t count;
    ens_board *focused; /* it gets the keys; or NULL */
    ens_board *pointed; /* under the ray, or holding it; or NULL */
    bool is_on_bar;     /* of that one */

    /* Private. */
    unsigned buttons;
    ens_ui_point pointer;
    double grip_distance, grip_heading;
    ens_overlay overlays[2 * ENS_MOST_BOARDS];
} ens_boards;

typedef struct ens_board_ray {
    ens_vec3 origin, direction; /* a direction of zero points at nothing */
    unsigned buttons;           /* 1 << ens_button for each that is held */
    ens_ui_point wheel;         /* notches since the last ray */
    unsigned modifiers;
    double time;
} ens_board_ray;

/* Turns the ray into events for the nearest board. One that is pressed keeps the ray until every
 * button is up, and takes the focus. Dragging its bar carries it along, and the wheel then pushes
 * it away. Returns whether the ray was a board's; a press on none leaves the ray to you likewise.
 */
bool ens_boards_point(ens_boards *boards, const ens_board_ray *ray);

/* Whether the ray meets a board or a bar, whichever holds it. */
bool ens_boards_are_hit(const ens_boards *boards, const ens_board_ray *ray);

/* Gives a key or text to the board with the focus, and returns whether there is one.
 * ENS_EVENT_BLUR goes to all, and ends a drag. */
bool ens_boards_type(ens_boards *boards, const ens_event *event);

/* To the board that had it, this is a click elsewhere: a field commits and a popup closes. */
void ens_boards_focus(ens_boards *boards, ens_board *board, double time);

/* The boards that have a texture, and their bars, from the farthest on. An overlay with a texture
 * has six vertices for each part, of which the first three are its top left, top right and bottom
 * right corners. Valid until the next call. */
size_t ens_boards_overlays(ens_boards *boards, ens_vec3 eye, const ens_overlay **overlays);

#endif
