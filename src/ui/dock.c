#include "ui/dock.h"

#include "base/math.h"
#include "ui/dock_layout.h"
#include "ui/widget.h"

#include <limits.h>
#include <stdio.h>

/* In points. */
enum { LEAST_SIDE = 140, LEAST_GROUP = 64, LEAST_CENTER = 160, DOCK_EDGE = 28, FLOAT_GRIP = 6 };

enum { TAB_PART = 0x100, BAR_PART = 0x200, SIDE_PART = 0x300, GROUP_PART = 0x400 };

typedef struct dock_drag {
    ens_ui_panel_place before;
    ens_ui_point grip; /* from the corner of the floating panel */
} dock_drag;

typedef struct dock_pass {
    ens_ui *ui;
    const ens_ui_theme *theme;
    ens_ui_dock *dock;
    void *user;
    ens_ui_id id;
    ens_ui_rect whole, center, sides[ENS_UI_DOCK_SIDES];
    ens_dock_group groups[ENS_UI_DOCK_SIDES][ENS_UI_MOST_PANELS];
    size_t counts[ENS_UI_DOCK_SIDES];
    bool is_shut[ENS_UI_DOCK_SIDES]; /* all of its groups are collapsed */
    bool changed;
} dock_pass;

static float clamp_length(float length, float least, float most) {
    return fmaxf(0, fminf(fmaxf(length, least), most));
}

/* ---- Layout ---- */

static void lay_out_groups(dock_pass *pass, ens_ui_dock_side side) {
    ens_dock_group *groups = pass->groups[side];
    bool is_row = side == ENS_UI_DOCK_BOTTOM, is_shut = pass->is_shut[side];
    float bar = pass->theme->bar_height, gap = pass->theme->splitter;
    ens_ui_rect rest = pass->sides[side];
    float room = (is_row ? rest.width : rest.height) + gap, shares = 0;
    float fixed[ENS_UI_MOST_PANELS] = {0};
    for (size_t i = 0; i < pass->counts[side]; i++) {
        if (groups[i].place.is_collapsed && !is_row)
            fixed[i] = is_shut ? bar * (float)groups[i].count : bar;
        if (groups[i].place.is_collapsed && is_row && !is_shut) fixed[i] = LEAST_SIDE;
        room -= fixed[i] + gap;
        if (fixed[i] == 0) shares += groups[i].place.share;
    }
    for (size_t i = 0; i < pass->counts[side]; i++) {
        float size = fixed[i];
        if (size == 0) {
            size = ens_ui_snap(pass->ui, fmaxf(0, room) * groups[i].place.share / shares);
            room -= size;
            shares = fmaxf(shares - groups[i].place.share, 1e-4F);
        }
        groups[i].rect = is_row ? ens_ui_cut_left(&rest, size) : ens_ui_cut_top(&rest, size);
        is_row ? ens_ui_cut_left(&rest, gap) : ens_ui_cut_top(&rest, gap);
    }
}

