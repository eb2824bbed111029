/* Running scenarios: which one, its clock, its seed and its log. */
#include "editor/panels/actions.h"

#include "base/number.h"
#include "base/path.h"
#include "ui/choice.h"
#include "ui/list.h"

#include <math.h>

enum { CONTROLS_WIDTH = 250 };

/* ---- For the rest of the editor ---- */

bool ens_show_trial(void *user, ens_world *world) {
    ens_editor *editor = user;
    editor->playback.is_playing = false;
    return ens_viewport_show(editor, world, NULL);
}

bool ens_is_on_trial(ens_editor *editor) {
    return ens_trial_status_of(editor->trial).state != ENS_TRIAL_IDLE;
}

void ens_verb_run(ens_editor *editor, int is_one_tick) {
    bool was_on = ens_is_on_trial(editor);
    if (is_one_tick) {
        ens_trial_step(editor->trial);
    } else if (ens_trial_status_of(editor->trial).state == ENS_TRIAL_RUNNING) {
        ens_trial_pause(editor->trial);
    } else {
        ens_trial_play(editor->trial);
    }
    if (!was_on) ens_ui_dock_show(&editor->dock, ENS_PANEL_SCENARIOS);
}

ens_ui_badge ens_scenario_badge(ens_editor *editor, const ens_ui *ui) {
    ens_trial_status status = ens_trial_status_of(editor->trial);
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    if (status.failure_count > 0)
        return (ens_ui_badge){status.failure_count, ENS_ICON_ERROR, theme->error};
    if (status.state == ENS_TRIAL_OVER) return (ens_ui_badge){0, ENS_ICON_SUCCESS, theme->success};
    return (ens_ui_badge){0};
}

/* ---- The controls ---- */

static void list_choices(void *user, ens_ui_choices *choices) {
    for (size_t i = 0; i < ens_trial_choice_count(user); i++) {
        ens_trial_choice choice = ens_trial_choice_at(user, i);
        ens_ui_add_choice(choices,
                          &(ens_ui_option){.value = choice.key,
                                           .label = choice.name,
                                           .note = choice.path ? ens_path_name(choice.path) : NULL,
                                           .tooltip = choice.description});
    }
}

static void build_choice(ens_trial *trial, ens_ui *ui) {
    ens_trial_choice chosen = ens_trial_chosen(trial);
    ens_ui_choice_desc desc = {.list = list_choices, .user = trial, .shown = chosen.name};
    const char *key = ens_ui_choice(ui, "Scenario", chosen.key, &desc);
    if (key) ens_trial_choose(trial, key);
}

static const char *time_text(ens_ui *ui, ens_trial_status status) {
    long hundredths = lround(status.time * 100);
    const char *now = ens_pass_text(ui, "%ld.%02ld", hundredths / 100, hundredths % 100);
    if (status.seconds == 0) return ens_pass_text(ui, "%s s", now);
    return ens_pass_text(ui, "%s of %s s", now, ens_number(round(status.seconds * 100) / 100).text);
}

/* True when the next failure is asked for. */
static bool build_transport(ens_editor *editor, ens_ui *ui) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_row(ui, &(ens_ui_box){.gap = 3});
    ens_action_button(editor, ui, ENS_DO_RUN);
    ens_action_button(editor, ui, ENS_DO_STEP);
    ens_action_button(editor, ui, ENS_DO_RESET_RUN);
    ens_trial_status status = ens_trial_status_of(editor->trial);
    if (status.state != ENS_TRIAL_IDLE) {
        ens_ui_next_size(ui, ENS_UI_FILL, 0);
        ens_ui_label(ui, time_text(ui, status), &(ens_ui_style){.color = theme->text_dim});
    }
    bool wants_failure = false;
    if (status.failure_count > 0) {
        wants_failure = ens_ui_button(
            ui, "Failed", &(ens_ui_button_options){.is_flat = true, .color = theme->error});
        ens_ui_tooltip(ui, "Go to the next failure", NULL);
    } else if (status.state == ENS_TRIAL_OVER) {
        ens_ui_label(ui, "Passed", &(ens_ui_style){ENS_UI_STRONG, .color = theme->success});
    }
    ens_ui_end(ui);
    return wants_failure;
}

