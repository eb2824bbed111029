#include "ui/sampler.h"

#include "base/number.h"

static const char *const changes[] = {"", "changing", "finished", "cancelled"};

sampler sampler_start(void) {
    return (sampler){.name = "lighthouse",
                     .notes = "Seen from the harbour at dusk, when the lamp is lit.",
                     .position = {1.5, 0, -12.25},
                     .count = 3,
                     .opacity = 0.6,
                     .snaps = true,
                     .shadows = true,
                     .side = 290,
                     .panel = {30, 250, 200, 150}};
}

static void note(sampler *s, const char *what, const char *how, const char *value) {
    size_t used = strlen(s->log);
    snprintf(s->log + used, sizeof s->log - used, "%s%s%s%s%s;", what, *how ? " " : "", how,
             *value ? " " : "", value);
}

static void button(ens_ui *ui, sampler *s, const char *label, ens_ui_button_options options) {
    if (ens_ui_button(ui, label, &options)) note(s, label, "", "");
}

static void item(ens_ui *ui, sampler *s, const char *label, ens_ui_item_options options) {
    if (ens_ui_menu_item(ui, label, &options)) note(s, label, "", "");
}

static void text(ens_ui *ui, sampler *s, const char *label, char *value, size_t size,
                 ens_ui_text_options options) {
    ens_ui_text_result result = ens_ui_text_field(ui, label, value, &options);
    if (result.change > ENS_UI_CHANGING) note(s, label, changes[result.change], result.text);
    if (result.change == ENS_UI_FINISHED) snprintf(value, size, "%s", result.text);
}

static void changed(sampler *s, const char *label, ens_ui_change change, const double *value) {
    if (change) note(s, label, changes[change], ens_number(*value).text);
}

static void menus(ens_ui *ui, sampler *s) {
    ens_ui_menu_bar(ui);
    if (ens_ui_menu(ui, "File")) {
        item(ui, s, "New", (ens_ui_item_options){.shortcut = "Ctrl+N", .icon = ENS_ICON_NEW});
        item(ui, s, "Revert", (ens_ui_item_options){.is_disabled = true});
        if (ens_ui_menu(ui, "Recent")) {
            item(ui, s, "cove.json", (ens_ui_item_options){0});
            item(ui, s, "keep.json", (ens_ui_item_options){0});
            ens_ui_end(ui);
        }
        ens_ui_separator(ui);
        s->asks |= ens_ui_menu_item(ui, "Quit", &(ens_ui_item_options){.shortcut = "Ctrl+Q"});
        ens_ui_end(ui);
    }
    if (ens_ui_menu(ui, "View")) {
        s->shows_grid ^=
            ens_ui_menu_item(ui, "Grid", &(ens_ui_item_options){.is_checked = s->shows_grid});
        ens_ui_end(ui);
    }
    ens_ui_end(ui);
}

static void toolbar(ens_ui *ui, sampler *s) {
    ens_ui_row(
        ui, &(ens_ui_box){.name = "Tools", .padding = 4, .background = ens_ui_theme_of(ui)->panel});
    button(ui, s, "Save",
           (ens_ui_button_options){.icon = ENS_ICON_SAVE, .icon_only = true, .shortcut = "Ctrl+S"});
    ens_ui_next_disabled(ui, true);
    button(ui, s, "Undo", (ens_ui_button_options){.icon = ENS_ICON_UNDO, .icon_only = true});
    ens_ui_separator(ui);
    ens_ui_icon_toggle(ui, "Snap", ENS_ICON_MAGNET, NULL, &s->snaps);
    button(ui, s, "Crate", (ens_ui_button_options){.icon = ENS_ICON_CUBE});
    ens_ui_drag_source(ui, "mesh", "crate", 5, "A crate");
    ens_ui_space(ui, ENS_UI_FILL);
    ens_ui_next_size(ui, 160, 0);
    text(ui, s, "Search", s->search, sizeof s->search,
         (ens_ui_text_options){
             .placeholder = "Search", .icon = ENS_ICON_SEARCH, .has_clear_button = true});
    button(ui, s, "Play", (ens_ui_button_options){.icon = ENS_ICON_PLAY, .is_primary = true});
    if (ens_ui_context_menu(ui, "Ways")) {
        item(ui, s, "Walk", (ens_ui_item_options){.icon = ENS_ICON_WALK});
        ens_ui_end(ui);
    }
    ens_ui_end(ui);
}

static void viewport(ens_ui *ui, sampler *s) {
    static const char *const kinds[] = {"move", "press", "release", "wheel",   "leave",
                                        "down", "up",    "text",    "compose", "blur"};
    ens_ui_canvas_input input = ens_ui_canvas(ui, "Viewport");
    ens_ui_gradient(ui, input.rect, 0x4A5A70FF, 0x4A5A70FF, 0x30363FFF, 0x30363FFF);
    if (input.event) note(s, kinds[input.event->kind], "", ens_number(input.buttons).text);
    ens_ui_drop drop = ens_ui_drop_target(ui, "mesh");
    if (drop.dropped) note(s, "dropped", "", drop.bytes);
}

