/* Lists, trees and thumbnail grids. They ask only for what is in view, so a frame costs the same
 * however much there is. The selection and what is open are yours: act on the result.
 *
 *     static void get_row(void *user, size_t index, ens_ui_list_row *row) {
 *         row->label = names[index];
 *         row->is_selected = index == chosen;
 *     }
 *
 *     ens_ui_list_result result =
 *         ens_ui_list(ui, "Names", &(ens_ui_list_desc){.count = count, .row = get_row});
 *     if (result.action == ENS_UI_LIST_SELECT) chosen = result.index;
 *     if (result.action == ENS_UI_LIST_CONTEXT) ens_ui_open_popup(ui, "Name menu");
 *
 * Each is one stop for Tab. The arrows, Home, End and the page keys move its cursor and select;
 * Enter activates; Space selects with Ctrl; the menu key gives the context. In a tree, Left and
 * Right close and open, and Right then goes on to the row's toggles, which Enter flips.
 */
#ifndef ENS_UI_LIST_H
#define ENS_UI_LIST_H

#include "ui/ui.h"

typedef enum ens_ui_list_action {
    ENS_UI_LIST_NOTHING,
    ENS_UI_LIST_SELECT,   /* a click, or the cursor moved; with Shift, think of `anchor` */
    ENS_UI_LIST_ACTIVATE, /* a double click, after the SELECT of its first; or Enter */
    ENS_UI_LIST_CONTEXT,
    ENS_UI_LIST_OPEN,
    ENS_UI_LIST_CLOSE,
    ENS_UI_LIST_TOGGLE,
    ENS_UI_LIST_DROP,    /* the row `dragged` was dropped on this one */
    ENS_UI_LIST_DESELECT /* a click below the last row */
} ens_ui_list_action;

#define ENS_UI_NO_ROW SIZE_MAX

typedef struct ens_ui_list_result {
    ens_ui_list_action action;
    size_t index;       /* below the count; ENS_UI_NO_ROW for what happens below the last row */
    size_t anchor;      /* the row that was last selected without Shift */
    unsigned modifiers; /* ens_modifier */
    size_t toggle;
    size_t dragged;
} ens_ui_list_result;

/* What a dragged row or cell carries: see ens_ui_drop_target. */
typedef struct ens_ui_dragged_row {
    size_t index;
    uint64_t key;
} ens_ui_dragged_row;

/* ---- Lists and trees ------------------------------------------------------------------------ */

enum { ENS_UI_MOST_TOGGLES = 3 };

/* An icon at the end of a row, found as "row label/toggle label". One that is off shows only while
 * its row is hovered or has the cursor. */
typedef struct ens_ui_row_toggle {
    const char *label; /* NULL: none */
    ens_ui_icon icon;
    bool is_on;
} ens_ui_row_toggle;

/* It comes zeroed. Its strings need last only until the next row is asked for. */
typedef struct ens_ui_list_row {
    const char *label;
    const char *note; /* dim, after the label */
    const char *tooltip;
    uint64_t key; /* tells a row from one that takes its place; 0: its label does */
    ens_ui_icon icon;
    ens_ui_color icon_color;
    bool is_selected, is_dim;
    size_t depth; /* these three are for trees */
    bool has_children, is_open;
    ens_ui_row_toggle toggles[ENS_UI_MOST_TOGGLES];
} ens_ui_list_row;

typedef struct ens_ui_list_desc {
    size_t count; /* in a tree, of the rows whose parents are all open */
    void (*row)(void *user, size_t index, ens_ui_list_row *row);
    void *user;
    bool is_tree;
    float width, height; /* 0: it fills its parent */
    ens_ui_color background;
    const char *empty;     /* shown when there are no rows */
    const char *drag_type; /* with one, rows can be dragged, and dropped on one another */
    bool leaves_ends;      /* after a click, Home and End are the app's, until an arrow is used */
    bool follows_end;      /* as a log does */
    bool keeps_focus;      /* it is for the pointer alone, and leaves a typing field as it is */
    bool reveals;          /* set it in one pass to scroll to this row and put the cursor there: */
    size_t reveal;
} ens_ui_list_desc;

/* Rows are entries of the kind "row", with the value "selected" or "". */
ens_ui_list_result ens_ui_list(ens_ui *ui, const char *name, const ens_ui_list_desc *desc);

/* ---- Grids ---------------------------------------------------------------------------------- */

typedef struct ens_ui_grid_cell {
    const char *label;
    const char *caption; /* shown in place of the label, such as less what its heading says */
    const char *tooltip; /* NULL: the label, unless all of it shows */
    uint64_t key;        /* as for rows */
    bool has_texture;    /* if not, it shows the icon */
    ens_texture texture;
    ens_ui_icon icon;
    ens_ui_color icon_color;
    bool is_selected;
} ens_ui_grid_cell;

/* The next `count` cells, under a heading, which may be NULL. An empty group is not shown. */
typedef struct ens_ui_grid_group {
    const char *heading;
    size_t count;
} ens_ui_grid_group;

typedef struct ens_ui_grid_desc {
    const ens_ui_grid_group *groups;
    size_t group_count;
    void (*cell)(void *user, size_t index, ens_ui_grid_cell *cell); /* counting through groups */
    void *user;
    float cell_width;    /* the least, since cells stretch to fill the width; 0: 72 */
    bool has_two_lines;  /* under each picture */
    float width, height; /* 0: it fills its parent */
    ens_ui_color background;
    const char *empty;
    const char *drag_type; /* with one, cells can be dragged out */
    bool reveals;
    size_t reveal;
} ens_ui_grid_desc;

/* Gives SELECT, ACTIVATE and CONTEXT. Cells are entries of the kind "cell". */
ens_ui_list_result ens_ui_grid(ens_ui *ui, const char *name, const ens_ui_grid_desc *desc);

#endif
