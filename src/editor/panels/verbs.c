#include "editor/panels/verbs.h"

#include "base/math.h"
#include "editor/panels/panels.h"

void ens_verb_copy(ens_editor *editor, int also_deletes) {
    const ens_services *services = editor->services;
    if (!services->set_clipboard) {
        ens_log(editor->workspace, ENS_LOG_WARNING, "There is no clipboard here.");
        return;
    }
    ens_buffer text = {.alloc = editor->alloc};
    if (ens_copy(editor->workspace, &text)) {
        services->set_clipboard(services->user, ens_buffer_text(&text));
        if (also_deletes) ens_delete(editor->workspace);
    }
    ens_buffer_free(&text);
}

void ens_verb_paste(ens_editor *editor, int variant) {
    (void)variant;
    const ens_services *services = editor->services;
    const char *text = services->get_clipboard ? services->get_clipboard(services->user) : NULL;
    if (text && text[0]) {
        ens_paste(editor->workspace, text);
    } else {
        ens_log(editor->workspace, ENS_LOG_WARNING, "There is nothing to paste.");
    }
}

void ens_verb_select_all(ens_editor *editor, int variant) {
    (void)variant;
    /* The inspector shows the kind that comes last. */
    static const ens_item_kind kinds[] = {ENS_ITEM_PATH, ENS_ITEM_ZONE, ENS_ITEM_POINT,
                                          ENS_ITEM_PIECE};
    ens_workspace *workspace = editor->workspace;
    ENS_ARRAY(ens_item) all = {0};
    bool has_memory = true;
    for (size_t k = 0; k < ENS_COUNT(kinds); k++) {
        for (size_t i = 0; has_memory && i < ens_item_count(workspace, kinds[k]); i++) {
            ens_item item = ens_item_at(workspace, kinds[k], i);
            if (ens_item_flags(workspace, item)) continue;
            has_memory = ens_array_push(&editor->alloc, &all, item);
        }
    }
    if (has_memory) ens_select(workspace, (ens_item_list){all.items, all.count}, ENS_SELECT_ONLY);
    ens_array_free(&editor->alloc, &all);
}

/* One step back from whatever is going on: a drag or a tool, then the selection. */
void ens_verb_cancel(ens_editor *editor, int variant) {
    (void)variant;
    if (!ens_tools_cancel(editor->tools)) {
        ens_select(editor->workspace, (ens_item_list){0}, ENS_SELECT_ONLY);
    }
}

void ens_verb_rename(ens_editor *editor, int variant) {
    (void)variant;
    ens_ui_dock_show(&editor->dock, ENS_PANEL_INSPECTOR);
    editor->inspector.wants_id_focus = true;
}

void ens_verb_search(ens_editor *editor, int variant) {
    (void)variant;
    ens_ui_dock_show(&editor->dock, ENS_PANEL_PALETTE);
    editor->palette.wants_search_focus = true;
}

/* The ensemble's level axis that lies most nearly along a direction of the world. */
static ens_vec3 nearest_axis(ens_workspace *workspace, ens_vec3 direction) {
    ens_mat4 context = ens_context_matrix(workspace), inverse;
    if (ens_mat4_invert_affine(&context, &inverse)) {
        direction = ens_mat4_direction(&inverse, direction);
    }
    /* The margin settles the tie of the iso view one way for every key. */
    bool is_along_x = fabs(direction.x) > fabs(direction.z) - 1e-9;
    return is_along_x ? (ens_vec3){copysign(1, direction.x), 0, 0}
                      : (ens_vec3){0, 0, copysign(1, direction.z)};
}

void ens_verb_nudge(ens_editor *editor, int way) {
    static const ens_vec3 up = {0, 1, 0};
    ens_sin_cos heading = ens_sin_cos_degrees(editor->view.heading);
    ens_vec3 right = nearest_axis(editor->workspace, (ens_vec3){heading.sin, 0, -heading.cos});
    ens_vec3 axes[] = {right, ens_vec3_cross(up, right), up};
    bool is_back = way == ENS_WAY_LEFT || way == ENS_WAY_NEARER || way == ENS_WAY_DOWN;
    double step = ens_tools_options(editor->tools)->grid_step;
    ens_nudge(editor->workspace, ens_vec3_scale(axes[way / 2], is_back ? -step : step));
}