static void numbers(ens_ui *ui, sampler *s) {
    static const char *const axes[] = {"X", "Y", "Z"};
    ens_ui_property(ui, "Position", NULL);
    for (int i = 0; i < 3; i++) {
        ens_ui_number_options options = {
            .step = 0.1, .prefix = axes[i], .prefix_color = ens_ui_theme_of(ui)->axis[i]};
        changed(s, axes[i], ens_ui_number(ui, axes[i], &s->position[i], &options), &s->position[i]);
    }
    ens_ui_end(ui);
    ens_ui_property(ui, "Count", NULL);
    ens_ui_number_options whole = {.min = 1, .max = 9, .is_integer = true, .unit = "lamps"};
    changed(s, "Count", ens_ui_number(ui, "Count", &s->count, &whole), &s->count);
    ens_ui_end(ui);
    ens_ui_property(ui, "Opacity", NULL);
    changed(s, "Opacity", ens_ui_slider(ui, "Opacity", &s->opacity, NULL), &s->opacity);
    ens_ui_end(ui);
}

static void inspector(ens_ui *ui, sampler *s) {
    static const char *const tabs[] = {"Piece", "Level", "Links"};
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_column(ui, &(ens_ui_box){.name = "Inspector",
                                    .width = s->side,
                                    .height = ENS_UI_FILL,
                                    .gap = ENS_UI_NO_GAP,
                                    .background = theme->panel});
    ens_ui_tabs(ui, "Pages", tabs, 3, &s->tab);
    ens_ui_scroll(ui, "Form", &(ens_ui_scroll_options){.padding = theme->padding});
    ens_ui_property(ui, "Name", NULL);
    text(ui, s, "Name", s->name, sizeof s->name, (ens_ui_text_options){0});
    ens_ui_end(ui);
    if (ens_ui_section(ui, "Transform", NULL)) {
        ens_ui_scope_disabled(ui, s->is_locked);
        numbers(ui, s);
        ens_ui_end(ui);
        ens_ui_end(ui);
    }
    ens_ui_toggle(ui, "Casts shadows", &s->shadows, NULL);
    ens_ui_property(ui, "Notes", NULL);
    text(ui, s, "Notes", s->notes, sizeof s->notes, (ens_ui_text_options){.lines = 3});
    ens_ui_end(ui);
    ens_ui_paragraph(ui, "No mesh \"lighthous\" is in any library; did you mean \"lighthouse\"?",
                     &(ens_ui_style){.color = theme->warning, .icon = ENS_ICON_WARNING});
    ens_ui_progress(ui, "Thumbnails", 0.4);
    ens_ui_heading(ui, "Harbour");
    ens_ui_label(ui, "A line that is a good deal too long for the panel that it is in", NULL);
    ens_ui_image(ui, "Preview", (ens_texture){1, 1}, 96, 200);
    if (ens_ui_button(ui, "More", NULL)) ens_ui_open_popup(ui, "More");
    if (ens_ui_popup(ui, "More", NULL)) {
        ens_ui_label(ui, "What lies in a popup is never clipped by the panel around it", NULL);
        button(ui, s, "Inside", (ens_ui_button_options){0});
        ens_ui_end(ui);
    }
    ens_ui_end(ui);
    ens_ui_end(ui);
}

static void windows(ens_ui *ui, sampler *s) {
    if (ens_ui_floating(ui, "Log", &s->panel, &s->floats)) {
        ens_ui_column(ui, &(ens_ui_box){.padding = 8});
        button(ui, s, "Empty", (ens_ui_button_options){0});
        ens_ui_end(ui);
        ens_ui_end(ui);
    }
    if (ens_ui_dialog(ui, "Save the changes?", &s->asks, NULL)) {
        ens_ui_paragraph(
            ui, "cove.json has changes that are not saved. They are lost if you quit now.", NULL);
        ens_ui_row(ui, NULL);
        ens_ui_space(ui, ENS_UI_FILL);
        button(ui, s, "Discard", (ens_ui_button_options){0});
        button(ui, s, "Keep", (ens_ui_button_options){.is_primary = true, .is_default = true});
        ens_ui_end(ui);
        ens_ui_end(ui);
    }
}

void sampler_build(ens_ui *ui, void *user) {
    sampler *s = user;
    if (ens_ui_shortcut(ui, 's', ENS_CTRL)) note(s, "Ctrl+S", "", s->name);
    if (ens_ui_shortcut(ui, 'f', 0)) note(s, "F", "", "");
    menus(ui, s);
    toolbar(ui, s);
    ens_ui_row(ui, &(ens_ui_box){.height = ENS_UI_FILL, .gap = ENS_UI_NO_GAP});
    viewport(ui, s);
    ens_ui_splitter(ui, "Side", &s->side,
                    &(ens_ui_splitter_options){.min = 120, .sizes_next = true});
    inspector(ui, s);
    ens_ui_end(ui);
    windows(ui, s);
}

int sampler_open(void **state) {
    sampler *s = malloc(sizeof *s);
    assert_non_null(s);
    *s = sampler_start();
    *state = test_ui_make(&(test_ui_desc){.build = sampler_build, .user = s});
    return 0;
}

int sampler_close(void **state) {
    test_ui *t = *state;
    free(t->desc.user);
    test_ui_free(t);
    return 0;
}
