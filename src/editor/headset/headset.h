/* The editor in a headset. It wears the studio: the main hand is the studio's ray, the off hand
 * carries the palette, and both move the room about the world. */
#ifndef ENS_EDITOR_HEADSET_HEADSET_H
#define ENS_EDITOR_HEADSET_HEADSET_H

#include "editor/studio/studio.h"
#include "editor/tools/pen.h"

enum { ENS_MAIN_HAND, ENS_OFF_HAND, ENS_HANDS };
enum { ENS_MOST_ARC_POINTS = 32 };

typedef enum ens_lean {
    ENS_AT_REST,
    ENS_LEANS_AWAY,
    ENS_LEANS_BACK,
    ENS_LEANS_LEFT,
    ENS_LEANS_RIGHT
} ens_lean;

typedef struct ens_hand {
    ens_controller now, before; /* with only the buttons that count */
    unsigned spent;             /* buttons that mean nothing until they are let go */
    ens_lean lean;              /* the stick's first, until it is back at rest */
    bool has_leant;             /* in this frame */
    bool is_stick_spent;
} ens_hand;

typedef enum ens_hold {
    ENS_HOLDS_NOTHING,
    ENS_MAY_GRAB,
    ENS_HOLDS_PIECE,
    ENS_HOLDS_WORLD
} ens_hold;

/* A teleport's, in the world. */
typedef struct ens_arc {
    const ens_hand *hand; /* NULL while none is aimed */
    ens_vec3 points[ENS_MOST_ARC_POINTS];
    size_t count;
    bool can_land; /* at the last */
} ens_arc;

typedef struct ens_wearer {
    bool is_on, wants_off;
    bool swaps_hands, wants_swap, shows_controls;
    bool owes_first_view; /* to the window, for a level that was opened meanwhile */
    double time;
    ens_view view; /* the editor's, as the head left it */
    ens_board_berth desk_berths[ENS_MOST_BOARDS];

    ens_hand hands[ENS_HANDS];
    ens_hold hold;            /* by the main hand's grip */
    ens_pointer grip_pointer; /* as that closed */
    ens_station aim;          /* the main hand's ray, steadied */
    double steady_until;
    double reach; /* of that ray, in the room */
    ens_arc arc;
    ens_pose life_room; /* where the user last stood at life size, or zero */

    ens_camera shadow_camera;
    ens_canvas canvas;
} ens_wearer;

/* Before the widgets' passes: puts the headset on or takes it off, and acts on its hands. */
void ens_follow_headset(ens_editor *editor, const ens_screen *screen);
void ens_take_off_headset(ens_editor *editor);

/* After them. False if nothing was drawn. */
bool ens_draw_eyes(ens_editor *editor, const ens_screen *screen);

/* Stands the boards around the user as at first. */
void ens_arrange_worn_boards(ens_editor *editor);

/* Puts the user's feet on a place in the world, at life size. */
void ens_teleport(ens_editor *editor, ens_vec3 to);

/* What is on the two boards that only a headset has. */
void ens_build_wrist(ens_editor *editor, ens_ui *ui);
void ens_build_controls(ens_editor *editor, ens_ui *ui);

#endif
