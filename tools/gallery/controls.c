/* The simple widgets, each in all of its states. */
#include "gallery.h"

#include "ui/color.h"
#include "ui/file_dialog.h"
#include "ui/list.h"

#include <string.h>

/* A page that is this many points wide has two columns. */
#define TWO_COLUMNS 600

static void keep_text(ens_buffer *kept, const char *text) {
    if (!text) return;
    ens_buffer_truncate(kept, 0);
    ens_buffer_add_string(kept, text);
}

void start_controls(controls *state) {
    *state = (controls){.snaps = true,
                        .casts_shadows = true,
                        .mass = 12.5,
                        .count = 3,
                        .opacity = 0.65,
                        .color = 0x4C9A6AFF,
                        .split = 90,
                        .dropped = 2,
                        .floating = {120, 250, 280, 110}};
    keep_text(&state->name, "North pier");
    keep_text(&state->notes, "Ærø, Łódź, Ελλάδα, Москва\nბათუმი is in a system font");
    keep_text(&state->kind, "Static");
}

void stop_controls(controls *state) {
    ens_buffer *texts[] = {&state->name, &state->notes, &state->search, &state->kind, &state->mesh};
    for (size_t i = 0; i < ENS_COUNT(texts); i++) ens_buffer_free(texts[i]);
}

/* ---- A labelled row for each kind of field ---- */

static void number_row(ens_ui *ui, const char *label, double *value,
                       ens_ui_number_options options) {
    ens_ui_property(ui, label, NULL);
    ens_ui_number(ui, label, value, &options);
    ens_ui_end(ui);
}

static void text_row(ens_ui *ui, const char *label, ens_buffer *text, ens_ui_text_options options) {
    ens_ui_property(ui, label, NULL);
    keep_text(text, ens_ui_text_field(ui, label, ens_buffer_text(text), &options).text);
    ens_ui_end(ui);
}

static void choice_row(ens_ui *ui, const char *label, ens_buffer *value, ens_ui_choice_desc desc) {
    ens_ui_property(ui, label, NULL);
    keep_text(value, ens_ui_choice(ui, label, ens_buffer_text(value), &desc));
    ens_ui_end(ui);
}

/* ---- Sections ---- */

static void button(gallery *app, ens_ui *ui, const char *label, ens_ui_button_options options) {
    if (ens_ui_button(ui, label, &options)) say(app, "Pressed %s", label);
}

static void build_buttons(gallery *app, ens_ui *ui) {
    controls *state = &app->controls;
    ens_ui_row(ui, NULL);
    button(app, ui, "Primary", (ens_ui_button_options){.is_primary = true});
    button(app, ui, "Plain", (ens_ui_button_options){0});
    ens_ui_tooltip(ui, "Every widget can have a tooltip", "Ctrl+P");
    button(app, ui, "Flat", (ens_ui_button_options){.is_flat = true});
    ens_ui_next_disabled(ui, true);
    button(app, ui, "Disabled", (ens_ui_button_options){0});
    ens_ui_end(ui);

    ens_ui_row(ui, NULL);
    button(app, ui, "Add", (ens_ui_button_options){.icon = ENS_ICON_PLUS});
    if (ens_ui_icon_button(ui, "Undo", ENS_ICON_UNDO, "Ctrl+Z")) say(app, "Pressed Undo");
    ens_ui_next_disabled(ui, true);
    ens_ui_icon_button(ui, "Redo", ENS_ICON_REDO, "Ctrl+Y");
    ens_ui_icon_toggle(ui, "Snap", ENS_ICON_MAGNET, NULL, &state->snaps);
    ens_ui_icon_toggle(ui, "Grid", ENS_ICON_GRID, "G", &state->shows_grid);
    ens_ui_end(ui);

    ens_ui_row(ui, &(ens_ui_box){.gap = 10});
    ens_ui_toggle(ui, "On", &state->casts_shadows, NULL);
    ens_ui_toggle(ui, "Off", &state->is_locked, NULL);
    state->mixed_is_set |= ens_ui_toggle(
        ui, "Mixed", &state->mixed, &(ens_ui_toggle_options){.is_mixed = !state->mixed_is_set});
    ens_ui_next_disabled(ui, true);
    ens_ui_toggle(ui, "Fixed", &(bool){true}, NULL);
    ens_ui_end(ui);
}

