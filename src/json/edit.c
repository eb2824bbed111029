/* Each edit becomes a few splices of the text, which are then sorted and applied together. */
#include "json/edit.h"

#include "base/report.h"
#include "json/blank.h"
#include "json/edit_plan.h"
#include "json/writer.h"

enum { FARTHEST_LINE_START = 256, MOST_MEMBERS_IMITATED = 64 };

typedef struct text_span {
    size_t start, end;
} text_span;

typedef struct text_splice {
    text_span old;
    size_t order; /* among those at one offset */
    size_t added_from, added_size;
} text_splice;

typedef struct text_editor {
    ens_json_doc *doc;
    const char *text;
    const ens_json_doc *whole; /* that `doc` is a part of, and whose habits are followed */
    int depth;                 /* of `doc` in that */
    const char *line_end;      /* NULL until one is needed */
    ens_report *report;
    ens_arena arena;
    ENS_ARRAY(text_splice) splices;
    ens_buffer added;
} text_editor;

/* The indentation of a line of the document, and so many levels more. */
typedef struct indentation {
    text_span base;
    int levels;
} indentation;

/* Whatever is then appended to `added`, up to the next splice, takes the place of the span. */
static void splice(text_editor *editor, size_t start, size_t end) {
    text_splice made = {{start, end}, editor->splices.count, editor->added.size, 0};
    if (!ens_array_push(&editor->arena.alloc, &editor->splices, made)) editor->arena.failed = true;
}

/* ---- The habits of the text ---- */

static size_t skip_indent(const char *text, size_t at) {
    while (ens_is_indent(text[at])) at++;
    return at;
}

static size_t skip_white(const char *text, size_t at) {
    while (ens_is_indent(text[at]) || ens_is_line_end(text[at])) at++;
    return at;
}

static size_t back_over_indent(const char *text, size_t at) {
    while (at > 0 && ens_is_indent(text[at - 1])) at--;
    return at;
}

static bool starts_line(const char *text, size_t at) {
    at = back_over_indent(text, at);
    return at > 0 && ens_is_line_end(text[at - 1]);
}

static bool is_closer(char character) {
    return character == ']' || character == '}';
}

/* The end of the comments that follow on the same line; `at` if there are none. */
static size_t skip_line_comments(const char *text, size_t at) {
    while (text[skip_indent(text, at)] == '/') at = ens_comment_end(text, skip_indent(text, at));
    return at;
}

/* None on a very long line, which is not searched again for each edit. */
static indentation indentation_at(const char *text, size_t at) {
    size_t start = back_over_indent(text, at), from = start;
    for (; start > 0 && !ens_is_line_end(text[start - 1]); start--) {
        if (from - start > FARTHEST_LINE_START) return (indentation){0};
    }
    return (indentation){.base = {start, skip_indent(text, start)}};
}

/* Where the item's comma is; 0 if it has none. */
static size_t comma_after(const ens_json_doc *doc, const ens_json *item) {
    size_t at = ens_json_skip_blank(doc, ens_json_end(doc, item));
    return doc->text.bytes[at] == ',' ? at : 0;
}

static bool has_trailing_comma(const ens_json_doc *doc, const ens_json *container) {
    size_t count = ens_json_count(container);
    return count > 0 && comma_after(doc, &container->items[count - 1]) != 0;
}

static bool has_a_line_an_item(const ens_json_doc *doc, const ens_json *value) {
    return ens_json_count(value) > 0 &&
           starts_line(doc->text.bytes, ens_json_item_start(doc, value, 0));
}

/* Whether colons and commas are followed by a space: there, or else in the document. */
static bool is_spaced(const text_editor *editor, const ens_json *container) {
    if (container->count > 1) return !strchr(",:", editor->text[container->items[1].start - 1]);
    const ens_json *member = ens_json_at(container, 0);
    if (ens_json_key(member)) return editor->text[member->start - 1] != ':';
    member = ens_json_at(&editor->whole->root, 0);
    return !ens_json_key(member) || editor->whole->text.bytes[member->start - 1] != ':';
}

