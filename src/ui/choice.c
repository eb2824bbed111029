#include "ui/choice.h"

#include "base/text.h"
#include "ui/list.h"
#include "ui/widget.h"

#include <math.h>
#include <string.h>

enum { MOST_CHOICE_ROWS = 12, FEWEST_TO_SEARCH = 9 };

/* Stands among the matches for the text that was typed. */
#define TYPED_OPTION SIZE_MAX

/* It lasts while the list is open. */
struct ens_ui_choices {
    ens_arena strings;
    ENS_ARRAY(ens_ui_option) options;
    ENS_ARRAY(size_t) matches;
    ens_buffer query;
    size_t lit; /* among the matches */
    bool reveals, failed;
};

static void release_choices(void *state) {
    ens_ui_choices *choices = state;
    ens_array_free(&choices->strings.alloc, &choices->options);
    ens_array_free(&choices->strings.alloc, &choices->matches);
    ens_buffer_free(&choices->query);
    ens_arena_free(&choices->strings);
}

void ens_ui_add_choice(ens_ui_choices *choices, const ens_ui_option *option) {
    ens_arena *strings = &choices->strings;
    ens_ui_option copy = {.value = ens_arena_string(strings, option->value ? option->value : ""),
                          .label = ens_arena_string(strings, option->label),
                          .note = ens_arena_string(strings, option->note),
                          .tooltip = ens_arena_string(strings, option->tooltip),
                          .icon = option->icon};
    if (!copy.label) copy.label = copy.value;
    if (strings->failed || !ens_array_push(&strings->alloc, &choices->options, copy)) {
        choices->failed = true;
    }
}

static bool option_matches(const ens_ui_option *option, const char *query) {
    const char *texts[] = {option->label, option->value, option->note};
    return ens_has_words(texts, ENS_COUNT(texts), query);
}

/* Lights the option that is `wanted`; else the first, which is the typed text if any will do. */
static void filter_choices(ens_ui_choices *choices, const char *query, const char *wanted,
                           bool allows_any) {
    choices->matches.count = choices->lit = 0;
    choices->reveals = true;
    if (!ens_array_reserve(&choices->strings.alloc, &choices->matches,
                           choices->options.count + 1)) {
        choices->failed = true;
        return;
    }
    size_t *matches = choices->matches.items, count = 0;
    bool is_listed = false;
    for (size_t i = 0; i < choices->options.count; i++) {
        const ens_ui_option *option = &choices->options.items[i];
        if (!option_matches(option, query)) continue;
        if (!is_listed && (ens_same(option->value, wanted) || ens_same(option->label, wanted))) {
            choices->lit = count;
            is_listed = true;
        }
        matches[count++] = i;
    }
    if (allows_any && !is_listed && choices->query.size > 0) {
        memmove(matches + 1, matches, count++ * sizeof *matches);
        matches[0] = TYPED_OPTION;
    }
    choices->matches.count = count;
}

static void gather_choices(ens_ui *ui, ens_ui_choices *choices, const char *current,
                           const ens_ui_choice_desc *desc) {
    release_choices(choices);
    ens_allocator alloc = *ens_ui_allocator(ui);
    *choices = (ens_ui_choices){.strings = {.alloc = alloc}, .query = {.alloc = alloc}};
    for (size_t i = 0; i < desc->values.count; i++) {
        ens_ui_add_choice(choices, &(ens_ui_option){.value = desc->values.items[i]});
    }
    if (desc->list) desc->list(desc->user, choices);
    if (desc->allows_any && current) ens_buffer_add_string(&choices->query, current);
    filter_choices(choices, "", current, desc->allows_any);
}

static ens_ui_option match_at(const ens_ui_choices *choices, size_t index) {
    size_t option = choices->matches.items[index];
    if (option != TYPED_OPTION) return choices->options.items[option];
    const char *typed = ens_buffer_text(&choices->query);
    return (ens_ui_option){.value = typed, .label = typed, .note = "as typed"};
}

static void get_choice_row(void *user, size_t index, ens_ui_list_row *row) {
    const ens_ui_choices *choices = user;
    ens_ui_option option = match_at(choices, index);
    row->label = option.label;
    row->note = option.note;
    row->tooltip = option.tooltip;
    row->icon = option.icon;
    row->is_selected = index == choices->lit;
}

static bool is_pad_pending(const ens_ui *ui) {
    const ens_event *event = ens_ui_pending(ui);
    return event && event->kind == ENS_EVENT_KEY_DOWN && event->key >= ENS_PAD_LEFT;
}

/* True if the lit option was chosen. */
static bool use_choice_keys(ens_ui *ui, ens_ui_choices *choices, bool has_search) {
    /* An on-screen keyboard needs the gamepad while the search is typing. */
    if (ens_ui_is_typing(ui) && is_pad_pending(ui)) return false;
    if (ens_ui_take_key(ui, 0, ENS_KEY_ESCAPE, 0)) ens_ui_close_popup(ui);
    if (choices->matches.count == 0) return false;
    size_t lit = choices->lit, last = choices->matches.count - 1, page = MOST_CHOICE_ROWS - 1;
    bool leaves_for_search = has_search && lit == 0 && !ens_ui_is_typing(ui);
    if (!leaves_for_search && ens_ui_take_key(ui, 0, ENS_KEY_UP, 0)) lit -= lit > 0;
    if (ens_ui_take_key(ui, 0, ENS_KEY_DOWN, 0)) lit += lit < last;
    if (ens_ui_take_key(ui, 0, ENS_KEY_PAGE_UP, 0)) lit = lit > page ? lit - page : 0;
    if (ens_ui_take_key(ui, 0, ENS_KEY_PAGE_DOWN, 0)) lit = last - lit > page ? lit + page : last;
    if (lit != choices->lit) choices->reveals = true;
    choices->lit = lit;
    return ens_ui_take_key(ui, 0, ENS_KEY_ENTER, 0);
}

