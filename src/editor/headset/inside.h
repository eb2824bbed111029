/* What the headset's files share. */
#ifndef ENS_EDITOR_HEADSET_INSIDE_H
#define ENS_EDITOR_HEADSET_INSIDE_H

#include "editor/studio/inside.h"

#define ENS_AHEAD ((ens_vec3){0, 0, -1})

static inline ens_station ens_station_of(const ens_pose *pose) {
    return (ens_station){pose->at, ens_quat_normalize(pose->rotation)};
}

static inline ens_vec3 ens_way_of(ens_station station) {
    return ens_turned(station.rotation, ENS_AHEAD);
}

/* ---- headset.c ---- */

void ens_pin_to_off_hand(ens_editor *editor);

/* ---- hands.c ---- */

void ens_use_hands(ens_editor *editor, const ens_headset *headset, double seconds);
void ens_let_go(ens_editor *editor); /* of every drag, with nothing written */

/* ---- travel.c. Each moves the room, and brings the editor's view along. ---- */

void ens_look_from_head(ens_editor *editor);
ens_station ens_in_world(const ens_editor *editor, ens_station in_room);

bool ens_is_life_size(const ens_editor *editor);
void ens_go_to_table(ens_editor *editor);
void ens_go_life_size(ens_editor *editor);
void ens_go_to_view(ens_editor *editor, const ens_view *view);
void ens_turn_room(ens_editor *editor, double degrees); /* to the left, about the head */

/* What was under these places in the room is now under those. Two also turn and scale it. */
void ens_drag_world(ens_editor *editor, const ens_vec3 *before, const ens_vec3 *now, size_t count);

void ens_throw_arc(ens_editor *editor, ens_station from, ens_arc *arc);

/* ---- marks.c ---- */

/* The controllers, the ray and the arc. Valid until the next call. */
ens_tool_picture ens_draw_marks(ens_editor *editor);

#endif