static void lay_out_dock(dock_pass *pass) {
    float sizes[ENS_UI_DOCK_SIDES], bar = pass->theme->bar_height, gap = pass->theme->splitter;
    for (ens_ui_dock_side side = 0; side < ENS_UI_DOCK_SIDES; side++) {
        size_t count = pass->counts[side] = ens_dock_groups(pass->dock, side, pass->groups[side]);
        pass->is_shut[side] = true;
        for (size_t i = 0; i < count; i++)
            pass->is_shut[side] &= pass->groups[side][i].place.is_collapsed;
        float least = side == ENS_UI_DOCK_BOTTOM ? LEAST_GROUP : LEAST_SIDE;
        sizes[side] = pass->is_shut[side] ? bar : fmaxf(pass->dock->sizes[side], least);
        if (count == 0) sizes[side] = 0;
    }
    ens_ui_rect rest = pass->whole;
    float room = fmaxf(rest.width - LEAST_CENTER, rest.width * 0.6F) - 2 * gap, wanted = 0;
    for (size_t side = 0; side < ENS_UI_DOCK_BOTTOM; side++) {
        if (pass->is_shut[side]) room -= sizes[side];
        if (!pass->is_shut[side]) wanted += sizes[side];
    }
    for (ens_ui_dock_side side = 0; side < ENS_UI_DOCK_SIDES; side++) {
        if (pass->counts[side] == 0) continue;
        ens_ui_rect (*cut)(ens_ui_rect *, float) =
            side == ENS_UI_DOCK_LEFT ? ens_ui_cut_left : ens_ui_cut_right;
        float size = sizes[side];
        if (side == ENS_UI_DOCK_BOTTOM) {
            cut = ens_ui_cut_bottom;
            size = fminf(size, fmaxf(rest.height - LEAST_CENTER, rest.height / 2));
        } else if (!pass->is_shut[side] && wanted > room) {
            size *= fmaxf(room, 0) / wanted;
        }
        pass->sides[side] = cut(&rest, ens_ui_snap(pass->ui, size));
        cut(&rest, gap);
        lay_out_groups(pass, side);
    }
    pass->center = rest;
}

static ens_ui_rect floating_rect(const dock_pass *pass, ens_ui_rect rect) {
    ens_ui_rect screen = ens_ui_screen_rect(pass->ui);
    rect.width = clamp_length(rect.width > 0 ? rect.width : 280, LEAST_SIDE, screen.width);
    rect.height = clamp_length(rect.height > 0 ? rect.height : 360, LEAST_GROUP, screen.height);
    rect.x = ens_ui_snap(pass->ui, clamp_length(rect.x, 0, screen.width - rect.width));
    rect.y =
        ens_ui_snap(pass->ui, clamp_length(rect.y, 0, screen.height - pass->theme->bar_height));
    return rect;
}

/* ---- Tearing off and docking ---- */

static void float_panel(dock_pass *pass, size_t panel, ens_ui_rect from) {
    ens_ui_panel_place *place = &pass->dock->places[panel];
    if (place->rect.width <= 0) {
        float step = 24 * (float)(panel % 4 + 1);
        place->rect = (ens_ui_rect){pass->center.x + step, pass->center.y + step,
                                    clamp_length(from.width, 240, 480),
                                    clamp_length(from.height, 200, pass->whole.height * 0.6F)};
    }
    place->is_floating = true;
    place->is_collapsed = false;
    pass->changed = true;
}

static ens_ui_rect edge_of_dock(const dock_pass *pass, ens_ui_dock_side side, float size) {
    ens_ui_rect rest = pass->whole;
    if (side == ENS_UI_DOCK_LEFT) return ens_ui_cut_left(&rest, size);
    return side == ENS_UI_DOCK_RIGHT ? ens_ui_cut_right(&rest, size)
                                     : ens_ui_cut_bottom(&rest, size);
}

/* Where the panel would dock, or an empty rectangle. With `drops`, it does. */
static ens_ui_rect aim_panel(dock_pass *pass, size_t panel, ens_ui_point pointer, bool drops) {
    for (ens_ui_dock_side side = 0; side < ENS_UI_DOCK_SIDES; side++) {
        for (size_t i = 0; i < pass->counts[side]; i++) {
            const ens_dock_group *group = &pass->groups[side][i];
            ens_ui_rect rest = group->rect;
            if (!ens_ui_contains(ens_ui_cut_top(&rest, pass->theme->bar_height), pointer)) continue;
            if (drops) ens_dock_join(pass->dock, panel, group->current);
            return group->rect;
        }
    }
    for (ens_ui_dock_side side = 0; side < ENS_UI_DOCK_SIDES; side++) {
        if (!ens_ui_contains(edge_of_dock(pass, side, DOCK_EDGE), pointer)) continue;
        ens_ui_rect shown = edge_of_dock(pass, side, pass->dock->sizes[side]);
        int before = INT_MAX;
        for (size_t i = 0; i < pass->counts[side] && before == INT_MAX; i++) {
            ens_ui_rect rest = pass->groups[side][i].rect;
            bool is_row = side == ENS_UI_DOCK_BOTTOM;
            ens_ui_rect half = is_row ? ens_ui_cut_left(&rest, rest.width / 2)
                                      : ens_ui_cut_top(&rest, rest.height / 2);
            bool is_before = is_row ? pointer.x < rest.x : pointer.y < rest.y;
            bool is_within =
                is_row ? pointer.x < rest.x + rest.width : pointer.y < rest.y + rest.height;
            shown = is_before ? half : rest;
            if (is_within) before = pass->groups[side][i].place.group + !is_before;
        }
        if (drops) ens_dock_insert(pass->dock, panel, side, before);
        return shown;
    }
    return (ens_ui_rect){0};
}