/* ---- New text ---- */

static void add_span(text_editor *editor, const char *text, text_span span) {
    ens_buffer_add(&editor->added, text + span.start, span.end - span.start);
}

static void add_line(text_editor *editor, indentation indent) {
    const ens_json_doc *whole = editor->whole;
    if (!editor->line_end) editor->line_end = ens_json_line_end(whole);
    ens_buffer_add_string(&editor->added, editor->line_end);
    add_span(editor, editor->text, indent.base);
    for (int i = 0; i < indent.levels; i++) {
        if (has_a_line_an_item(whole, &whole->root)) {
            size_t first = ens_json_item_start(whole, &whole->root, 0);
            add_span(editor, whole->text.bytes, indentation_at(whole->text.bytes, first).base);
        } else {
            ens_buffer_add_string(&editor->added, "  ");
        }
    }
}

/* The value as it was typed, with its further lines indented to suit their place. */
static void add_as_typed(text_editor *editor, const ens_json_doc *from, const ens_json *value,
                         indentation indent) {
    const char *text = from->text.bytes;
    text_span line = {value->start, value->start};
    for (size_t end = ens_json_end(from, value); line.end < end;) {
        size_t line_end_size = ens_line_end_size(text + line.end);
        if (line_end_size == 0) {
            line.end++;
            continue;
        }
        add_span(editor, text, line);
        line.start = line.end += line_end_size;
        add_line(editor, ens_is_line_end(text[line.start]) ? (indentation){0} : indent);
    }
    add_span(editor, text, line);
}

static bool has_own_layout(const ens_json_doc *doc) {
    const char *text = doc->text.bytes;
    for (size_t at = doc->root.start, end = ens_json_end(doc, &doc->root); at < end; at++) {
        if (text[at] == '/' || ens_is_line_end(text[at])) return true;
        if (text[at] != '"') continue;
        at = ens_json_end(doc, &(ens_json){.start = (uint32_t)at, .type = ENS_JSON_STRING}) - 1;
    }
    return false;
}

/* Breaks the value into lines where `model`, a value of the document, is broken. */
static void add_like(text_editor *editor, const ens_json_doc *from, const ens_json *value,
                     const ens_json *model, indentation indent) {
    bool has_model = model && model->type == value->type && model->count > 0;
    if (!has_model || ens_json_count(value) == 0 || !has_a_line_an_item(editor->doc, model)) {
        add_as_typed(editor, from, value, indent);
        return;
    }
    bool is_object = value->type == ENS_JSON_OBJECT;
    bool ends_in_comma = has_trailing_comma(editor->doc, model);
    indentation inner = {indent.base, indent.levels + 1};
    ens_buffer_add_char(&editor->added, is_object ? '{' : '[');
    for (size_t i = 0; i < value->count; i++) {
        const ens_json *item = &value->items[i], *item_model = ens_json_at(model, 0);
        add_line(editor, inner);
        if (is_object) {
            ens_buffer_add_quoted(&editor->added, item->key);
            ens_buffer_add_string(&editor->added, ": ");
            if (model->count > MOST_MEMBERS_IMITATED) {
                item_model = NULL;
            } else {
                item_model = ens_json_get(model, item->key);
            }
        }
        add_like(editor, from, item, item_model, inner);
        if (i + 1 < value->count || ends_in_comma) ens_buffer_add_char(&editor->added, ',');
    }
    add_line(editor, indent);
    ens_buffer_add_char(&editor->added, is_object ? '}' : ']');
}

static void add_value(text_editor *editor, const ens_json_doc *value, const ens_json *model,
                      indentation indent) {
    add_like(editor, value, &value->root, has_own_layout(value) ? NULL : model, indent);
}