static void build_search(ens_ui *ui, ens_ui_choices *choices, bool allows_any) {
    ens_ui_text_options options = {.placeholder = allows_any ? "Search or type" : "Search",
                                   .icon = ENS_ICON_SEARCH};
    ens_ui_text_result typed =
        ens_ui_text_field(ui, "Search", ens_buffer_text(&choices->query), &options);
    if (!typed.text || ens_same(typed.text, ens_buffer_text(&choices->query))) return;
    ens_buffer_truncate(&choices->query, 0);
    ens_buffer_add_string(&choices->query, typed.text);
    filter_choices(choices, typed.text, typed.text, allows_any);
}

static const char *build_choices(ens_ui *ui, ens_ui_choices *choices,
                                 const ens_ui_choice_desc *desc, bool is_new, bool by_pad) {
    bool has_search = desc->allows_any || choices->options.count >= FEWEST_TO_SEARCH;
    bool is_chosen = !is_new && use_choice_keys(ui, choices, has_search);
    if (has_search) {
        if (is_new && !by_pad) ens_ui_next_focus(ui);
        build_search(ui, choices, desc->allows_any);
    }
    /* The height stays as the search narrows, so that the popup does not jump about. */
    size_t rows = choices->options.count + desc->allows_any;
    rows = rows < MOST_CHOICE_ROWS ? rows : MOST_CHOICE_ROWS;
    float row_height = ens_ui_snap(ui, ens_ui_theme_of(ui)->row_height);
    ens_ui_list_result result = ens_ui_list(
        ui, "Options",
        &(ens_ui_list_desc){.count = choices->matches.count,
                            .row = get_choice_row,
                            .user = choices,
                            .height = row_height * fmaxf((float)rows, 1),
                            .empty = choices->options.count ? "No match" : "Nothing to choose",
                            .keeps_focus = true,
                            .reveals = choices->reveals,
                            .reveal = choices->lit});
    choices->reveals = is_new; /* a new popup does not know its size yet */
    ens_ui_id keys = ens_ui_new_id(ui, "keys");
    ens_ui_interact(ui, keys, ens_ui_last_rect(ui), ENS_UI_FOCUSABLE | ENS_UI_NO_PRESS);
    if (is_new && (by_pad || !has_search)) ens_ui_focus(ui, keys);

    if (result.action == ENS_UI_LIST_SELECT || result.action == ENS_UI_LIST_ACTIVATE) {
        choices->lit = result.index;
        is_chosen = true;
    }
    if (!is_chosen || choices->lit >= choices->matches.count) return NULL;
    ens_ui_close_popup(ui);
    return ens_arena_string(ens_ui_scratch(ui), match_at(choices, choices->lit).value);
}

static bool build_choice_field(ens_ui *ui, ens_ui_id id, const char *label, const char *shown,
                               const ens_ui_choice_desc *desc) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){.width = 120, .fills_width = true});
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, ENS_UI_FOCUSABLE);
    ens_ui_draw_field(ui, rect, &touch, desc->outline);
    ens_ui_record(ui, "choice", label, rect, desc->is_mixed ? "mixed" : shown);

    ens_ui_style style = {.color = desc->is_dim ? theme->text_dim : theme->text,
                          .icon = desc->icon};
    if (desc->is_mixed || !shown[0]) {
        shown = desc->is_mixed ? "\xE2\x80\x94" : desc->placeholder;
        style.color = theme->text_faint;
    }
    ens_ui_draw_icon(ui, ens_ui_cut_right(&rect, theme->icon_size + theme->gap),
                     ENS_ICON_CHEVRON_DOWN, 0, touch.hovered ? theme->text : theme->text_faint);
    ens_ui_cut_left(&rect, theme->padding - 2);
    if (shown && ens_ui_draw_text(ui, rect, shown, &style)) {
        ens_ui_tooltip_for(ui, id, touch.hovered, shown, NULL);
    }
    return touch.clicked;
}

const char *ens_ui_choice(ens_ui *ui, const char *label, const char *current,
                          const ens_ui_choice_desc *desc) {
    bool by_pad = is_pad_pending(ui), opens;
    if (desc->is_mixed) current = NULL;
    if (desc->is_button) {
        opens = ens_ui_button(ui, label, &(ens_ui_button_options){.icon = desc->icon});
    } else {
        const char *shown = desc->shown ? desc->shown : current;
        opens = build_choice_field(ui, ens_ui_new_id(ui, label), label, shown ? shown : "", desc);
    }
    ens_ui_id id = ens_ui_last_id(ui);
    ens_ui_rect anchor = ens_ui_last_rect(ui);
    const char *chosen = NULL;
    ens_ui_scope_number(ui, id);
    if (opens) ens_ui_open_popup(ui, label);
    ens_ui_popup_options options = {
        .anchor = anchor,
        .width = fmaxf(anchor.width, desc->allows_any || desc->is_button ? 240 : 120),
        .padding = ens_ui_theme_of(ui)->gap};
    if (ens_ui_popup(ui, label, &options)) {
        ens_ui_choices *choices = ens_ui_owning_state(ui, id, sizeof *choices, release_choices);
        if (choices && opens) gather_choices(ui, choices, current, desc);
        if (choices && !choices->failed && !choices->query.failed) {
            chosen = build_choices(ui, choices, desc, opens, by_pad);
        } else {
            ens_ui_out_of_memory(ui);
            ens_ui_close_popup(ui);
        }
        ens_ui_end(ui);
    }
    ens_ui_end(ui);
    return chosen;
}