static void show_aim(dock_pass *pass, ens_ui_rect rect) {
    if (ens_ui_is_empty(rect)) return;
    ens_ui_layer(pass->ui, "Docking", ENS_UI_LEVEL_TOOLTIP, rect);
    ens_ui_fill(pass->ui, rect, pass->theme->radius, ens_ui_faded(pass->theme->accent, 0.25F));
    ens_ui_outline(pass->ui, rect, pass->theme->radius, 2, pass->theme->accent_hover);
    ens_ui_end(pass->ui);
}

static void drag_panel(dock_pass *pass, size_t panel, const ens_dock_group *group, ens_ui_rect bar,
                       const ens_ui_touch *touch) {
    if (!touch->held && !touch->released && !touch->cancelled) return;
    ens_ui_panel_place *place = &pass->dock->places[panel];
    dock_drag *drag = ENS_UI_STATE(pass->ui, pass->id, dock_drag);
    if (touch->pressed) {
        *drag = (dock_drag){*place, {touch->origin.x - bar.x, touch->origin.y - bar.y}};
    }
    if (touch->cancelled && drag->before.share > 0) *place = drag->before;
    if (touch->cancelled || !touch->dragging) return;
    if (!place->is_floating) {
        if (ens_ui_contains(ens_ui_inset(bar, -FLOAT_GRIP, -FLOAT_GRIP), touch->pointer)) return;
        float_panel(pass, panel, group->rect);
        drag->grip = (ens_ui_point){2 * pass->theme->bar_height, pass->theme->bar_height / 2};
        ens_ui_again(pass->ui);
    }
    place->rect.x = touch->pointer.x - drag->grip.x;
    place->rect.y = touch->pointer.y - drag->grip.y;
    place->rect = floating_rect(pass, place->rect);
    ens_ui_set_cursor(pass->ui, ENS_CURSOR_MOVE);
    ens_ui_rect aim = aim_panel(pass, panel, touch->pointer, touch->released);
    if (touch->held) show_aim(pass, aim);
    pass->changed |= touch->released;
}

/* ---- Groups ---- */

static float badge_width(dock_pass *pass, size_t panel, char text[8]) {
    size_t number = pass->dock->badges[panel].count;
    if (number == 0) return 0;
    snprintf(text, 8, number > 999 ? "999+" : "%u", (unsigned)(number % 1000));
    return ens_ui_text_width(pass->ui, text, &(ens_ui_style){.size = pass->theme->small_size}) + 10;
}

static float tab_width(dock_pass *pass, size_t panel) {
    const ens_ui_panel *desc = &pass->dock->panels[panel];
    char text[8];
    float badge = badge_width(pass, panel, text);
    return ceilf(ens_ui_text_width(pass->ui, desc->title, &(ens_ui_style){.icon = desc->icon})) +
           2 * pass->theme->padding + 4 + (badge > 0 ? badge + pass->theme->gap : 0);
}