static int depth_of(const ens_json *value) {
    int deepest = 0;
    ENS_JSON_EACH (item, value) {
        int depth = depth_of(item);
        if (depth > deepest) deepest = depth;
    }
    return deepest + (value->type >= ENS_JSON_ARRAY);
}

/* NULL after "bad-edit", or if memory runs out. */
static ens_json_doc *read_edit_value(text_editor *editor, const ens_planned_edit *plan) {
    const ens_edit *edit = plan->edit;
    ens_report faults = {.alloc = editor->arena.alloc};
    ens_json_doc *value =
        ens_json_parse(&faults.alloc, "", edit->json, strlen(edit->json), &faults);
    bool is_usable = value && faults.errors == 0;
    if (faults.out_of_memory) {
        editor->arena.failed = true;
    } else if (!is_usable) {
        ens_refuse_edit(editor->doc, edit, editor->report,
                        "its value is not JSON: ", faults.problems[0].message);
    } else if (editor->depth + plan->depth + depth_of(&value->root) > ENS_JSON_MAX_DEPTH) {
        is_usable = ens_refuse_edit(editor->doc, edit, editor->report,
                                    "arrays and objects would nest more than 128 deep", "");
    }
    ens_report_free(&faults);
    if (is_usable) return value;
    ens_json_free(value);
    return NULL;
}

/* ---- Setting ---- */

static bool is_array_of_numbers(const ens_json *value) {
    ENS_JSON_EACH (item, value) {
        if (item->type != ENS_JSON_NUMBER) return false;
    }
    return value->type == ENS_JSON_ARRAY;
}

static bool set_value(text_editor *editor, const ens_planned_edit *plan) {
    ens_json_doc *value = read_edit_value(editor, plan);
    if (!value) return false;
    const ens_json *old = plan->target, *root = &value->root;
    if (old->type == ENS_JSON_ARRAY && old->count == root->count && is_array_of_numbers(root)) {
        for (size_t i = 0; i < old->count; i++) {
            if (ens_json_equal(&old->items[i], &root->items[i])) continue;
            splice(editor, old->items[i].start, ens_json_end(editor->doc, &old->items[i]));
            add_as_typed(editor, value, &root->items[i], (indentation){0});
        }
    } else {
        splice(editor, old->start, ens_json_end(editor->doc, old));
        add_value(editor, value, old, indentation_at(editor->text, old->start));
    }
    ens_json_free(value);
    return true;
}

/* ---- Removing ---- */

/* Takes white space with the span, so that neither an empty line nor a double gap is left. */
static void remove_span(text_editor *editor, text_span span) {
    const char *text = editor->text;
    size_t before = back_over_indent(text, span.start), after = skip_indent(text, span.end);
    bool is_first_on_line = starts_line(text, span.start);
    if (ens_is_line_end(text[after])) {
        if (is_first_on_line) before -= ens_line_end_size(text + before - 2) == 2 ? 2 : 1;
        splice(editor, before, after);
    } else if (is_closer(text[after])) {
        splice(editor, is_first_on_line ? span.start : before, span.end);
    } else {
        splice(editor, span.start, after);
    }
}

/* Removes the items from `first` up to `end`, each with its comma. Comments between them stay. */
static void remove_items(text_editor *editor, const ens_json *container, size_t first, size_t end,
                         bool empties) {
    const char *text = editor->text;
    text_span span = {ens_json_item_start(editor->doc, container, first), 0};
    for (size_t i = first; i < end; i++) {
        span.end = ens_json_end(editor->doc, &container->items[i]);
        size_t comma = comma_after(editor->doc, &container->items[i]);
        if (comma && comma == skip_white(text, span.end)) span.end = comma + 1;
        size_t next = ens_json_item_start(editor->doc, container, i + 1);
        bool adjoins_next = skip_white(text, span.end) == next;
        if (i + 1 < end && adjoins_next) continue;
        if (empties && adjoins_next && skip_white(text, container->start + 1) == span.start) {
            splice(editor, container->start + 1, next);
        } else {
            remove_span(editor, span);
        }
        if (comma >= span.end) splice(editor, comma, comma + 1);
        span.start = next;
    }
}