static void build_numbers(ens_editor *editor, ens_ui *ui) {
    ens_ui_style dim = {.color = ens_ui_theme_of(ui)->text_dim};
    ens_ui_row(ui, NULL);
    ens_ui_label(ui, "Speed", &dim);
    ens_ui_next_size(ui, 58, 0);
    ens_ui_number(ui, "Speed", &editor->playback.speed,
                  &(ens_ui_number_options){.min = 0.05, .max = 10, .step = 0.05, .unit = "×"});

    ens_trial_status status = ens_trial_status_of(editor->trial);
    double seed = status.has_seed ? (double)status.seed : ens_trial_chosen(editor->trial).seed;
    ens_ui_number_options options = {
        .max = 0x1p53 - 1, .step = 1, .is_integer = true, .is_dim = !status.has_seed};
    ens_ui_label(ui, "Seed", &dim);
    ens_ui_next_size(ui, ENS_UI_FILL, 0);
    if (ens_ui_number(ui, "Seed", &seed, &options) != ENS_UI_UNCHANGED)
        ens_trial_set_seed(editor->trial, true, (uint64_t)fmin(fmax(seed, 0), options.max));
    if (status.has_seed && ens_ui_icon_button(ui, "Its own seed", ENS_ICON_RESET, NULL))
        ens_trial_set_seed(editor->trial, false, 0);
    ens_ui_end(ui);
}

/* ---- The log ---- */

static void describe_problem(void *user, size_t index, ens_ui_list_row *row) {
    ens_editor *editor = user;
    const ens_problem *problem = &ens_trial_problems(editor->trial)->problems[index];
    const char *file = ens_path_name(problem->file);
    row->key = index + 1;
    row->label = problem->message;
    row->note = problem->line
                    ? ens_pass_text(editor->ui, "%s:%d:%d", file, problem->line, problem->column)
                    : file;
    row->tooltip = problem->summary;
    row->icon = ens_log_icon(ens_problem_level(problem));
    row->icon_color = ens_log_color(editor->ui, ens_problem_level(problem));
}

static void describe_line(void *user, size_t index, ens_ui_list_row *row) {
    ens_editor *editor = user;
    const ens_ui_theme *theme = ens_ui_theme_of(editor->ui);
    ens_trial_line line = ens_trial_line_at(editor->trial, index);
    row->key = index + 1;
    row->label = line.text;
    row->icon = line.kind == ENS_LINE_PASSED   ? ENS_ICON_SUCCESS
                : line.kind == ENS_LINE_FAILED ? ENS_ICON_ERROR
                                               : ENS_ICON_CHEVRON_RIGHT;
    row->icon_color = line.kind == ENS_LINE_PASSED   ? theme->success
                      : line.kind == ENS_LINE_FAILED ? theme->error
                                                     : theme->text_faint;
}

static size_t next_failure(ens_editor *editor, size_t line_count) {
    for (size_t i = 0; i < line_count; i++) {
        size_t line = (editor->chosen_failure + i) % line_count;
        if (ens_trial_line_at(editor->trial, line).kind != ENS_LINE_FAILED) continue;
        editor->chosen_failure = line + 1;
        return line;
    }
    return 0;
}

static void build_log(ens_editor *editor, ens_ui *ui, bool wants_failure) {
    ens_trial_status status = ens_trial_status_of(editor->trial);
    const ens_report *problems = ens_trial_problems(editor->trial);
    bool is_idle = status.state == ENS_TRIAL_IDLE;
    if (is_idle && (problems->errors > 0 || (problems->count > 0 && status.line_count == 0))) {
        ens_ui_list(
            ui, "Problems",
            &(ens_ui_list_desc){.count = problems->count, .row = describe_problem, .user = editor});
        return;
    }
    ens_ui_list_desc desc = {.count = status.line_count,
                             .row = describe_line,
                             .user = editor,
                             .empty = is_idle ? "A run never changes the level." : "Nothing yet.",
                             .follows_end = true,
                             .reveals = wants_failure};
    if (wants_failure) desc.reveal = next_failure(editor, status.line_count);
    ens_ui_list(ui, "Lines", &desc);
}

void ens_build_scenarios(void *user, ens_ui *ui) {
    enum { ROOM_FOR_BOTH = 2 * CONTROLS_WIDTH };
    ens_editor *editor = user;
    ens_ui_box whole = {.height = ENS_UI_FILL, .gap = ENS_UI_NO_GAP};
    bool is_wide = ens_ui_column(ui, &whole).width >= ROOM_FOR_BOTH;
    (is_wide ? ens_ui_row : ens_ui_column)(ui, &whole);
    ens_ui_column(ui, &(ens_ui_box){.width = is_wide ? CONTROLS_WIDTH : 0,
                                    .height = is_wide ? ENS_UI_FILL : 0,
                                    .padding = 6});
    build_choice(editor->trial, ui);
    bool wants_failure = build_transport(editor, ui);
    build_numbers(editor, ui);
    ens_ui_end(ui);
    build_log(editor, ui, wants_failure);
    ens_ui_end(ui);
    ens_ui_end(ui);
}