static void build_numbers(gallery *app, ens_ui *ui) {
    controls *state = &app->controls;
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    number_row(ui, "Mass", &state->mass,
               (ens_ui_number_options){.has_min = true, .step = 0.1, .unit = "kg"});
    number_row(ui, "Count", &state->count, (ens_ui_number_options){.max = 99, .is_integer = true});
    number_row(ui, "Default", &(double){1}, (ens_ui_number_options){.is_dim = true});
    number_row(ui, "Several", &(double){0}, (ens_ui_number_options){.is_mixed = true});
    number_row(ui, "Wrong", &(double){-4}, (ens_ui_number_options){.outline = theme->error});
    ens_ui_scope_disabled(ui, true);
    number_row(ui, "Locked", &state->mass, (ens_ui_number_options){.unit = "kg"});
    ens_ui_end(ui);
    ens_ui_property(ui, "Opacity", NULL);
    ens_ui_slider(ui, "Opacity", &state->opacity, NULL);
    ens_ui_end(ui);
    ens_ui_property(ui, "Progress", NULL);
    ens_ui_progress(ui, "Loading", state->opacity);
    ens_ui_end(ui);
}

static void build_text(gallery *app, ens_ui *ui) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    (void)app;
    ens_ui_heading(ui, "A heading");
    ens_ui_paragraph(ui, "A paragraph wraps at its spaces. AVATAR and To are kerned.", NULL);
    ens_ui_label(ui,
                 "A label that is too long for its place ends in an ellipsis, and has a tooltip",
                 &(ens_ui_style){.color = theme->text_dim});
    ens_ui_separator(ui);
    ens_ui_row(ui, &(ens_ui_box){.gap = 10});
    ens_ui_label(ui, "Error", &(ens_ui_style){.color = theme->error, .icon = ENS_ICON_ERROR});
    ens_ui_label(ui, "Warning", &(ens_ui_style){.color = theme->warning, .icon = ENS_ICON_WARNING});
    ens_ui_label(ui, "Saved", &(ens_ui_style){.color = theme->success, .icon = ENS_ICON_SUCCESS});
    ens_ui_end(ui);
}

static void list_meshes(void *user, ens_ui_choices *choices) {
    (void)user;
    for (size_t i = 0; i < THUMBNAILS; i++) {
        ens_ui_add_choice(choices,
                          &(ens_ui_option){mesh_name(i), .note = "harbour", .icon = ENS_ICON_CUBE});
    }
}

static void build_fields(gallery *app, ens_ui *ui) {
    static const char *const kinds[] = {"Static", "Kinematic", "Dynamic"};
    controls *state = &app->controls;
    text_row(ui, "Title", &state->name, (ens_ui_text_options){0});
    text_row(ui, "Read only", &state->name, (ens_ui_text_options){.is_read_only = true});
    text_row(ui, "Search", &state->search,
             (ens_ui_text_options){"Anything", ENS_ICON_SEARCH, .has_clear_button = true});
    choice_row(ui, "Body", &state->kind, (ens_ui_choice_desc){.values = {kinds, ENS_COUNT(kinds)}});
    choice_row(ui, "Model", &state->mesh, (ens_ui_choice_desc){list_meshes, .placeholder = "None"});
    ens_ui_property(ui, "Tint", NULL);
    ens_ui_color_field(ui, "Tint", &state->color, NULL);
    ens_ui_end(ui);
    keep_text(&state->notes, ens_ui_text_field(ui, "Notes", ens_buffer_text(&state->notes),
                                               &(ens_ui_text_options){.lines = 3})
                                 .text);
}

static void build_drop_target(gallery *app, ens_ui *ui) {
    controls *state = &app->controls;
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_row(
        ui,
        &(ens_ui_box){.padding = 6, .gap = 8, .background = theme->field, .radius = theme->radius});
    ens_ui_image(ui, "Picture", app->lists.thumbnails[state->dropped], 40, 40);
    ens_ui_label(ui, "Drop a thumbnail here", &(ens_ui_style){.color = theme->text_dim});
    ens_ui_end(ui);
    ens_ui_drop drop = ens_ui_drop_target(ui, "mesh");
    ens_ui_dragged_row cell;
    if (!drop.dropped || drop.size != sizeof cell) return;
    memcpy(&cell, drop.bytes, sizeof cell);
    if (cell.index >= THUMBNAILS) return;
    state->dropped = cell.index;
    say(app, "Dropped %s", mesh_name(cell.index));
}

static void build_split(controls *state, ens_ui *ui) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_box side = {.width = state->split,
                       .height = ENS_UI_FILL,
                       .padding = 6,
                       .background = theme->field,
                       .clips = true};
    ens_ui_row(ui, &(ens_ui_box){.height = 52, .gap = ENS_UI_NO_GAP});
    ens_ui_column(ui, &side);
    ens_ui_label(ui, "Left", NULL);
    ens_ui_end(ui);
    ens_ui_splitter(ui, "Divider", &state->split, &(ens_ui_splitter_options){40, .max = 200});
    side.width = ENS_UI_FILL;
    ens_ui_column(ui, &side);
    ens_ui_label(ui, "Right", NULL);
    ens_ui_end(ui);
    ens_ui_end(ui);
}

