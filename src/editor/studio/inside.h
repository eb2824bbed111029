/* What the studio's files share. */
#ifndef ENS_EDITOR_STUDIO_INSIDE_H
#define ENS_EDITOR_STUDIO_INSIDE_H

#include "base/math.h"
#include "editor/panels/actions.h"

static inline size_t ens_board_count(const ens_editor *editor) {
    return ens_board_of(editor->dock.count);
}

/* ---- places.c ---- */

/* The window's pixels to a point of a board that is at its first distance. */
double ens_window_zoom(const ens_screen *screen);

/* Between the window's pixels and the room, on the desktop. Projecting is false behind the head. */
ens_vec3 ens_way_through_window(const ens_screen *screen, float x, float y);
bool ens_project_to_window(const ens_screen *screen, ens_vec3 at, ens_ui_point *pixel);
ens_station ens_desk_head(void);

ens_vec3 ens_turned(ens_quat rotation, ens_vec3 way);
ens_station ens_carried(ens_station by, ens_station own);
ens_quat ens_about_y(double degrees);
double ens_heading_of(ens_vec3 way); /* in degrees to the left of -Z */

void ens_note_moved_board(ens_editor *editor,
                          const ens_board *board); /* after its bar has been dragged */
void ens_stand_context_board(ens_editor *editor);
void ens_keep_keyboard_clear(ens_studio *studio); /* of the lower panel that it types into */

/* ---- contents.c ---- */

void ens_build_board(ens_editor *editor, size_t board, ens_ui *ui);
bool ens_is_board_wanted(const ens_editor *editor, size_t board);

/* ---- studio.c ---- */

ens_ui *ens_typing_ui(const ens_studio *studio); /* or NULL */
void ens_catch_up_boards(ens_editor *editor);    /* runs only those that have events */
void ens_focus_board(ens_editor *editor, ens_board *board);

#endif
