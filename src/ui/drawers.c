#include "ui/drawers.h"

#include "ui/widget.h"

#include <math.h>

#define TABS_HEIGHT 42.0F /* for a finger */
#define LEAST_LENGTH 96.0F

static void build_drawer_tab(ens_ui *ui, ens_ui_drawers *drawers, const ens_ui_dock *dock,
                             size_t index, ens_ui_rect rect) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    const ens_ui_panel *panel = &dock->panels[index];
    ens_ui_badge badge = dock->badges[index];
    ens_ui_id id = ens_ui_new_id(ui, panel->title);
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, ENS_UI_FOCUSABLE);
    if (touch.clicked) drawers->open = drawers->open == index + 1 ? 0 : index + 1;
    bool is_open = drawers->open == index + 1;
    if (is_open || touch.hovered) {
        ens_ui_fill(ui, ens_ui_inset(rect, 0, 2), theme->radius,
                    is_open ? theme->accent : theme->hover);
    }
    if (touch.shows_focus) ens_ui_focus_ring(ui, ens_ui_inset(rect, 2, 2));
    ens_ui_record(ui, "tab", panel->title, rect, is_open ? "selected" : "");

    ens_ui_style style = {
        .size = 10, .color = badge.color ? badge.color : theme->text_dim, .align = ENS_UI_CENTER};
    if (is_open) style.color = theme->text_on_accent;
    rect = ens_ui_inset(rect, 0, 4);
    bool is_cut = ens_ui_draw_text(ui, ens_ui_cut_bottom(&rect, 14), panel->title, &style);
    ens_ui_draw_icon(ui, rect, badge.icon ? badge.icon : panel->icon, 0, style.color);
    if (is_cut) ens_ui_tooltip_for(ui, id, touch.hovered, panel->title, NULL);
}

static void build_drawer(ens_ui *ui, ens_ui_drawers *drawers, const ens_ui_panel *panel, float room,
                         bool is_beside, void *user) {
    float length = room * (drawers->share > 0 ? drawers->share : 0.5F);
    ens_ui_splitter_options options = {LEAST_LENGTH, fmaxf(room - LEAST_LENGTH, LEAST_LENGTH),
                                       true};
    if (ens_ui_splitter(ui, "Drawer", &length, &options) && room > 0)
        drawers->share = length / room;
    ens_ui_column(ui, &(ens_ui_box){.name = panel->title,
                                    .width = is_beside ? length : ENS_UI_FILL,
                                    .height = is_beside ? ENS_UI_FILL : length,
                                    .gap = ENS_UI_NO_GAP,
                                    .background = ens_ui_theme_of(ui)->panel,
                                    .clips = true});
    panel->build(user, ui);
    ens_ui_end(ui);
}

void ens_ui_drawers_build(ens_ui *ui, ens_ui_drawers *drawers, ens_ui_dock *dock,
                          ens_ui_builder *center, void *user) {
    if (dock->summoned) drawers->open = dock->summoned;
    dock->summoned = 0;

    const ens_ui_box filling = {.height = ENS_UI_FILL, .gap = ENS_UI_NO_GAP, .clips = true};
    ens_ui_rect screen = ens_ui_screen_rect(ui);
    bool is_beside = screen.width > screen.height;
    ens_ui_rect room = (is_beside ? ens_ui_row : ens_ui_column)(ui, &filling);
    ens_ui_column(ui, &filling);
    center(user, ui);
    ens_ui_end(ui);
    if (drawers->open > 0 && drawers->open <= dock->count) {
        build_drawer(ui, drawers, &dock->panels[drawers->open - 1],
                     is_beside ? room.width : room.height, is_beside, user);
    }
    ens_ui_end(ui);

    ens_ui_rect tabs = ens_ui_place(ui, (ens_ui_want){.height = TABS_HEIGHT, .fills_width = true});
    ens_ui_scope_named(ui, "Drawers");
    for (size_t i = 0; i < dock->count; i++) {
        float width = ens_ui_snap(ui, tabs.width / (float)(dock->count - i));
        build_drawer_tab(ui, drawers, dock, i, ens_ui_cut_left(&tabs, width));
    }
    ens_ui_end(ui);
}