static void draw_tab(dock_pass *pass, size_t panel, ens_ui_rect rect, bool is_lit, bool is_narrow) {
    ens_ui *ui = pass->ui;
    const ens_ui_theme *theme = pass->theme;
    const ens_ui_panel *desc = &pass->dock->panels[panel];
    ens_ui_badge mark = pass->dock->badges[panel];
    ens_ui_style style = {.color = is_lit ? theme->text : theme->text_dim,
                          .icon = mark.icon ? mark.icon : desc->icon};
    if (mark.color) style.color = mark.color;
    if (is_narrow) {
        ens_ui_draw_icon(ui, rect, style.icon ? style.icon : ENS_ICON_LAYERS, 0, style.color);
        return;
    }
    rect = ens_ui_inset(rect, theme->padding + 1, 0);
    char text[8];
    float width = badge_width(pass, panel, text);
    if (width > 0 && rect.width > 2 * width) {
        ens_ui_rect badge = ens_ui_centered(ens_ui_cut_right(&rect, width), width, 16);
        ens_ui_fill(ui, badge, 8, theme->button);
        ens_ui_draw_text(ui, badge, text,
                         &(ens_ui_style){.size = theme->small_size, .align = ENS_UI_CENTER});
    }
    ens_ui_draw_text(ui, rect, desc->title, &style);
}

static void build_tab(dock_pass *pass, const ens_dock_group *group, size_t panel, ens_ui_rect rect,
                      ens_ui_rect bar) {
    ens_ui *ui = pass->ui;
    const ens_ui_theme *theme = pass->theme;
    ens_ui_id id = ens_ui_part_id(pass->id, TAB_PART + panel);
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, ENS_UI_FOCUSABLE);
    bool is_open = panel == group->current && !group->place.is_collapsed;
    bool is_narrow = rect.width < 2 * theme->bar_height;
    if (is_open && !group->place.is_floating) {
        ens_ui_rect joined = {rect.x, rect.y, rect.width, rect.height + theme->radius};
        ens_ui_fill(ui, joined, theme->radius, theme->panel);
    } else if (touch.hovered && !is_open) {
        ens_ui_fill(ui, ens_ui_inset(rect, 0, 2), theme->radius, theme->hover);
    }
    draw_tab(pass, panel, rect, is_open || touch.hovered, is_narrow);
    if (touch.shows_focus) ens_ui_focus_ring(ui, ens_ui_inset(rect, 2, 2));
    const char *title = pass->dock->panels[panel].title;
    if (is_narrow) ens_ui_tooltip_for(ui, id, touch.hovered, title, NULL);
    ens_ui_record(ui, "tab", title, rect, is_open ? "selected" : "");
    if (touch.clicked && !touch.dragging && !is_open) {
        ens_ui_dock_show(pass->dock, panel);
        pass->changed = true;
    }
    drag_panel(pass, panel, group, bar, &touch);
}

static bool bar_button(dock_pass *pass, ens_ui_rect *bar, const char *label, ens_ui_icon icon) {
    float size = pass->theme->row_height;
    ens_ui_next_rect(pass->ui, ens_ui_centered(ens_ui_cut_left(bar, size), size, size));
    bool is_pressed =
        ens_ui_button(pass->ui, label,
                      &(ens_ui_button_options){
                          .icon = icon, .icon_only = true, .color = pass->theme->text_faint});
    pass->changed |= is_pressed;
    return is_pressed;
}