/* ---- Adding ---- */

/* Where, and in what style, new items go. */
typedef struct insertion_site {
    size_t at;
    const ens_json *model;
    indentation indent;
    bool on_own_lines;
    bool pads_first;    /* on one line, whether a space goes before the first new item */
    bool pads_last;     /* and after the last */
    bool closes_line;   /* the closing bracket needs a line of its own */
    bool ends_in_comma; /* the last new item gets a comma */
} insertion_site;

static insertion_site site_in_empty(const text_editor *editor, const ens_json *container,
                                    const ens_edit *first) {
    const char *text = editor->text;
    const ens_json *root = &editor->whole->root;
    insertion_site site = {.at = container->start + 1,
                           .indent = indentation_at(text, container->start)};
    size_t line_rest = skip_indent(text, skip_line_comments(text, site.at));
    size_t after = ens_json_end(editor->doc, container);
    after = skip_indent(text, skip_line_comments(text, after + (text[after] == ',')));
    /* `"pieces": []` on a line of its own opens up for its first object. */
    site.closes_line = is_closer(text[line_rest]) && ens_is_line_end(text[after]) &&
                       has_a_line_an_item(editor->whole, root) &&
                       first->json[skip_white(first->json, 0)] == '{';
    site.on_own_lines = site.closes_line || ens_is_line_end(text[line_rest]);
    site.pads_first = text[site.at] == ' ';
    if (site.on_own_lines) {
        site.at = site.closes_line ? skip_line_comments(text, site.at) : line_rest;
        site.indent.levels = 1;
        site.ends_in_comma = has_trailing_comma(editor->whole, root);
    }
    return site;
}

/* New items go right after the item before them, or after the opening bracket, so that comments
 * stay with their items: one that ends a line, and one above the next item. */
static insertion_site site_after(const text_editor *editor, const ens_json *container,
                                 const ens_json *previous, bool is_last) {
    const char *text = editor->text;
    insertion_site site = {.at = container->start + 1,
                           .model = previous ? previous : container->items,
                           .ends_in_comma = !is_last || has_trailing_comma(editor->doc, container)};
    if (previous) {
        size_t comma = comma_after(editor->doc, previous);
        site.at = comma ? comma + 1 : ens_json_end(editor->doc, previous);
    }
    size_t model_start =
        ens_json_item_start(editor->doc, container, (size_t)(site.model - container->items));
    size_t comments_end = skip_line_comments(text, site.at);
    size_t line_rest = skip_indent(text, comments_end);
    bool ends_line = ens_is_line_end(text[line_rest]), closes = is_closer(text[line_rest]);
    site.indent = indentation_at(text, model_start);
    site.on_own_lines = starts_line(text, model_start) && (ends_line || closes);
    site.pads_first = previous ? is_spaced(editor, container) : text[site.at] == ' ';
    site.pads_last = !previous && !is_last && !site.pads_first && is_spaced(editor, container);
    if (closes) site.at = comments_end;
    if (ends_line && site.on_own_lines) site.at = line_rest;
    return site;
}

static void add_key(text_editor *editor, const ens_json *container, const char *key) {
    const ens_json *member = ens_json_at(container, 0);
    bool has_space = member ? editor->text[member->start - 1] != ':' : is_spaced(editor, container);
    ens_buffer_add_quoted(&editor->added, key);
    ens_buffer_add_string(&editor->added, has_space ? ": " : ":");
}

