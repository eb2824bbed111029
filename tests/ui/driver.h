/* Drives widgets by their labels, with no window. Each action ends with a frame.
 *
 *     static void build(ens_ui *ui, void *user) { *(int *)user += ens_ui_button(ui, "Go", NULL); }
 *
 *     test_ui *t = test_ui_make(&(test_ui_desc){.build = build, .user = &clicks});
 *     test_ui_click(t, "Go");
 *     test_ui_free(t);
 *
 * A query is as for ens_ui_find. Positions are in pixels. */
#ifndef TEST_UI_DRIVER_H
#define TEST_UI_DRIVER_H

#include "support/support.h"
#include "ui/widget.h"

typedef struct test_ui_desc {
    void (*build)(ens_ui *ui, void *user); /* one pass */
    void *user;
    int width, height; /* in points; 0: 640 by 480 */
    float scale;
    int atlas_side;
    ens_allocator alloc;
} test_ui_desc;

typedef struct test_ui {
    test_ui_desc desc;
    ens_ui_atlas *atlas;
    ens_ui *ui;
    ens_screen screen;
    ens_services services;
    char *clipboard; /* from malloc, or NULL */
    ens_ui_point pointer;
    unsigned modifiers; /* of the pointer's events */
    bool batches;       /* actions only queue their events, until test_ui_frame */
    bool ran_out;       /* of memory, in some frame */
} test_ui;

/* Runs a first frame. NULL if the allocator fails. */
test_ui *test_ui_make(const test_ui_desc *desc);
void test_ui_free(test_ui *t);

const ens_ui_output *test_ui_frame(test_ui *t);
void test_ui_wait(test_ui *t, double seconds);

/* Fills in the time and, for the pointer's events, its position and modifiers. */
void test_ui_send(test_ui *t, ens_event event);

/* These fail the test if there is no such widget; test_ui_middle also if it is out of view. */
ens_ui_entry test_ui_get(test_ui *t, const char *query);
const char *test_ui_value(test_ui *t, const char *query);
ens_ui_point test_ui_middle(test_ui *t, const char *query);

bool test_ui_shows(test_ui *t, const char *query);
const char *test_ui_focused(test_ui *t); /* its label, or "" */

void test_ui_move(test_ui *t, ens_ui_point to);
void test_ui_move_by(test_ui *t, float dx, float dy);
void test_ui_hover(test_ui *t, const char *query);
void test_ui_press(test_ui *t, ens_button button);
void test_ui_release(test_ui *t, ens_button button);
void test_ui_wheel(test_ui *t, float notches); /* positive is up */

/* Two of these are never a double click. */
void test_ui_click_at(test_ui *t, ens_ui_point at);
void test_ui_click(test_ui *t, const char *query);
void test_ui_double_click(test_ui *t, const char *query);
void test_ui_right_click(test_ui *t, const char *query);
void test_ui_drag(test_ui *t, const char *query, float dx, float dy);
void test_ui_drag_onto(test_ui *t, const char *query, const char *target);

void test_ui_key(test_ui *t, int key, unsigned modifiers); /* down and up; also the gamepad's */
void test_ui_type(test_ui *t, const char *text);
void test_ui_fill_in(test_ui *t, const char *query, const char *text); /* click, replace, Enter */
void test_ui_set_clipboard(test_ui *t, const char *text);

/* The last frame as RGB, to be freed. Textures other than the atlas are grey. */
uint8_t *test_ui_pixels(const test_ui *t);

/* Writes it as NAME.png, if ENSEMBLE_UI_PICTURES names a folder. */
void test_ui_picture(const test_ui *t, const char *name);

#endif
