/* What the window shows in place of a level: the start page, and a file that does not parse. */
#include "editor/panels/actions.h"

#include "base/path.h"
#include "base/text.h"
#include "ui/form.h"
#include "ui/list.h"

#include <math.h>
#include <string.h>

static void begin_page(ens_editor *editor, ens_ui *ui, const char *name) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_rect screen = ens_ui_screen_rect(ui);
    ens_build_notices(editor, ui);
    ens_ui_scroll(ui, name, &(ens_ui_scroll_options){.background = theme->panel});
    ens_ui_space(ui, ens_is_narrow(editor) ? 16 : screen.height / 9);
    ens_ui_row(ui, NULL);
    ens_ui_space(ui, ENS_UI_FILL);
    ens_ui_column(ui, &(ens_ui_box){.width = fminf(720, screen.width - 48), .gap = 12});
}

static void end_page(ens_ui *ui) {
    ens_ui_end(ui);
    ens_ui_space(ui, ENS_UI_FILL);
    ens_ui_end(ui);
    ens_ui_end(ui);
}

static void big_button(ens_editor *editor, ens_ui *ui, const char *label, ens_ui_icon icon,
                       ens_action_id id) {
    ens_ui_next_size(ui, ENS_UI_FILL, 40);
    ens_ui_button_options options = {.icon = icon, .is_primary = id == ENS_DO_NEW};
    if (ens_ui_button(ui, label, &options)) ens_do(editor, id);
}

typedef struct level_list {
    ens_ui *ui;
    ens_string_list paths;
    bool is_of_examples;
} level_list;

static void describe_level(void *user, size_t index, ens_ui_list_row *row) {
    const level_list *list = user;
    ens_arena *scratch = ens_ui_scratch(list->ui);
    const char *path = list->paths.items[index], *name = ens_path_name(path);
    row->key = index + 1;
    row->tooltip = path;
    if (list->is_of_examples) {
        row->icon = ENS_ICON_STAR;
        row->label = ens_ui_readable(
            scratch, ens_pass_text(list->ui, "%.*s", (int)strcspn(name, "."), name));
    } else {
        row->icon = ENS_ICON_DOCUMENT;
        row->label = name;
        row->note = ens_path_folder(scratch, path);
    }
}

static void list_levels(ens_editor *editor, ens_ui *ui, const char *title, level_list list) {
    ens_ui_column(ui, NULL);
    ens_ui_heading(ui, title);
    float rows = ens_is_narrow(editor) ? fmaxf((float)list.paths.count, 2) : ENS_MOST_RECENT;
    ens_ui_list_desc desc = {.count = list.paths.count,
                             .row = describe_level,
                             .user = &list,
                             .height = ens_ui_theme_of(ui)->row_height * rows + 8,
                             .background = ens_ui_theme_of(ui)->field,
                             .empty = "The levels that you open will be here."};
    const ens_event *event = ens_ui_pending(ui);
    bool is_by_pointer = event && event->kind != ENS_EVENT_KEY_DOWN;
    ens_ui_list_result result = ens_ui_list(ui, title, &desc);
    ens_ui_end(ui);
    if (result.action == ENS_UI_LIST_ACTIVATE ||
        (result.action == ENS_UI_LIST_SELECT && is_by_pointer)) {
        ens_leave_level(editor, ENS_TO_OPEN, list.paths.items[result.index]);
    }
}

void ens_build_start_page(ens_editor *editor, ens_ui *ui) {
    const ens_preferences *preferences = &editor->preferences;
    ens_ui_style dim = {.color = ens_ui_theme_of(ui)->text_dim};
    begin_page(editor, ui, "Start");
    ens_ui_next_size(ui, 0, 44);
    ens_ui_label(ui, "Ensemble", &(ens_ui_style){.font = ENS_UI_STRONG, .size = 34});
    ens_ui_paragraph(ui,
                     "Arrange glTF models into levels. To begin, drop a kit's folder on this "
                     "window, or try an example.",
                     &dim);
    ens_ui_space(ui, 8);
    (ens_is_narrow(editor) ? ens_ui_column : ens_ui_row)(ui, &(ens_ui_box){.gap = 12});
    big_button(editor, ui, "New level", ENS_ICON_NEW, ENS_DO_NEW);
    big_button(editor, ui, "New level from a kit…", ENS_ICON_FOLDER_PLUS, ENS_DO_ADD_LIBRARY);
    big_button(editor, ui, "Open…", ENS_ICON_OPEN, ENS_DO_OPEN);
    ens_ui_end(ui);
    ens_ui_space(ui, 8);
    (ens_is_narrow(editor) ? ens_ui_column : ens_ui_row)(ui, &(ens_ui_box){.gap = 12});
    ens_string_list recent = {(const char *const *)preferences->recent, preferences->recent_count};
    list_levels(editor, ui, "Recent", (level_list){ui, recent, false});
    if (editor->desc.examples.count > 0) {
        list_levels(editor, ui, "Examples", (level_list){ui, editor->desc.examples, true});
    }
    ens_ui_end(ui);
    end_page(ui);
}

/* The line, with a mark under the place. */
static void show_excerpt(ens_ui *ui, const ens_problem *problem) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){.height = 36, .fills_width = true});
    const char *place = problem->excerpt;
    for (int i = 0; i < problem->caret && *place; i++) {
        do place++;
        while (ens_utf8_continues(*place));
    }
    const char *before =
        ens_pass_text(ui, "%.*s", (int)(place - problem->excerpt), problem->excerpt);
    ens_ui_fill(ui, rect, theme->radius, theme->field);
    rect = ens_ui_inset(rect, 10, 0);
    ens_ui_draw_text(ui, rect, problem->excerpt, NULL);
    ens_ui_rect mark = {rect.x + ens_ui_text_width(ui, before, NULL), rect.y + 27, 9, 2};
    ens_ui_fill(ui, ens_ui_intersect(mark, rect), 1, theme->error);
    ens_ui_record(ui, "label", "Excerpt", rect, problem->excerpt);
}

void ens_build_broken_page(ens_editor *editor, ens_ui *ui) {
    enum { MOST_SHOWN = 5 };
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    begin_page(editor, ui, "Broken");
    const ens_report *problems = ens_workspace_problems(editor->workspace);
    ens_ui_next_size(ui, 0, 32);
    ens_ui_label(ui, ens_pass_text(ui, "%s cannot be read", ens_level_file_name(editor)),
                 &(ens_ui_style){.font = ENS_UI_STRONG, .size = 22});
    for (size_t i = 0; i < problems->count && i < MOST_SHOWN; i++) {
        const ens_problem *problem = &problems->problems[i];
        const char *place =
            problem->line
                ? ens_pass_text(ui, "%s, line %d, column %d: ", ens_path_name(problem->file),
                                problem->line, problem->column)
                : "";
        ens_ui_paragraph(ui, ens_pass_text(ui, "%s%s", place, problem->message),
                         &(ens_ui_style){.color = theme->error});
        if (problem->excerpt[0]) show_excerpt(ui, problem);
    }
    ens_ui_paragraph(ui,
                     "Mend it in a text editor, and it opens here as soon as you save it. Until "
                     "then, nothing is written to it.",
                     &(ens_ui_style){.color = theme->text_dim});
    ens_ui_row(ui, NULL);
    if (ens_ui_button(ui, "Close", NULL)) ens_do(editor, ENS_DO_CLOSE);
    ens_ui_end(ui);
    end_page(ui);
}
