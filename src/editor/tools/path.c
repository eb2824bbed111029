/* The path mode: each click adds a point to the end of the selected path. */
#include "editor/tools/state.h"

#define CLOSING_POINTS 9.0

static size_t count_points(ens_tools *tools) {
    const ens_json *json = ens_item_json(tools->workspace, ens_latest_selected(tools));
    const ens_json *points = ens_json_get(json, "points");
    return ens_json_is(points, ENS_JSON_ARRAY) ? ens_json_count(points) : 0;
}

static bool would_close(ens_tools *tools) {
    if (count_points(tools) < 3 || !tools->pointer.is_present) return false;
    ens_vec3 first = ens_path_point(tools, ens_latest_selected(tools), 0);
    return ens_line_distance(tools->ray, first) <
           CLOSING_POINTS * ens_view_point_size(&tools->view, first);
}

static void hover(ens_tools *tools) {
    ens_placing *placing = &tools->placing;
    placing->has_place = tools->pointer.is_present && ens_find_landing(tools, false, &placing->at);
}

/* A path is inserted with two points, since fewer are an error. The first click moves the second.
 */
static size_t next_index(ens_tools *tools) {
    size_t count = count_points(tools);
    return tools->path_is_new && count == 2 ? 1 : count;
}

static void add_point(ens_tools *tools, ens_item path, ens_vec3 at) {
    ens_workspace *workspace = tools->workspace;
    size_t index = next_index(tools);
    const char *field = ens_arena_format(&tools->scratch, "/points/%zu", index);
    const char *text =
        ens_arena_format(&tools->scratch, "[%s, %s, %s]", ens_short_number(at.x).text,
                         ens_short_number(at.y).text, ens_short_number(at.z).text);
    if (!field || !text) return;
    bool is_added = index == count_points(tools);
    ens_change *change = ens_change_begin(workspace, "Add vertex");
    if (is_added) {
        ens_change_insert(change, path, field, text);
    } else {
        ens_change_set(change, path, field, text);
    }
    if (!ens_change_draft(change)) return;
    tools->path_is_new = false;
    at = ens_vec3_sub(at, ens_lift_of(tools, path, index));
    change = ens_change_begin(workspace, "Add vertex");
    ens_change_set_vec3(change, path, field, at);
    if (!ens_change_commit(change)) ens_discard_draft(workspace);
}

static void click(ens_tools *tools, bool is_double) {
    ens_item path = ens_latest_selected(tools);
    if (is_double) {
        ens_enter_mode(tools, ENS_TOOL_SELECT);
    } else if (would_close(tools)) {
        ens_change *change = ens_change_begin(tools->workspace, "Close path");
        ens_change_set(change, path, "/closed", "true");
        ens_change_commit(change);
        ens_enter_mode(tools, ENS_TOOL_SELECT);
    } else if (tools->placing.has_place) {
        add_point(tools, path, tools->placing.at);
    }
}

static void sketch(ens_tools *tools, ens_pen *pen) {
    ens_item path = ens_latest_selected(tools);
    if (!tools->placing.has_place) return;
    ens_mat4 context = ens_context_matrix(tools->workspace);
    ens_vec3 at = would_close(tools) ? ens_path_point(tools, path, 0)
                                     : ens_mat4_point(&context, tools->placing.at);
    ens_pen_take(pen, ENS_LAYER_CORNERS, ENS_INK_GUIDE, 2);
    ens_pen_line(pen, ens_path_point(tools, path, next_index(tools) - 1), at);
    ens_pen_dot(pen, at, 4, 12, ENS_INK_WHITE);
}

static const char *hint(ens_tools *tools) {
    return would_close(tools) ? "Click to close the path."
                              : "Click to add a vertex, or on the first to close the path. "
                                "A double click or Esc ends.";
}

static const char *misfit(ens_tools *tools) {
    ens_item path = ens_latest_selected(tools);
    if (path.kind != ENS_ITEM_PATH || count_points(tools) == 0) {
        return "Select a path, or place one from the palette.";
    }
    return ens_shown_flags(tools, path) ? "That path is locked or hidden." : NULL;
}

static void leave(ens_tools *tools) {
    tools->path_is_new = false;
    tools->placing.has_place = false;
}

const ens_mode ens_path_tool = {.misfit = misfit,
                                .hover = hover,
                                .click = click,
                                .sketch = sketch,
                                .hint = hint,
                                .leave = leave};
