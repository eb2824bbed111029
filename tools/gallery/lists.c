/* A very long list, a tree, a grid of thumbnails and the log. */
#include "gallery.h"

#include "ui/list.h"

#include <stdio.h>

const char *mesh_name(size_t index) {
    static const char *const names[THUMBNAILS] = {
        "barrel", "bollard", "crate", "crate-long",
        "fence",  "lantern", "pier",  "pier-corner-with-steps",
        "roof",   "tower",   "wall",  "wall-window"};
    return names[index % THUMBNAILS];
}

/* ---- The log ---- */

void say(gallery *app, const char *format, ...) {
    short_text *line = &app->lists.log[app->lists.log_count++ % LOG_LINES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text, sizeof line->text, format, arguments);
    va_end(arguments);
}

const char *last_said(const gallery *app) {
    return app->lists.log[(app->lists.log_count - 1) % LOG_LINES].text;
}

static size_t lines_kept(const lists *state) {
    return state->log_count < LOG_LINES ? state->log_count : LOG_LINES;
}

static void get_line(void *user, size_t index, ens_ui_list_row *row) {
    const lists *state = user;
    size_t number = state->log_count - lines_kept(state) + index;
    *row = (ens_ui_list_row){state->log[number % LOG_LINES].text, .key = number + 1,
                             .icon = ENS_ICON_INFO};
}

void build_log(void *user, ens_ui *ui) {
    lists *state = &((gallery *)user)->lists;
    ens_ui_list(ui, "Lines",
                &(ens_ui_list_desc){lines_kept(state), get_line, state, .follows_end = true});
}

/* ---- Rows ---- */

static void get_row(void *user, size_t index, ens_ui_list_row *row) {
    lists *state = user;
    snprintf(state->label.text, sizeof state->label.text, "Piece %zu", index + 1);
    row->label = state->label.text;
    row->note = mesh_name(index * 7);
    row->icon = ENS_ICON_CUBE;
    row->is_selected = index >= state->first_row && index <= state->last_row;
}

void build_rows(void *user, ens_ui *ui) {
    gallery *app = user;
    lists *state = &app->lists;
    ens_ui_list_result result =
        ens_ui_list(ui, "Pieces", &(ens_ui_list_desc){ROW_COUNT, get_row, .user = state});
    if (result.action == ENS_UI_LIST_SELECT) {
        size_t anchor = result.modifiers & ENS_SHIFT ? result.anchor : result.index;
        state->first_row = anchor < result.index ? anchor : result.index;
        state->last_row = anchor < result.index ? result.index : anchor;
    }
    if (result.action == ENS_UI_LIST_ACTIVATE) say(app, "Opened piece %zu", result.index + 1);
    if (result.action == ENS_UI_LIST_CONTEXT) ens_ui_open_popup(ui, "Row menu");
    if (!ens_ui_popup(ui, "Row menu", &(ens_ui_popup_options){.at_pointer = true, .is_menu = true}))
        return;
    if (ens_ui_menu_item(ui, "Select all", &(ens_ui_item_options){.icon = ENS_ICON_BOX_SELECT})) {
        state->first_row = 0;
        state->last_row = ROW_COUNT - 1;
    }
    ens_ui_menu_item(ui, "Delete",
                     &(ens_ui_item_options){"Del", ENS_ICON_DELETE, .is_disabled = true});
    ens_ui_end(ui);
}

/* ---- The tree ---- */

static const struct {
    const char *label;
    size_t depth;
    ens_ui_icon icon;
} nodes[TREE_NODES] = {
    {"Harbour", 0, ENS_ICON_PACKAGE}, {"Quay", 1, ENS_ICON_CUBE},
    {"Crane", 2, ENS_ICON_CUBE},      {"Hook", 3, ENS_ICON_CUBE},
    {"Lantern", 2, ENS_ICON_LIGHT},   {"Lighthouse", 1, ENS_ICON_PACKAGE},
    {"Beam", 2, ENS_ICON_LIGHT},      {"Spawn", 1, ENS_ICON_MARKER},
    {"Weather", 0, ENS_ICON_FOLDER},  {"Sun", 1, ENS_ICON_SUN},
    {"Sea", 1, ENS_ICON_WATER},       {"Clouds", 1, ENS_ICON_CLOUD},
};

typedef struct open_tree {
    const lists *state;
    size_t shown[TREE_NODES], count;
} open_tree;

static void get_node(void *user, size_t index, ens_ui_list_row *row) {
    const open_tree *tree = user;
    const lists *state = tree->state;
    size_t node = tree->shown[index];
    *row = (ens_ui_list_row){
        .label = nodes[node].label,
        .icon = nodes[node].icon,
        .is_selected = node == state->node,
        .is_dim = state->is_hidden[node],
        .depth = nodes[node].depth,
        .has_children = node + 1 < TREE_NODES && nodes[node + 1].depth > nodes[node].depth,
        .is_open = !state->is_closed[node],
        .toggles = {{"Hide", ENS_ICON_EYE_OFF, state->is_hidden[node]},
                    {"Lock", ENS_ICON_LOCK, state->is_locked[node]}},
    };
}

void build_tree(void *user, ens_ui *ui) {
    gallery *app = user;
    lists *state = &app->lists;
    open_tree tree = {.state = state};
    for (size_t node = 0, deepest = SIZE_MAX; node < TREE_NODES; node++) {
        if (nodes[node].depth > deepest) continue;
        deepest = state->is_closed[node] ? nodes[node].depth : SIZE_MAX;
        tree.shown[tree.count++] = node;
    }
    ens_ui_list_result result = ens_ui_list(
        ui, "Nodes",
        &(ens_ui_list_desc){tree.count, get_node, &tree, .is_tree = true, .drag_type = "node"});
    if (result.action == ENS_UI_LIST_NOTHING || result.index >= tree.count) return;
    size_t node = tree.shown[result.index];
    if (result.action == ENS_UI_LIST_SELECT) state->node = node;
    if (result.action == ENS_UI_LIST_OPEN) state->is_closed[node] = false;
    if (result.action == ENS_UI_LIST_CLOSE) state->is_closed[node] = true;
    if (result.action == ENS_UI_LIST_TOGGLE) {
        (result.toggle == 0 ? state->is_hidden : state->is_locked)[node] ^= true;
    }
    if (result.action == ENS_UI_LIST_DROP && result.dragged < tree.count) {
        say(app, "Dropped %s on %s", nodes[tree.shown[result.dragged]].label, nodes[node].label);
    }
}

/* ---- Thumbnails ---- */

static void get_cell(void *user, size_t index, ens_ui_grid_cell *cell) {
    const lists *state = user;
    cell->is_selected = index == state->cell;
    if (index < THUMBNAILS) {
        cell->label = mesh_name(index);
        cell->has_texture = true;
        cell->texture = state->thumbnails[index];
    } else {
        cell->label = index == THUMBNAILS ? "lamp" : "camera";
        cell->icon = index == THUMBNAILS ? ENS_ICON_LIGHT : ENS_ICON_CAMERA;
    }
}

void build_thumbnails(void *user, ens_ui *ui) {
    static const ens_ui_grid_group groups[] = {
        {"Props", 6}, {"Buildings", THUMBNAILS - 6}, {"Utilities", 2}};
    lists *state = &((gallery *)user)->lists;
    ens_ui_list_result result = ens_ui_grid(
        ui, "Meshes",
        &(ens_ui_grid_desc){groups, ENS_COUNT(groups), get_cell, state, .drag_type = "mesh"});
    if (result.action == ENS_UI_LIST_SELECT) state->cell = result.index;
}
