#include "ui/dock_layout.h"

#include "base/math.h"
#include "base/text.h"

static const char *const dock_side_names[ENS_UI_DOCK_SIDES] = {"left", "right", "bottom"};

static bool share_a_group(const ens_ui_panel_place *a, const ens_ui_panel_place *b) {
    return a->side == b->side && a->group == b->group;
}

ens_ui_dock ens_ui_dock_make(const ens_ui_panel *panels, size_t count) {
    ens_ui_dock dock = {.panels = panels,
                        .count = count < ENS_UI_MOST_PANELS ? count : ENS_UI_MOST_PANELS};
    ens_ui_dock_reset(&dock);
    return dock;
}

void ens_ui_dock_reset(ens_ui_dock *dock) {
    dock->sizes[ENS_UI_DOCK_LEFT] = dock->sizes[ENS_UI_DOCK_RIGHT] = 280;
    dock->sizes[ENS_UI_DOCK_BOTTOM] = 160;
    for (size_t i = 0; i < dock->count; i++) {
        const ens_ui_panel *panel = &dock->panels[i];
        if (panel->is_tab && i > 0) {
            dock->places[i] = dock->places[i - 1];
            dock->places[i].is_current = false;
            continue;
        }
        dock->places[i] = (ens_ui_panel_place){.side = panel->side,
                                               .group = (int)i,
                                               .share = panel->share > 0 ? panel->share : 1,
                                               .is_current = true,
                                               .is_collapsed = panel->starts_collapsed};
        if (panel->size > 0) dock->sizes[panel->side] = panel->size;
    }
}

size_t ens_dock_groups(const ens_ui_dock *dock, ens_ui_dock_side side,
                       ens_dock_group groups[ENS_UI_MOST_PANELS]) {
    size_t count = 0;
    for (size_t i = 0; i < dock->count; i++) {
        const ens_ui_panel_place *place = &dock->places[i];
        if (place->side != side || place->is_floating || place->is_hidden) continue;
        size_t at = 0;
        while (at < count && groups[at].place.group < place->group) at++;
        if (at == count || groups[at].place.group != place->group) {
            for (size_t later = count++; later > at; later--) groups[later] = groups[later - 1];
            groups[at] = (ens_dock_group){0};
        }
        ens_dock_group *group = &groups[at];
        if (group->count == 0 || (place->is_current && !group->place.is_current)) {
            group->current = i;
            group->place = *place;
        }
        group->panels[group->count++] = i;
    }
    return count;
}

void ens_dock_collapse(ens_ui_dock *dock, size_t panel, bool is_collapsed) {
    const ens_ui_panel_place *own = &dock->places[panel];
    for (size_t i = 0; i < dock->count; i++) {
        ens_ui_panel_place *place = &dock->places[i];
        if (i == panel || (share_a_group(place, own) && !own->is_floating && !place->is_floating)) {
            place->is_collapsed = is_collapsed;
        }
    }
}

void ens_dock_set_share(ens_ui_dock *dock, size_t panel, float share) {
    for (size_t i = 0; i < dock->count; i++) {
        if (share_a_group(&dock->places[i], &dock->places[panel])) dock->places[i].share = share;
    }
}

void ens_ui_dock_show(ens_ui_dock *dock, size_t panel) {
    if (panel >= dock->count) return;
    ens_ui_panel_place *own = &dock->places[panel];
    own->is_hidden = false;
    dock->summoned = panel + 1;
    ens_dock_collapse(dock, panel, false);
    for (size_t i = 0; i < dock->count && !own->is_floating; i++) {
        if (share_a_group(&dock->places[i], own)) dock->places[i].is_current = i == panel;
    }
}

void ens_ui_dock_hide(ens_ui_dock *dock, size_t panel) {
    if (panel < dock->count) dock->places[panel].is_hidden = true;
}

void ens_dock_join(ens_ui_dock *dock, size_t panel, size_t other) {
    ens_ui_rect rect = dock->places[panel].rect;
    dock->places[panel] = dock->places[other];
    dock->places[panel].rect = rect;
    ens_ui_dock_show(dock, panel);
}

