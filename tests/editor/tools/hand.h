/* A hand on the tools: it aims rays at places and at handles, presses, drags and reads the text. */
#ifndef TEST_HAND_H
#define TEST_HAND_H

#include "support/levels.h"

#include "editor/model/files.h"
#include "editor/tools/geometry.h"
#include "editor/tools/tools.h"

extern ens_workspace *workspace;
extern ens_tools *tools;
extern ens_view view;
extern ens_pointer pointer;

/* Runs in a new folder with a library "kit". Its "crate" is a unit cube that stands on its origin;
 * "crane" is that with an arm, a second node from (0.5, 2, -0.5) to (2.5, 3, 0.5); "wedge" rises
 * from y = 0 at x = -0.5 to y = 1 at x = 0.5. The tile set "room" has cells of 2. */
#define hand_test(test) cmocka_unit_test_setup_teardown(test, hand_set_up, hand_tear_down)
int hand_set_up(void **state);
int hand_tear_down(void **state);

/* Opens a level with these members, in which ' stands for ". */
void hand_open(const char *format, ...) ENS_PRINTF(1, 2);
void hand_reopen(ens_allocator alloc);

ens_item hand_piece(const char *id);
void hand_select(ens_item_kind kind, const char *id);
test_path hand_selection(void); /* its labels, parted by spaces */

void hand_aim(ens_vec3 at);
void hand_aim_pixel(float x, float y);
void hand_press(ens_button button);
void hand_release(void);
void hand_click(ens_vec3 at);
void hand_double_click(ens_vec3 at);
void hand_drag(ens_vec3 from, ens_vec3 to);

bool hand_has_label(const char *text);
ens_tool_label hand_label(const char *text);
void hand_aim_label(const char *text);

/* Presses on a handle, and gives the place where its ray meets a plane. */
ens_vec3 hand_grab(const char *handle, ens_button button, ens_vec3 on_plane, ens_vec3 normal);

/* Drags a handle, which lies in that plane, by a step in it. */
void hand_pull(const char *handle, ens_vec3 on_plane, ens_vec3 normal, ens_vec3 step);

const char *hand_text(void);
const char *hand_last_log(void);

/* The document holds this, in which ' stands for ". */
#define assert_text(part) hand_assert_text((part), __FILE__, __LINE__)
void hand_assert_text(const char *part, const char *file, int line);

#define V(x, y, z) ((ens_vec3){(x), (y), (z)})

#endif