static void build_bar(dock_pass *pass, const ens_dock_group *group, ens_ui_rect bar) {
    ens_ui *ui = pass->ui;
    ens_ui_rect rest = bar;
    ens_ui_rect buttons =
        ens_ui_cut_right(&rest, fminf(2 * pass->theme->row_height + 3, rest.width));
    ens_ui_id id = ens_ui_part_id(pass->id, BAR_PART + group->current);
    if (group->place.is_floating || group->count == 1) {
        ens_ui_touch touch = ens_ui_interact(ui, id, bar, 0);
        drag_panel(pass, group->current, group, bar, &touch);
    }
    float wanted = 0;
    for (size_t i = 0; i < group->count; i++) wanted += tab_width(pass, group->panels[i]);
    float squeeze = fminf(1, rest.width / wanted);
    for (size_t i = 0; i < group->count; i++) {
        float width = ens_ui_snap(ui, tab_width(pass, group->panels[i]) * squeeze);
        build_tab(pass, group, group->panels[i], ens_ui_cut_left(&rest, width), bar);
    }

    ens_ui_scope_named(ui, pass->dock->panels[group->current].title);
    if (!group->place.is_floating) {
        if (bar_button(pass, &buttons, "Float", ENS_ICON_FLOAT)) {
            float_panel(pass, group->current, group->rect);
        }
    } else if (bar_button(pass, &buttons, "Dock", ENS_ICON_DOCK)) {
        pass->dock->places[group->current].is_floating = false;
        ens_ui_dock_show(pass->dock, group->current);
    }
    bool is_collapsed = group->place.is_collapsed;
    if (bar_button(pass, &buttons, is_collapsed ? "Restore" : "Collapse",
                   is_collapsed ? ENS_ICON_PLUS : ENS_ICON_MINUS)) {
        ens_dock_collapse(pass->dock, group->current, !is_collapsed);
    }
    ens_ui_end(ui);
}

static void build_group(dock_pass *pass, const ens_dock_group *group) {
    ens_ui *ui = pass->ui;
    const ens_ui_theme *theme = pass->theme;
    ens_ui_rect body = group->rect, bar = ens_ui_cut_top(&body, theme->bar_height);
    ens_ui_color bar_color = ens_ui_mix(theme->window, theme->panel, 0.4F);
    ens_ui_clip(ui, group->rect);
    ens_ui_fill(ui, group->rect, theme->radius,
                group->place.is_floating ? theme->header : bar_color);
    build_bar(pass, group, bar);
    if (!group->place.is_collapsed && !ens_ui_is_empty(body)) {
        const ens_ui_panel *panel = &pass->dock->panels[group->current];
        ens_ui_fill(ui, (ens_ui_rect){body.x, body.y, body.width, body.height / 2}, 0,
                    theme->panel);
        ens_ui_next_rect(ui, body);
        ens_ui_column(ui, &(ens_ui_box){.name = panel->title,
                                        .background = theme->panel,
                                        .radius = theme->radius,
                                        .clips = true});
        if (panel->build) panel->build(pass->user, ui);
        ens_ui_end(ui);
    }
    ens_ui_end(ui);
}

/* What is left of a side whose groups are all collapsed: an icon for each panel. */
static void build_strip(dock_pass *pass, const ens_dock_group *group) {
    ens_ui_rect rest = group->rect;
    for (size_t i = 0; i < group->count; i++) {
        ens_ui_rect rect = ens_ui_cut_top(&rest, pass->theme->bar_height);
        build_tab(pass, group, group->panels[i], rect, rect);
    }
}

/* ---- Resizing ---- */

