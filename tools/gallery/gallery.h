/* The gallery shows every widget. Its panels do not know whether they are flat or on a board. */
#ifndef GALLERY_H
#define GALLERY_H

#include "base/arena.h"
#include "json/schema.h"
#include "ui/dock.h"
#include "ui/form.h"
#include "ui/present.h"

enum { ROW_COUNT = 100000, TREE_NODES = 12, THUMBNAILS = 12, LOG_LINES = 64 };

enum { LIST_BOARD, FORM_BOARD, KEYBOARD_BOARD, BOARDS };

typedef struct short_text {
    char text[120];
} short_text;

typedef struct controls {
    bool snaps, shows_grid, casts_shadows, is_locked, mixed, mixed_is_set;
    double mass, count, opacity;
    ens_ui_color color;
    ens_buffer name, notes, search, kind, mesh;
    size_t tab, dropped;
    float split;
    bool shows_dialog, shows_floating, shows_open, shows_save;
    ens_ui_rect floating;
} controls;

typedef struct lists {
    size_t first_row, last_row; /* of the selection */
    size_t node, cell;
    bool is_closed[TREE_NODES], is_hidden[TREE_NODES], is_locked[TREE_NODES];
    ens_texture thumbnails[THUMBNAILS];
    short_text log[LOG_LINES]; /* a ring */
    size_t log_count;
    short_text label; /* of the row that was last asked for */
} lists;

typedef struct form {
    ens_json_doc *schema_text, *value;
    ens_schema *schema;
    ens_arena arena; /* of the problems */
    ens_ui_form_problem problems[16];
    size_t problem_count;
} form;

typedef struct gallery {
    ens_report *report; /* an error there ends the program */
    ens_renderer *renderer;
    ens_ui_atlas *atlas;
    ens_ui_presenter presenter;
    ens_screen screen;
    bool is_on_boards, needs_drawing, quits;
    ens_buffer description;

    controls controls;
    lists lists;
    form form;

    ens_ui *flat;
    ens_ui_dock dock;
    bool shows_keyboard;

    ens_board board_items[BOARDS];
    ens_boards boards;
    ens_board_ray ray;
    size_t board_tab;
    double heading; /* of the eye, in degrees */
} gallery;

/* ---- The panels; each is an ens_ui_builder whose `user` is the gallery ---- */

ens_ui_builder build_controls, build_rows, build_tree, build_thumbnails, build_log, build_form;

/* Dialogs and the floating panel. Call it once in a pass of the ens_ui that has the controls. */
void build_windows(gallery *app, ens_ui *ui);

void start_controls(controls *state);
void stop_controls(controls *state);
bool start_form(form *state, ens_report *report);
void stop_form(form *state);

void say(gallery *app, const char *format, ...) ENS_PRINTF(2, 3); /* in the log */
const char *last_said(const gallery *app);
const char *mesh_name(size_t index);

/* ---- scene.c ---- */

/* Draws the thumbnails, and leaves the renderer with the scene that the boards stand in. */
bool start_scene(gallery *app);

/* ---- The two presentations ---- */

void start_flat(gallery *app);
ens_app_wish flat_frame(gallery *app);

void start_boards(gallery *app);
void boards_event(gallery *app, const ens_event *event);
ens_app_wish boards_frame(gallery *app);
void describe_boards(const gallery *app, ens_json_writer *writer);

#endif
