/* Each array and object is first tried on one line. If that fails, it gets a line an item. */
#include "json/layout.h"

#include "base/text.h"
#include "json/blank.h"

enum { LINE_WIDTH = 120, INDENT_WIDTH = 2 };

typedef struct layout_state {
    const ens_json_doc *doc;
    const char *text, *line_end;
    ens_buffer *out;
    size_t at; /* in the text: all before it is written */
    size_t column;
    const ens_json *pieces, *preview_pieces; /* these always get a line an item */
} layout_state;

/* What lies between two items: white space, comments and perhaps a comma. */
typedef struct item_gap {
    size_t end;
    size_t leading; /* comments from here on share their line with what follows */
    bool has_comment, has_line_end, has_blank_line;
} item_gap;

static void put(layout_state *layout, const char *text) {
    ens_buffer_add_string(layout->out, text);
    layout->column += strlen(text);
}

/* Copies the text up to `end`. */
static void put_source(layout_state *layout, size_t end) {
    ens_buffer_add(layout->out, layout->text + layout->at, end - layout->at);
    layout->column += ens_utf8_length(layout->text + layout->at, end - layout->at);
    layout->at = end;
}

static void put_line(layout_state *layout, int depth, bool after_blank_line) {
    if (after_blank_line) put(layout, layout->line_end);
    put(layout, layout->line_end);
    layout->column = (size_t)depth * INDENT_WIDTH;
    ens_buffer_repeat(layout->out, ' ', layout->column);
}

/* Moves over white space, and returns how many line ends it held. */
static size_t skip_lines(const char *text, size_t *at) {
    size_t line_ends = 0;
    for (;;) {
        /* Outside strings and comments, all that is not ASCII is a pasted kind of space. */
        while (ens_is_indent(text[*at]) || (unsigned char)text[*at] >= 0x80) ++*at;
        if (!ens_is_line_end(text[*at])) return line_ends;
        *at += ens_line_end_size(text + *at);
        line_ends++;
    }
}

static bool has_line_end(const char *text, size_t start, size_t end) {
    while (start < end && !ens_is_line_end(text[start])) start++;
    return start < end;
}

static item_gap survey_gap(const char *text, size_t at) {
    item_gap gap = {.leading = at};
    for (;;) {
        size_t line_ends = skip_lines(text, &at);
        if (line_ends > 0 || (text[at] == ',' && !gap.has_line_end)) gap.leading = at;
        gap.has_line_end |= line_ends > 0;
        gap.has_blank_line |= line_ends > 1;
        if (text[at] != ',' && text[at] != '/') break;
        gap.has_comment |= text[at] == '/';
        at = text[at] == ',' ? at + 1 : ens_comment_end(text, at);
    }
    gap.end = at;
    return gap;
}

/* False if it ends its line, or takes several. */
static bool put_comment(layout_state *layout) {
    size_t start = layout->at;
    put_source(layout, ens_comment_end(layout->text, start));
    return layout->text[start + 1] == '*' && !has_line_end(layout->text, start, layout->at);
}

/* The key and its colon, then any comments before the value. False if they take several lines. */
static bool put_key(layout_state *layout, const ens_json *member, int depth) {
    ens_json key = {.start = (uint32_t)layout->at, .type = ENS_JSON_STRING};
    put_source(layout, ens_json_end(layout->doc, &key));
    put(layout, ": ");
    bool is_one_line = true;
    while (layout->at < member->start) {
        const char *next = layout->text + layout->at;
        if (*next != '/') {
            layout->at++;
            continue;
        }
        is_one_line &= put_comment(layout);
        if (next[1] == '/') {
            put_line(layout, depth + 1, false);
        } else {
            put(layout, " ");
        }
    }
    return is_one_line;
}

/* ---- On one line ---- */

static bool put_flat_gap(layout_state *layout, const ens_json *container, size_t index) {
    bool is_first = index == 0, is_last = index == container->count;
    item_gap gap = survey_gap(layout->text, layout->at);
    if (gap.has_comment && gap.has_line_end) return false;
    if (gap.has_blank_line && !is_first && !is_last) return false;
    bool pads = container->type == ENS_JSON_OBJECT && (container->count > 0 || gap.has_comment);
    bool wants_space = !is_first || pads;
    while (layout->at < gap.end) {
        char next = layout->text[layout->at];
        if (next != '/') {
            if (next == ',' && !is_last) put(layout, ",");
            layout->at++;
            continue;
        }
        if (wants_space) put(layout, " ");
        if (!put_comment(layout)) return false;
        wants_space = true;
    }
    if (is_last ? pads : wants_space) put(layout, " ");
    return true;
}