/* Moves `*length` with the pointer or the arrows, along x or y, in the direction of `sign`. */
static bool build_grip(dock_pass *pass, const char *label, ens_ui_id id, ens_ui_rect rect,
                       bool along_x, float sign, float *length) {
    ens_ui *ui = pass->ui;
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, ENS_UI_FOCUSABLE);
    float *start = ENS_UI_STATE(ui, id, float), old = *length;
    if (touch.pressed) *start = *length;
    if (touch.moved || (touch.released && touch.dragging)) {
        float moved = along_x ? touch.pointer.x - touch.origin.x : touch.pointer.y - touch.origin.y;
        *length = *start + sign * moved;
    }
    if (touch.cancelled) *length = *start;
    bool *has_arrows = ENS_UI_STATE(ui, id, bool);
    *has_arrows = touch.focused && *has_arrows != touch.activated;
    int way = *has_arrows ? ens_ui_take_key(ui, id, along_x ? ENS_KEY_RIGHT : ENS_KEY_DOWN, 0) -
                                ens_ui_take_key(ui, id, along_x ? ENS_KEY_LEFT : ENS_KEY_UP, 0)
                          : 0;
    *length += sign * (float)way * 16;
    if (touch.hovered || touch.held) {
        ens_ui_set_cursor(ui, along_x ? ENS_CURSOR_RESIZE_X : ENS_CURSOR_RESIZE_Y);
    }
    if (touch.hovered || touch.held || touch.shows_focus) {
        ens_ui_fill(ui, ens_ui_centered(rect, along_x ? 2 : rect.width, along_x ? rect.height : 2),
                    1, touch.held || *has_arrows ? pass->theme->focus : pass->theme->accent);
    }
    ens_ui_record_number(ui, "splitter", label, rect, old);
    pass->changed |= *length != old;
    return *length != old;
}

static void build_group_grip(dock_pass *pass, const ens_dock_group *first,
                             const ens_dock_group *second, bool is_row) {
    ens_ui_rect rect = first->rect;
    float gap = pass->theme->splitter, length = is_row ? rect.width : rect.height;
    float both = length + (is_row ? second->rect.width : second->rect.height);
    if (first->place.is_collapsed || second->place.is_collapsed || both < 2 * LEAST_GROUP) return;
    rect = is_row ? (ens_ui_rect){rect.x + rect.width, rect.y, gap, rect.height}
                  : (ens_ui_rect){rect.x, rect.y + rect.height, rect.width, gap};
    ens_ui_scope_named(pass->ui, pass->dock->panels[first->current].title);
    if (build_grip(pass, "Divider", ens_ui_part_id(pass->id, GROUP_PART + first->current), rect,
                   is_row, 1, &length)) {
        float part = clamp_length(length, LEAST_GROUP, both - LEAST_GROUP) / both;
        float shares = first->place.share + second->place.share;
        ens_dock_set_share(pass->dock, first->current, shares * part);
        ens_dock_set_share(pass->dock, second->current, shares * (1 - part));
    }
    ens_ui_end(pass->ui);
}

static void build_side(dock_pass *pass, ens_ui_dock_side side) {
    static const char *const labels[] = {"Left side", "Right side", "Bottom side"};
    const ens_dock_group *groups = pass->groups[side];
    bool is_row = side == ENS_UI_DOCK_BOTTOM;
    for (size_t i = 0; i < pass->counts[side]; i++) {
        if (pass->is_shut[side] && !is_row) {
            build_strip(pass, &groups[i]);
            continue;
        }
        if (i > 0) build_group_grip(pass, &groups[i - 1], &groups[i], is_row);
        build_group(pass, &groups[i]);
    }
    if (pass->is_shut[side]) return;
    ens_ui_rect area = pass->sides[side];
    float gap = pass->theme->splitter, length = is_row ? area.height : area.width;
    ens_ui_rect rect = {side == ENS_UI_DOCK_LEFT ? area.x + area.width : area.x - gap, area.y, gap,
                        area.height};
    if (is_row) rect = (ens_ui_rect){area.x, area.y - gap, area.width, gap};
    float most =
        length + fmaxf(0, (is_row ? pass->center.height : pass->center.width) - LEAST_CENTER);
    if (build_grip(pass, labels[side], ens_ui_part_id(pass->id, SIDE_PART + side), rect, !is_row,
                   side == ENS_UI_DOCK_LEFT ? 1 : -1, &length)) {
        pass->dock->sizes[side] = clamp_length(length, is_row ? LEAST_GROUP : LEAST_SIDE, most);
    }
}

