/* The window and its parts. Each is built anew in every pass, from the editor's state. Those that
 * take `void *` are a dock's builders, and it is the editor. */
#ifndef ENS_EDITOR_PANELS_PANELS_H
#define ENS_EDITOR_PANELS_PANELS_H

#include "editor/state.h"
#include "ui/widget.h"

typedef enum ens_panel_id {
    ENS_PANEL_PALETTE,
    ENS_PANEL_OUTLINER,
    ENS_PANEL_INSPECTOR,
    ENS_PANEL_PROBLEMS,
    ENS_PANEL_LOG,
    ENS_PANEL_SCENARIOS,
    ENS_PANEL_ANIMATION,
    ENS_PANEL_COUNT
} ens_panel_id;

/* window.c */
void ens_panels_make(ens_editor *editor);
void ens_panels_free(ens_editor *editor);
void ens_build_window(ens_editor *editor, ens_ui *ui);
void ens_build_page(ens_editor *editor, ens_ui *ui); /* what stands in for a level */

/* Whether the window has no room for panels at its sides. A board always has. */
bool ens_is_narrow(const ens_editor *editor);

/* In the dock, in a drawer, or on its board. */
bool ens_is_panel_shown(const ens_editor *editor, size_t panel);
void ens_toggle_panel(ens_editor *editor, size_t panel);
void ens_reset_layout(ens_editor *editor);

/* bars.c */
void ens_build_menu_bar(ens_editor *editor, ens_ui *ui);
void ens_build_toolbar(ens_editor *editor, ens_ui *ui);
void ens_build_status_line(ens_editor *editor, ens_ui *ui);
void ens_build_selection_menu(ens_editor *editor, ens_ui *ui); /* the items of a context menu */

/* notices.c: questions that can wait, above the viewport */
void ens_build_notices(ens_editor *editor, ens_ui *ui);

/* breadcrumb.c */
void ens_build_breadcrumb(ens_editor *editor, ens_ui *ui);
float ens_button_width(ens_ui *ui, const char *label); /* enough, with the gap after it */

/* pages.c: in place of a level */
void ens_build_start_page(ens_editor *editor, ens_ui *ui);
void ens_build_broken_page(ens_editor *editor, ens_ui *ui);

/* dialogs.c */
void ens_build_dialogs(ens_editor *editor, ens_ui *ui);

/* conflicts.c */
void ens_ask_about_conflicts(ens_editor *editor, ens_ui *ui);

/* problems.c */
void ens_build_problems(void *user, ens_ui *ui);
void ens_fit_problems_panel(ens_editor *editor); /* opens it, or shuts what it opened */
ens_ui_badge ens_problem_badge(ens_editor *editor, const ens_ui *ui);

/* log.c */
void ens_build_log(void *user, ens_ui *ui);

/* scenarios.c */
void ens_build_scenarios(void *user, ens_ui *ui);
ens_ui_badge ens_scenario_badge(ens_editor *editor, const ens_ui *ui);
bool ens_show_trial(void *user, ens_world *world); /* an ens_trial_viewer */
bool ens_is_on_trial(ens_editor *editor);          /* the viewport shows a run */
void ens_verb_run(ens_editor *editor, int is_one_tick);

/* animation.c */
void ens_build_animation(void *user, ens_ui *ui);

/* symbols.c: how things are shown wherever they are listed */
ens_ui_icon ens_feature_icon(ens_workspace *workspace, const char *feature);
ens_ui_icon ens_item_icon(ens_workspace *workspace, ens_item item);
ens_ui_icon ens_log_icon(ens_log_level level);
ens_ui_color ens_log_color(const ens_ui *ui, ens_log_level level);
ens_log_level ens_problem_level(const ens_problem *problem);

/* Text that lasts until the pass ends. Never NULL. */
const char *ens_pass_text(ens_ui *ui, const char *format, ...) ENS_PRINTF(2, 3);

/* Replaces what a buffer holds. `text` may be NULL. */
void ens_set_text(ens_buffer *buffer, const char *text);

#endif