/* False as soon as it is clear that the value needs more than the rest of the line. */
static bool put_flat(layout_state *layout, const ens_json *value) {
    if (value->type < ENS_JSON_ARRAY) {
        put_source(layout, ens_json_end(layout->doc, value));
        return layout->column <= LINE_WIDTH;
    }
    bool is_piece_list = value == layout->pieces || value == layout->preview_pieces;
    if (value->count > 0 && (is_piece_list || value == &layout->doc->root)) return false;
    put_source(layout, layout->at + 1);
    for (size_t i = 0; i < value->count; i++) {
        const ens_json *item = &value->items[i];
        if (layout->column > LINE_WIDTH || !put_flat_gap(layout, value, i)) return false;
        if (item->key && !put_key(layout, item, 0)) return false;
        if (!put_flat(layout, item)) return false;
    }
    if (!put_flat_gap(layout, value, value->count)) return false;
    put_source(layout, layout->at + 1);
    return true;
}

/* Writes `before` and the value, if both fit with room for a comma; else nothing. */
static bool try_flat(layout_state *layout, const char *before, const ens_json *value) {
    layout_state saved = *layout;
    size_t size = layout->out->size;
    put(layout, before);
    layout->at = value->start;
    /* Opening an empty array or object would not shorten its line. */
    bool must_fit = before[0] || ens_json_count(value) > 0;
    if (put_flat(layout, value) && (layout->column < LINE_WIDTH || !must_fit)) return true;
    *layout = saved;
    ens_buffer_truncate(layout->out, size);
    return false;
}

/* ---- A line an item ---- */

/* Moves to the next comment or token, and returns the most line ends in a row on the way. */
static size_t skip_to_comment(layout_state *layout) {
    size_t before = skip_lines(layout->text, &layout->at);
    if (layout->text[layout->at] != ',') return before;
    layout->at++;
    size_t after = skip_lines(layout->text, &layout->at);
    return after > before ? after : before;
}

/* Writes the comments that start before `end`, each on the line that it shared or on its own.
 * Returns whether a blank line follows them; one right after a bracket is dropped. */
static bool put_comments(layout_state *layout, size_t end, int depth, bool after_bracket) {
    for (;;) {
        size_t line_ends = skip_to_comment(layout);
        bool is_blank = line_ends > 1 && !after_bracket;
        if (layout->at >= end) return is_blank;
        if (line_ends > 0) {
            put_line(layout, depth, is_blank);
        } else if (layout->column > 0) {
            put(layout, " ");
        }
        put_comment(layout);
        after_bracket = false;
    }
}

static void put_leading_comments(layout_state *layout, size_t end) {
    for (; layout->at < end; skip_to_comment(layout)) {
        put_comment(layout);
        put(layout, " ");
    }
}

/* Numbers, and short arrays of them such as positions, fill their lines. */
static bool is_numeric(const ens_json *array, int levels) {
    ENS_JSON_EACH (item, array) {
        if (item->type != ENS_JSON_NUMBER && (levels == 1 || !is_numeric(item, levels - 1))) {
            return false;
        }
    }
    return array->type == ENS_JSON_ARRAY;
}

static void put_value(layout_state *layout, const ens_json *value, int depth) {
    if (value->type < ENS_JSON_ARRAY) {
        put_source(layout, ens_json_end(layout->doc, value));
        return;
    }
    if (try_flat(layout, "", value)) return;
    bool fills = is_numeric(value, 2);
    put_source(layout, layout->at + 1);
    for (size_t i = 0; i < value->count; i++) {
        const ens_json *item = &value->items[i];
        item_gap gap = survey_gap(layout->text, layout->at);
        if (i > 0) put(layout, ",");
        bool is_plain = i > 0 && !gap.has_comment && !gap.has_blank_line;
        if (fills && is_plain && try_flat(layout, " ", item)) continue;
        put_line(layout, depth + 1, put_comments(layout, gap.leading, depth + 1, i == 0));
        put_leading_comments(layout, gap.end);
        if (item->key) put_key(layout, item, depth + 1);
        put_value(layout, item, depth + 1);
    }
    put_comments(layout, survey_gap(layout->text, layout->at).end, depth + 1, value->count == 0);
    put_line(layout, depth, false);
    put_source(layout, layout->at + 1);
}

void ens_json_lay_out(const ens_json_doc *doc, ens_buffer *text) {
    const ens_json *root = &doc->root;
    layout_state layout = {.doc = doc,
                           .text = doc->text.bytes,
                           .line_end = ens_json_line_end(doc),
                           .out = text,
                           .pieces = ens_json_get(root, "pieces"),
                           .preview_pieces = ens_json_find(root, "/preview/pieces")};
    skip_lines(layout.text, &layout.at);
    if (layout.at < root->start) put_line(&layout, 0, put_comments(&layout, root->start, 0, true));
    put_value(&layout, root, 0);
    put_comments(&layout, doc->text.size, 0, false);
    put_line(&layout, 0, false);
}