/* Writes the additions among the plans, which all go to one site. */
static bool add_items(text_editor *editor, const ens_planned_edit *plans, size_t count,
                      insertion_site site) {
    splice(editor, site.at, site.at);
    bool is_first = true, spaced = is_spaced(editor, plans->container);
    for (const ens_planned_edit *plan = plans; plan < plans + count; plan++) {
        if (plan->target) continue;
        ens_json_doc *value = read_edit_value(editor, plan);
        if (!value) return false;
        if (!is_first) ens_buffer_add_char(&editor->added, ',');
        if (site.on_own_lines) {
            add_line(editor, site.indent);
        } else if (is_first ? site.pads_first : spaced) {
            ens_buffer_add_char(&editor->added, ' ');
        }
        if (plan->key) add_key(editor, plan->container, plan->key);
        add_value(editor, value, site.model, site.indent);
        ens_json_free(value);
        is_first = false;
    }
    if (site.ends_in_comma) ens_buffer_add_char(&editor->added, ',');
    if (site.pads_last && !site.on_own_lines) ens_buffer_add_char(&editor->added, ' ');
    if (site.closes_line) add_line(editor, (indentation){.base = site.indent.base});
    return true;
}

/* ---- All together ---- */

/* The plans remove the items from the first one's index up to `end`, and add others there. */
static bool replace_run(text_editor *editor, const ens_planned_edit *plans, size_t count,
                        size_t end) {
    const ens_json *container = plans->container;
    size_t first = plans->index;
    bool adds = count > end - first, is_last = end == container->count;
    const ens_json *previous = first > 0 ? &container->items[first - 1] : NULL;
    if (previous && is_last) {
        size_t comma = comma_after(editor->doc, previous);
        if (adds && !comma) {
            size_t at = ens_json_end(editor->doc, previous);
            splice(editor, at, at);
            ens_buffer_add_char(&editor->added, ',');
        } else if (!adds && !has_trailing_comma(editor->doc, container)) {
            splice(editor, comma, comma + 1);
        }
    }
    if (first < end) remove_items(editor, container, first, end, !adds && !previous && is_last);
    if (!adds) return true;
    return add_items(editor, plans, count,
                     container->count ? site_after(editor, container, previous, is_last)
                                      : site_in_empty(editor, container, plans->edit));
}

static bool sets_value(const ens_planned_edit *plan) {
    return plan->target && plan->edit->op == ENS_EDIT_SET;
}

static bool make_splices(text_editor *editor, const ens_planned_edit *plans, size_t count) {
    for (size_t i = 0; i < count && !editor->arena.failed;) {
        const ens_planned_edit *first = &plans[i];
        if (sets_value(first)) {
            if (!set_value(editor, &plans[i++])) return false;
            continue;
        }
        size_t end = first->index;
        for (; i < count && plans[i].container == first->container && plans[i].index == end &&
               !sets_value(&plans[i]);
             i++) {
            end += plans[i].target != NULL;
        }
        if (!replace_run(editor, first, (size_t)(&plans[i] - first), end)) return false;
    }
    return true;
}