static void build_containers(gallery *app, ens_ui *ui) {
    static const char *const tabs[] = {"Drag and drop", "Splitter"};
    controls *state = &app->controls;
    ens_ui_tabs(ui, "Kinds", tabs, ENS_COUNT(tabs), &state->tab);
    if (state->tab == 0) build_drop_target(app, ui);
    if (state->tab == 1) build_split(state, ui);
}

static void build_openers(gallery *app, ens_ui *ui) {
    controls *state = &app->controls;
    ens_ui_row(ui, NULL);
    state->shows_dialog |= ens_ui_button(ui, "Dialog", NULL);
    state->shows_open |= ens_ui_button(ui, "Files", NULL);
    state->shows_floating |= ens_ui_button(ui, "Floating", NULL);
    if (ens_ui_button(ui, "Menu", NULL)) ens_ui_open_popup(ui, "Edit");
    if (ens_ui_context_menu(ui, "Edit")) {
        if (ens_ui_menu_item(ui, "Cut", &(ens_ui_item_options){"Ctrl+X", .icon = ENS_ICON_CUT}))
            say(app, "Chose Cut");
        if (ens_ui_menu_item(ui, "Copy", &(ens_ui_item_options){"Ctrl+C", .icon = ENS_ICON_COPY}))
            say(app, "Chose Copy");
        ens_ui_end(ui);
    }
    ens_ui_end(ui);
}

static const struct {
    const char *title;
    ens_ui_icon icon;
    void (*build)(gallery *app, ens_ui *ui);
} sections[] = {
    {"Buttons", ENS_ICON_SELECT, build_buttons}, {"Numbers", ENS_ICON_RULER, build_numbers},
    {"Windows", ENS_ICON_FLOAT, build_openers},  {"Fields", ENS_ICON_PENCIL, build_fields},
    {"Text", ENS_ICON_DOCUMENT, build_text},     {"Containers", ENS_ICON_LAYERS, build_containers},
};

void build_controls(void *user, ens_ui *ui) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_scroll_options page = {.padding = theme->padding, .background = theme->panel};
    size_t columns = ens_ui_scroll(ui, "Controls", &page).view.width >= TWO_COLUMNS ? 2 : 1;
    size_t each = ENS_COUNT(sections) / columns;
    ens_ui_row(ui, &(ens_ui_box){.gap = theme->padding});
    for (size_t column = 0; column < columns; column++) {
        ens_ui_column(ui, &(ens_ui_box){.height = ENS_UI_FILL});
        for (size_t i = column * each; i < (column + 1) * each; i++) {
            if (!ens_ui_section(ui, sections[i].title,
                                &(ens_ui_section_options){.icon = sections[i].icon}))
                continue;
            sections[i].build(user, ui);
            ens_ui_end(ui);
        }
        ens_ui_end(ui);
    }
    ens_ui_end(ui);
    ens_ui_end(ui);
}

/* ---- Over the panels ---- */

static void build_dialog(gallery *app, ens_ui *ui) {
    bool *open = &app->controls.shows_dialog;
    if (!ens_ui_dialog(ui, "Unsaved changes", open, &(ens_ui_dialog_options){.width = 360})) return;
    ens_ui_paragraph(ui, "A dialog takes all input until it is answered. Keep the changes?", NULL);
    ens_ui_row(ui, NULL);
    ens_ui_space(ui, ENS_UI_FILL);
    bool discards = ens_ui_button(ui, "Discard", NULL);
    bool keeps =
        ens_ui_button(ui, "Keep", &(ens_ui_button_options){.is_primary = true, .is_default = true});
    ens_ui_end(ui);
    ens_ui_end(ui);
    if (!discards && !keeps) return;
    say(app, "Chose %s", keeps ? "Keep" : "Discard");
    *open = false;
}

void build_windows(gallery *app, ens_ui *ui) {
    static const char *const endings[] = {".json"};
    static const ens_ui_file_place places[] = {{"Here", ".", ENS_ICON_HOME},
                                               {"Root", "/", ENS_ICON_FOLDER}};
    controls *state = &app->controls;
    if (ens_ui_floating(ui, "A floating panel", &state->floating, &state->shows_floating)) {
        ens_ui_column(ui, &(ens_ui_box){.padding = ens_ui_theme_of(ui)->padding});
        ens_ui_paragraph(ui, "Its title moves it, and its edges resize it.", NULL);
        ens_ui_slider(ui, "Opacity", &state->opacity, NULL);
        ens_ui_end(ui);
        ens_ui_end(ui);
    }
    build_dialog(app, ui);

    ens_ui_file_desc files = {
        .endings = {endings, 1}, .places = places, .place_count = ENS_COUNT(places)};
    const char *path = ens_ui_file_dialog(ui, "Open a level", &state->shows_open, &files);
    if (path) say(app, "Would open %s", path);
    files.mode = ENS_UI_SAVE_FILE;
    files.name = "level.json";
    path = ens_ui_file_dialog(ui, "Save the level", &state->shows_save, &files);
    if (path) say(app, "Would save %s", path);
}
