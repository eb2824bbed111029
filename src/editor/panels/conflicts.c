/* The dialog that offers mine or theirs for each conflict of a merge. */
#include "editor/panels/panels.h"

#include "base/path.h"
#include "base/text.h"
#include "editor/model/merging.h"
#include "ui/list.h"

#include <math.h>
#include <string.h>

enum { MOST_LINES_SHOWN = 60, MOST_BYTES_A_LINE = 600 };

typedef struct conflict_list {
    ens_merge_questions questions;
    size_t chosen;
    const ens_ui_theme *theme;
} conflict_list;

static void describe_conflict(void *user, size_t index, ens_ui_list_row *row) {
    static const char *const notes[] = {[ENS_TAKE_MINE] = "mine", [ENS_TAKE_THEIRS] = "theirs"};
    const conflict_list *list = user;
    ens_conflict_choice choice = list->questions.choices[index];
    row->key = index + 1;
    row->label = list->questions.conflicts[index].label;
    row->note = notes[choice];
    row->icon = choice == ENS_UNDECIDED ? ENS_ICON_WARNING : ENS_ICON_CHECK;
    if (choice == ENS_UNDECIDED) row->icon_color = list->theme->warning;
    row->is_selected = index == list->chosen;
}

/* A line at a time, with no indentation, since a side is a part of a file and may be all of it. */
static void show_lines(ens_ui *ui, ens_slice text) {
    const ens_ui_style dim = {.color = ens_ui_theme_of(ui)->text_dim};
    const char *at = text.at, *end = text.at + text.size;
    if (text.size == 0) ens_ui_paragraph(ui, "This side does not have it.", &dim);
    for (size_t count = 0; at < end;) {
        if (count == MOST_LINES_SHOWN) {
            ens_ui_paragraph(ui, "There is more.", &dim);
            return;
        }
        while (at < end && (*at == ' ' || *at == '\t')) at++;
        size_t length = 0;
        while (at + length < end && at[length] != '\n' && at[length] != '\r') length++;
        size_t shown = length < MOST_BYTES_A_LINE ? length : MOST_BYTES_A_LINE;
        while (shown > 0 && shown < length && ens_utf8_continues(at[shown])) shown--;
        const char *line = ens_pass_text(ui, "%.*s%s", (int)shown, at, shown < length ? "…" : "");
        if (length > 0) ens_ui_paragraph(ui, line, NULL);
        count += length > 0;
        at += length + (at + length < end);
    }
}

static bool offer_side(ens_ui *ui, const char *title, const char *verb, ens_slice text,
                       bool is_taken) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_column(ui, &(ens_ui_box){.width = ENS_UI_FILL, .height = ENS_UI_FILL});
    ens_ui_heading(ui, title);
    ens_ui_scroll(ui, title, &(ens_ui_scroll_options){.padding = 8, .background = theme->field});
    show_lines(ui, text);
    ens_ui_end(ui);
    ens_ui_button_options options = {.icon = is_taken ? ENS_ICON_CHECK : ENS_ICON_NONE,
                                     .is_on = is_taken};
    bool is_pressed = ens_ui_button(ui, verb, &options);
    ens_ui_end(ui);
    return is_pressed;
}

/* The next that has no choice, going round; or `index` itself. */
static size_t next_undecided(ens_merge_questions questions, size_t index) {
    for (size_t step = 1; step < questions.count; step++) {
        size_t next = (index + step) % questions.count;
        if (questions.choices[next] == ENS_UNDECIDED) return next;
    }
    return index;
}