/* At one offset, what only adds comes before what replaces. */
static int compare_splices(const void *left, const void *right) {
    const text_splice *a = left, *b = right;
    if (a->old.start != b->old.start) return a->old.start < b->old.start ? -1 : 1;
    if (a->old.end != b->old.end) return a->old.end < b->old.end ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* Puts the splices in order, in the arena. */
static ens_splice_list list_splices(text_editor *editor, ens_arena *arena) {
    text_splice *splices = editor->splices.items;
    size_t count = editor->splices.count, reached = 0;
    for (size_t i = 0; i < count; i++) {
        size_t added_end = i + 1 < count ? splices[i + 1].added_from : editor->added.size;
        splices[i].added_size = added_end - splices[i].added_from;
    }
    ens_sort(splices, count, sizeof *splices, compare_splices);
    ens_splice *list = ENS_NEW(arena, ens_splice, count);
    const char *added = ens_arena_text(arena, ens_buffer_text(&editor->added), editor->added.size);
    if (!list || !added) return (ens_splice_list){0};
    for (size_t i = 0; i < count; i++) {
        /* Two removals may both claim the white space between them. */
        size_t start = splices[i].old.start > reached ? splices[i].old.start : reached;
        reached = splices[i].old.end > start ? splices[i].old.end : start;
        list[i] = (ens_splice){start, reached - start, added + splices[i].added_from,
                               splices[i].added_size};
    }
    return (ens_splice_list){list, count};
}

bool ens_part_splices(ens_json_part part, const ens_edit *edits, size_t count, ens_arena *arena,
                      ens_splice_list *splices, ens_report *report) {
    ens_json_doc *doc = part.doc;
    text_editor editor = {.doc = doc,
                          .text = doc->text.bytes,
                          .whole = part.whole,
                          .depth = part.depth,
                          .report = report,
                          .arena.alloc = doc->arena.alloc,
                          .added.alloc = doc->arena.alloc};
    const ens_planned_edit *plans = ens_plan_edits(doc, edits, count, &editor.arena, report);
    bool is_done = plans && make_splices(&editor, plans, count);
    bool has_memory = !editor.arena.failed && !editor.added.failed;
    *splices = is_done && has_memory ? list_splices(&editor, arena) : (ens_splice_list){0};
    if (!has_memory || (is_done && !splices->items)) is_done = ens_report_out_of_memory(report);
    ens_array_free(&editor.arena.alloc, &editor.splices);
    ens_buffer_free(&editor.added);
    ens_arena_free(&editor.arena);
    return is_done;
}

bool ens_json_splices(ens_json_doc *doc, const ens_edit *edits, size_t count, ens_arena *arena,
                      ens_splice_list *splices, ens_report *report) {
    if (doc->grafts.count > 0)
        return ens_grafted_splices(doc, edits, count, arena, splices, report);
    return ens_part_splices((ens_json_part){doc, doc, 0}, edits, count, arena, splices, report);
}

bool ens_splices_fit(ens_splice_list splices, size_t text_size) {
    size_t reached = 0;
    for (size_t i = 0; i < splices.count; i++) {
        const ens_splice *next = &splices.items[i];
        if (next->at < reached || next->at > text_size || next->removed > text_size - next->at)
            return false;
        reached = next->at + next->removed;
    }
    return true;
}

void ens_add_spliced(ens_buffer *out, const char *text, size_t from, size_t to,
                     ens_splice_list splices) {
    for (size_t i = 0; i < splices.count; i++) {
        const ens_splice *next = &splices.items[i];
        ens_buffer_add(out, text + from, next->at - from);
        ens_buffer_add(out, next->text, next->size);
        from = next->at + next->removed;
    }
    ens_buffer_add(out, text + from, to - from);
}

void ens_json_add_spliced(ens_buffer *out, const ens_json_doc *doc, size_t from, size_t to,
                          ens_splice_list splices) {
    for (size_t i = 0; i < splices.count; i++) {
        const ens_splice *next = &splices.items[i];
        ens_json_add_text(doc, from, next->at - from, out);
        ens_buffer_add(out, next->text, next->size);
        from = next->at + next->removed;
    }
    ens_json_add_text(doc, from, to - from, out);
}

bool ens_json_edit(ens_json_doc *doc, const ens_edit *edits, size_t count, ens_buffer *text,
                   ens_report *report) {
    ens_arena arena = {.alloc = doc->arena.alloc};
    ens_splice_list splices;
    size_t size_before = text->size;
    bool is_done = ens_json_splices(doc, edits, count, &arena, &splices, report);
    if (is_done) ens_json_add_spliced(text, doc, 0, ens_json_text_size(doc), splices);
    if (text->failed) {
        ens_buffer_truncate(text, size_before);
        is_done = ens_report_out_of_memory(report);
    }
    ens_arena_free(&arena);
    return is_done;
}
