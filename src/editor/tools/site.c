/* The site mode: dragging the whole level over its backdrop. Nothing of it is saved. */
#include "editor/tools/state.h"

#include "format/level.h"

typedef struct site_drag {
    ens_insertion start;
    ens_vec3 grip;
} site_drag;

static bool has_placement(ens_tools *tools) {
    const ens_content *content = ens_workspace_level(tools->workspace)->content;
    return ens_json_get(&content->top->doc->root, "placement") != NULL;
}

static void enter(ens_tools *tools) {
    if (has_placement(tools)) return;
    ens_log(tools->workspace, ENS_LOG_WARNING,
            "This level states no placement, so it keeps its height wherever it goes. Give the "
            "document one, such as ground or surface, to make it land.");
}

static void move(ens_tools *tools) {
    const site_drag *drag = tools->drag;
    ens_vec3 point;
    if (!ens_meet_plane(tools->ray, drag->grip, ENS_UP, &point)) return;
    double step = ens_step_at(tools, drag->grip);
    ens_insertion site = drag->start;
    site.at.x = ens_round_to(site.at.x + point.x - drag->grip.x, step);
    site.at.z = ens_round_to(site.at.z + point.z - drag->grip.z, step);
    if (!ens_vec3_equal(site.at, ens_workspace_site(tools->workspace).at)) {
        ens_set_site(tools->workspace, site);
    }
    ens_placement placement = ens_scene_placement(ens_workspace_scene(tools->workspace));
    ens_say_amount(tools, "Site at %s, %s, %s%s%s. ", ens_short_number(site.at.x).text,
                   ens_short_number(ens_round_to(placement.y, 0.01)).text,
                   ens_short_number(site.at.z).text, placement.degraded ? ": " : "",
                   placement.note);
}

static void end(ens_tools *tools, bool keeps) {
    const site_drag *drag = tools->drag;
    if (!keeps && ens_workspace_scene(tools->workspace))
        ens_set_site(tools->workspace, drag->start);
}

static const ens_gesture *begin(ens_tools *tools) {
    static const ens_gesture gesture = {move, end, NULL, "Nothing is saved. Esc cancels."};
    site_drag *drag = ENS_NEW_DRAG(tools, site_drag);
    ens_spot spot;
    if (!drag || !ens_find_surface(tools, tools->press.ray, 0, &spot)) return NULL;
    *drag = (site_drag){ens_workspace_site(tools->workspace), spot.point};
    return &gesture;
}

static void sketch(ens_tools *tools, ens_pen *pen) {
    ens_vec3 at = ens_workspace_site(tools->workspace).at;
    at.y = ens_scene_placement(ens_workspace_scene(tools->workspace)).y;
    ens_pen_take(pen, ENS_LAYER_MANIPULATOR, ENS_INK_GUIDE, 2.25);
    for (int degrees = 0; degrees < 360; degrees += 90) {
        ens_sin_cos angle = ens_sin_cos_degrees(degrees);
        ens_vec3 way = {angle.cos, 0, angle.sin};
        ens_pen_line(pen, ens_pen_step(pen, at, way, 14), ens_pen_step(pen, at, way, 52));
        ens_pen_arrowhead(pen, ens_pen_step(pen, at, way, 64), way, 13);
    }
    ens_pen_dot(pen, at, 4, 12, pen->ink);
    ens_pen_label(pen, at, "site", false);
}

static const char *hint(ens_tools *tools) {
    return has_placement(tools)
               ? "Drag to try the level somewhere else; R turns it. Nothing is saved. Esc ends."
               : "Drag to try the level somewhere else; R turns it. With no placement, it will "
                 "not land. Esc ends.";
}

const ens_mode ens_site_tool = {.enter = enter, .begin = begin, .sketch = sketch, .hint = hint};