void ens_dock_insert(ens_ui_dock *dock, size_t panel, ens_ui_dock_side side, int before) {
    /* Each group is numbered by how many panels lie before it, so the numbers stay small. */
    int numbers[ENS_UI_MOST_PANELS] = {0};
    for (size_t i = 0; i < dock->count; i++) {
        int group = i == panel ? before : dock->places[i].group;
        for (size_t other = 0; other < dock->count; other++) {
            if (other == panel) numbers[i] += i != panel && before <= group;
            if (other != panel) numbers[i] += dock->places[other].group < group;
        }
    }
    for (size_t i = 0; i < dock->count; i++) dock->places[i].group = numbers[i];
    ens_ui_panel_place *place = &dock->places[panel];
    *place = (ens_ui_panel_place){
        .side = side, .group = place->group, .share = 1, .is_current = true, .rect = place->rect};
}

/* ---- JSON ---- */

void ens_ui_dock_write(const ens_ui_dock *dock, ens_json_writer *writer, const char *key) {
    ens_write_object(writer, key);
    for (size_t side = 0; side < ENS_UI_DOCK_SIDES; side++) {
        ens_write_float(writer, dock_side_names[side], dock->sizes[side]);
    }
    ens_write_object(writer, "panels");
    for (size_t i = 0; i < dock->count; i++) {
        const ens_ui_panel_place *place = &dock->places[i];
        ens_write_object(writer, dock->panels[i].title);
        ens_write_string(writer, "side", dock_side_names[place->side]);
        ens_write_number(writer, "group", place->group);
        ens_write_float(writer, "share", place->share);
        ens_write_bool(writer, "current", place->is_current);
        ens_write_bool(writer, "collapsed", place->is_collapsed);
        ens_write_bool(writer, "floating", place->is_floating);
        ens_write_bool(writer, "hidden", place->is_hidden);
        double rect[4] = {place->rect.x, place->rect.y, place->rect.width, place->rect.height};
        ens_write_numbers(writer, "rect", rect, 4);
        ens_write_object_end(writer);
    }
    ens_write_object_end(writer);
    ens_write_object_end(writer);
}

static float number_within(const ens_json *value, double least, double most, float fallback) {
    double number = ens_as_number(value, NAN);
    return number >= least && number <= most ? (float)number : fallback;
}

static void read_place(ens_ui_panel_place *place, const ens_json *saved) {
    for (size_t side = 0; side < ENS_UI_DOCK_SIDES; side++) {
        if (ens_same(ens_get_string(saved, "side", NULL), dock_side_names[side])) {
            place->side = (ens_ui_dock_side)side;
        }
    }
    place->group = (int)number_within(ens_json_get(saved, "group"), 0, 1000, (float)place->group);
    place->share = number_within(ens_json_get(saved, "share"), 0.001, 1000, place->share);
    place->is_current = ens_get_bool(saved, "current", place->is_current);
    place->is_collapsed = ens_get_bool(saved, "collapsed", place->is_collapsed);
    place->is_floating = ens_get_bool(saved, "floating", false);
    place->is_hidden = ens_get_bool(saved, "hidden", false);
    float rect[4];
    for (size_t i = 0; i < 4; i++) {
        rect[i] = number_within(ens_json_at(ens_json_get(saved, "rect"), i), -1e5, 1e5, 0);
    }
    place->rect = (ens_ui_rect){rect[0], rect[1], rect[2], rect[3]};
}

void ens_ui_dock_read(ens_ui_dock *dock, const ens_json *layout) {
    ens_ui_dock_reset(dock);
    for (size_t side = 0; side < ENS_UI_DOCK_SIDES; side++) {
        dock->sizes[side] =
            number_within(ens_json_get(layout, dock_side_names[side]), 1, 1e5, dock->sizes[side]);
    }
    for (size_t i = 0; i < dock->count; i++) {
        const ens_json *saved = ens_json_get(ens_json_get(layout, "panels"), dock->panels[i].title);
        read_place(&dock->places[i], saved);
        /* A tab that is newer than the layout joins its neighbour, wherever that has gone. */
        if (saved || i == 0 || !dock->panels[i].is_tab) continue;
        ens_ui_panel_place beside = dock->places[i - 1];
        dock->places[i] = (ens_ui_panel_place){beside.side, beside.group, beside.share,
                                               .is_collapsed = beside.is_collapsed};
    }
}