static void resize_floating(dock_pass *pass, size_t panel, ens_ui_rect rect) {
    ens_ui *ui = pass->ui;
    ens_ui_rect rest = rect, *kept = &pass->dock->places[panel].rect;
    ens_ui_cut_top(&rest, pass->theme->bar_height);
    ens_ui_rect bottom = ens_ui_cut_bottom(&rest, 4), right = ens_ui_cut_right(&rest, 3);
    ens_ui_rect left = ens_ui_cut_left(&rest, 3), sized = rect;
    float width = rect.width;
    bool has_changed = build_grip(pass, "Right edge", ens_ui_id_of(ui, "Right edge"), right, true,
                                  1, &sized.width);
    has_changed |= build_grip(pass, "Bottom edge", ens_ui_id_of(ui, "Bottom edge"), bottom, false,
                              1, &sized.height);
    if (build_grip(pass, "Left edge", ens_ui_id_of(ui, "Left edge"), left, true, -1, &width)) {
        sized.width = clamp_length(width, LEAST_SIDE, rect.x + rect.width);
        sized.x += rect.width - sized.width;
        has_changed = true;
    }
    if (!has_changed) return;
    sized.width = clamp_length(sized.width, LEAST_SIDE, ens_ui_screen_rect(ui).width - sized.x);
    sized.height = fmaxf(sized.height, LEAST_GROUP);
    *kept = sized;
}

static void build_floating(dock_pass *pass, size_t panel, ens_ui_panel_place place) {
    ens_ui *ui = pass->ui;
    ens_dock_group group = {.panels = {panel}, .count = 1, .current = panel, .place = place};
    group.rect = floating_rect(pass, place.rect);
    float room = ens_ui_screen_rect(ui).height - group.rect.y;
    group.rect.height =
        place.is_collapsed ? pass->theme->bar_height : fminf(group.rect.height, room);
    ens_ui_layer(ui, pass->dock->panels[panel].title, ENS_UI_LEVEL_FLOATING, group.rect);
    ens_ui_shadow(ui, group.rect);
    build_group(pass, &group);
    ens_ui_outline(ui, group.rect, pass->theme->radius, 1, pass->theme->border);
    if (!place.is_collapsed) resize_floating(pass, panel, group.rect);
    ens_ui_end(ui);
}

bool ens_ui_dock_build(ens_ui *ui, ens_ui_dock *dock, ens_ui_builder *center, void *user) {
    dock_pass pass = {.ui = ui, .theme = ens_ui_theme_of(ui), .dock = dock, .user = user};
    pass.id = ens_ui_new_id(ui, "dock");
    pass.whole = ens_ui_place(ui, (ens_ui_want){.fills_width = true, .fills_height = true});
    dock->summoned = 0;
    ens_ui_dock before = *dock; /* so that a panel that moves is built once */
    lay_out_dock(&pass);

    /* The centre is left bare, for what the app draws behind the widgets. */
    ens_ui_rect rest = pass.whole;
    ens_ui_fill(ui, ens_ui_cut_left(&rest, pass.center.x - rest.x), 0, pass.theme->window);
    ens_ui_fill(ui, ens_ui_cut_right(&rest, rest.width - pass.center.width), 0, pass.theme->window);
    ens_ui_fill(ui, ens_ui_cut_bottom(&rest, rest.height - pass.center.height), 0,
                pass.theme->window);

    build_side(&pass, ENS_UI_DOCK_LEFT);
    ens_ui_next_rect(ui, pass.center);
    ens_ui_column(ui, &(ens_ui_box){.gap = ENS_UI_NO_GAP, .clips = true});
    if (center) center(user, ui);
    ens_ui_end(ui);
    build_side(&pass, ENS_UI_DOCK_BOTTOM);
    build_side(&pass, ENS_UI_DOCK_RIGHT);
    for (size_t i = 0; i < before.count; i++) {
        if (before.places[i].is_floating && !before.places[i].is_hidden) {
            build_floating(&pass, i, before.places[i]);
        }
    }
    return pass.changed;
}
