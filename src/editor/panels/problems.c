/* The list of problems. */
#include "editor/panels/actions.h"

#include "base/path.h"
#include "base/text.h"
#include "ui/dock_layout.h"
#include "ui/list.h"

static void describe_problem(void *user, size_t index, ens_ui_list_row *row) {
    ens_editor *editor = user;
    ens_ui *ui = editor->ui;
    const ens_problem *problem = &ens_workspace_problems(editor->workspace)->problems[index];
    const char *field;
    ens_item item = ens_problem_item(editor->workspace, problem, &field);
    bool has_name = item.kind != ENS_NO_ITEM && item.kind != ENS_ITEM_DOCUMENT;
    row->key = index + 1;
    row->label = has_name ? ens_pass_text(ui, "%s: %s", ens_item_label(editor->workspace, item),
                                          problem->message)
                          : problem->message;
    row->note = problem->line
                    ? ens_pass_text(ui, "%s:%d", ens_path_name(problem->file), problem->line)
                    : ens_path_name(problem->file);
    row->tooltip = ens_pass_text(ui, "%s [%s]", problem->message, problem->code);
    row->icon = ens_log_icon(ens_problem_level(problem));
    row->icon_color = ens_log_color(ui, ens_problem_level(problem));
    row->is_selected = editor->chosen_problem == index + 1;
    if (problem->fix) row->toggles[0] = (ens_ui_row_toggle){"Fix", ENS_ICON_FIX, true};
}

static void go_to_problem(ens_editor *editor, size_t index) {
    ens_workspace *workspace = editor->workspace;
    const char *field;
    ens_item item =
        ens_problem_item(workspace, &ens_workspace_problems(workspace)->problems[index], &field);
    if (item.kind == ENS_NO_ITEM && ens_context_count(workspace) > 1) {
        ens_drill_out_to(workspace, 0);
        item = ens_problem_item(workspace, &ens_workspace_problems(workspace)->problems[index],
                                &field);
    }
    bool is_in_view = item.kind != ENS_NO_ITEM && item.kind != ENS_ITEM_DOCUMENT;
    ens_select(workspace, (ens_item_list){&item, is_in_view}, ENS_SELECT_ONLY);
    if (is_in_view) ens_do(editor, ENS_DO_FRAME_SELECTION);
    editor->chosen_problem = index + 1;
}

/* That a level is empty is no problem to list. */
static size_t listed_count(ens_workspace *workspace) {
    const ens_report *problems = ens_workspace_problems(workspace);
    bool is_just_new = problems->count == 1 && problems->errors == 0 &&
                       ens_same(problems->problems[0].code, "no-pieces");
    return is_just_new ? 0 : problems->count;
}

void ens_build_problems(void *user, ens_ui *ui) {
    ens_editor *editor = user;
    const ens_report *problems = ens_workspace_problems(editor->workspace);
    ens_ui_list_desc desc = {.count = listed_count(editor->workspace),
                             .row = describe_problem,
                             .user = editor,
                             .empty = "No problems."};
    ens_ui_list_result result = ens_ui_list(ui, "List", &desc);
    if (result.action == ENS_UI_LIST_SELECT) go_to_problem(editor, result.index);
    if (result.action == ENS_UI_LIST_TOGGLE) {
        editor->chosen_problem = 0;
        ens_fix_problem(editor->workspace, &problems->problems[result.index]);
    }
}

void ens_fit_problems_panel(ens_editor *editor) {
    const ens_ui_panel_place *place = &editor->dock.places[ENS_PANEL_PROBLEMS];
    bool *was_opened = &editor->preferences.has_opened_problems;
    if (ens_workspace_state(editor->workspace) != ENS_LEVEL_OPEN || place->is_hidden) return;
    if (listed_count(editor->workspace) > 0) {
        *was_opened |= place->is_collapsed;
        ens_ui_dock_show(&editor->dock, ENS_PANEL_PROBLEMS);
    } else if (*was_opened) {
        *was_opened = false;
        if (place->is_current) ens_dock_collapse(&editor->dock, ENS_PANEL_PROBLEMS, true);
    }
}

ens_ui_badge ens_problem_badge(ens_editor *editor, const ens_ui *ui) {
    const ens_report *problems = ens_workspace_problems(editor->workspace);
    if (listed_count(editor->workspace) == 0) return (ens_ui_badge){0};
    ens_log_level worst = problems->errors > 0 ? ENS_LOG_ERROR : ENS_LOG_WARNING;
    return (ens_ui_badge){problems->count, ens_log_icon(worst), ens_log_color(ui, worst)};
}