void ens_verb_make_tile_set(ens_editor *editor, int variant) {
    (void)variant;
    ens_buffer name = {.alloc = editor->alloc};
    if (ens_make_tile_set(editor->workspace, &name) && !name.failed) {
        ens_thing set = {ENS_THING_TILE_SET, "utilities", "tile sets", name.bytes, NULL};
        ens_log(editor->workspace, ENS_LOG_NOTE,
                "The palette now has the tile set \"%s\". Click to start painting with it.",
                set.name);
        ens_tools_place(editor->tools, &set);
    }
    ens_buffer_free(&name);
}

void ens_verb_parent(ens_editor *editor, int attaches) {
    ens_workspace *workspace = editor->workspace;
    ens_item_list selection = ens_selection(workspace);
    if (!attaches) {
        ens_reparent(workspace, selection, (ens_item){0});
        return;
    }
    if (selection.count < 2) {
        ens_log(workspace, ENS_LOG_WARNING,
                "Select the children, and then Shift-click the parent.");
        return;
    }
    ens_item parent = selection.items[--selection.count];
    if (!ens_reparent(workspace, selection, parent)) return;
    ens_log(workspace, ENS_LOG_NOTE, "%s now %s with \"%s\".", selection.count > 1 ? "They" : "It",
            selection.count > 1 ? "move" : "moves", ens_item_label(workspace, parent));
    ens_select(workspace, (ens_item_list){&parent, 1}, ENS_SELECT_ONLY);
}

void ens_verb_preview(ens_editor *editor, int goes_in) {
    if (ens_move_to_preview(editor->workspace, goes_in)) ens_show_preview(editor->workspace, true);
}

void ens_verb_drill(ens_editor *editor, int goes_in) {
    ens_workspace *workspace = editor->workspace;
    ens_item_list selection = ens_selection(workspace);
    ens_tools_set_mode(editor->tools, ENS_TOOL_SELECT);
    if (goes_in) {
        ens_drill_in(workspace, selection.items[selection.count - 1]);
    } else {
        ens_drill_out_to(workspace, ens_context_count(workspace) - 2);
    }
}

void ens_verb_frame(ens_editor *editor, int only_selection) {
    ens_bounds bounds = ens_tools_bounds(editor->tools, only_selection);
    if (ens_bounds_is_empty(bounds)) bounds = ens_tools_bounds(editor->tools, false);
    if (ens_bounds_is_empty(bounds)) bounds = (ens_bounds){{-5, 0, -5}, {5, 1, 5}};
    ens_view_frame(&editor->view, bounds);
}

void ens_verb_look_as_level(ens_editor *editor, int variant) {
    (void)variant;
    ens_viewpoint own = ens_painter_viewpoint(editor->painter);
    editor->view.is_orthographic = false;
    if (own.present) {
        ens_view_look_from(&editor->view, own.eye, own.target);
    } else {
        ens_view_name(&editor->view, ENS_VIEW_ISO);
        ens_verb_frame(editor, false);
    }
}

void ens_verb_hide(ens_editor *editor, int hides) {
    ens_workspace *workspace = editor->workspace;
    if (!hides) {
        ens_clear_item_flags(workspace, ENS_HIDDEN);
        editor->look.hidings = 0;
        return;
    }
    ens_item_list selection = ens_selection(workspace);
    for (size_t i = 0; i < selection.count; i++) {
        ens_set_item_flag(workspace, selection.items[i], ENS_HIDDEN, true);
    }
    ens_select(workspace, (ens_item_list){0}, ENS_SELECT_ONLY);
    editor->look.hidings++;
}