static void offer_sides(ens_editor *editor, ens_ui *ui, ens_merge_questions questions) {
    size_t index = editor->documents.chosen_conflict;
    const ens_conflict *conflict = &questions.conflicts[index];
    ens_conflict_choice *choice = &questions.choices[index];
    bool of_edits = questions.is_about_edits;
    ens_ui_row(ui, &(ens_ui_box){.height = ENS_UI_FILL, .gap = 12});
    bool takes_mine = offer_side(ui, of_edits ? "Mine, unsaved" : "Mine", "Take mine",
                                 conflict->mine, *choice == ENS_TAKE_MINE);
    bool takes_theirs = offer_side(ui, of_edits ? "Theirs, on disk" : "Theirs", "Take theirs",
                                   conflict->theirs, *choice == ENS_TAKE_THEIRS);
    ens_ui_end(ui);
    if (!takes_mine && !takes_theirs) return;
    *choice = takes_mine ? ENS_TAKE_MINE : ENS_TAKE_THEIRS;
    editor->documents.chosen_conflict = next_undecided(questions, index);
    editor->documents.reveals_conflict = true;
}

static void list_conflicts(ens_editor *editor, ens_ui *ui, ens_merge_questions questions) {
    ens_documents *documents = &editor->documents;
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    conflict_list list = {questions, documents->chosen_conflict, theme};
    ens_ui_list_desc desc = {.count = questions.count,
                             .row = describe_conflict,
                             .user = &list,
                             .height = theme->row_height * fminf((float)questions.count, 6) + 8,
                             .background = theme->field,
                             .reveals = documents->reveals_conflict,
                             .reveal = documents->chosen_conflict};
    documents->reveals_conflict = false;
    ens_ui_list_result result = ens_ui_list(ui, "Conflicts", &desc);
    if (result.action == ENS_UI_LIST_SELECT) documents->chosen_conflict = result.index;
}

/* True when the user is done. */
static bool offer_ends(ens_ui *ui, ens_merge_questions questions, bool *is_open) {
    size_t left = 0;
    for (size_t i = 0; i < questions.count; i++) left += questions.choices[i] == ENS_UNDECIDED;
    ens_conflict_choice for_rest = ENS_UNDECIDED;
    ens_ui_row(ui, NULL);
    ens_ui_scope_disabled(ui, left == 0);
    if (ens_ui_button(ui, "Mine for the rest", NULL)) for_rest = ENS_TAKE_MINE;
    if (ens_ui_button(ui, "Theirs for the rest", NULL)) for_rest = ENS_TAKE_THEIRS;
    ens_ui_end(ui);
    ens_ui_space(ui, ENS_UI_FILL);
    if (ens_ui_button(ui, "Cancel", NULL)) *is_open = false;
    ens_ui_scope_disabled(ui, left > 0);
    ens_ui_button_options options = {.is_primary = true, .is_default = true};
    bool is_done = ens_ui_button(ui, "Finish", &options);
    ens_ui_end(ui);
    ens_ui_end(ui);
    for (size_t i = 0; for_rest != ENS_UNDECIDED && i < questions.count; i++) {
        if (questions.choices[i] == ENS_UNDECIDED) questions.choices[i] = for_rest;
    }
    return is_done;
}

void ens_ask_about_conflicts(ens_editor *editor, ens_ui *ui) {
    ens_merge_questions questions = ens_open_questions(editor->workspace);
    ens_ui_rect screen = ens_ui_inset(ens_ui_screen_rect(ui), 8, 8);
    ens_ui_dialog_options options = {fmaxf(1, fminf(860, screen.width)),
                                     fmaxf(1, fminf(520, screen.height))};
    bool is_open = questions.count > 0, is_done = false;
    if (ens_ui_dialog(ui, "Merge", &is_open, &options)) {
        ens_ui_paragraph(ui,
                         ens_pass_text(ui,
                                       "%s has %zu conflict%s. All other changes of both sides are "
                                       "kept, and nothing is written until you save.",
                                       ens_path_name(questions.path), questions.count,
                                       questions.count == 1 ? "" : "s"),
                         NULL);
        list_conflicts(editor, ui, questions);
        offer_sides(editor, ui, questions);
        is_done = offer_ends(ui, questions, &is_open);
        ens_ui_end(ui);
    }
    if (is_done) {
        ens_finish_merge(editor);
    } else if (!is_open) {
        ens_cancel_merge(editor->workspace);
        editor->documents.dialog = ENS_NO_DIALOG;
    }
}
