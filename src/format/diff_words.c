/* A difference in a designer's words. */
#include "format/diff.h"

#include "base/math.h"
#include "base/number.h"
#include "base/text.h"
#include "format/cells.h"
#include "format/pairing.h"
#include "json/writer.h"

enum { LONGEST_VALUE_SAID = 60, SAID_BEFORE_A_CHANGE = 20 };

static ens_buffer value_as_text(const ens_buffer *sentence, const ens_json *value) {
    ens_buffer text = {.alloc = sentence->alloc};
    ens_json_writer writer = {.out = &text};
    ens_write_value(&writer, NULL, value);
    return text;
}

/* Frees the text. */
static void say_excerpt(ens_buffer *sentence, ens_buffer *text, size_t from) {
    const char *bytes = ens_buffer_text(text);
    size_t end = text->size - from > LONGEST_VALUE_SAID ? from + LONGEST_VALUE_SAID : text->size;
    while (end > from && ens_utf8_continues(bytes[end])) end--;
    ens_buffer_format(sentence, "%s%.*s%s", from > 0 ? "..." : "", (int)(end - from), bytes + from,
                      end < text->size ? "..." : "");
    sentence->failed |= text->failed;
    ens_buffer_free(text);
}

static void say_value(ens_buffer *sentence, const ens_json *value) {
    ens_buffer text = value_as_text(sentence, value);
    say_excerpt(sentence, &text, 0);
}

static ens_buffer version_as_text(const ens_buffer *sentence, const ens_json *value,
                                  ens_slice digits) {
    if (digits.size == 0) return value_as_text(sentence, value);
    ens_buffer text = {.alloc = sentence->alloc};
    ens_buffer_add(&text, digits.at, digits.size);
    return text;
}

static void say_first_changed_item(ens_buffer *sentence, const ens_json *before,
                                   const ens_json *after) {
    if (!ens_json_is(before, ENS_JSON_ARRAY) || !ens_json_is(after, ENS_JSON_ARRAY)) return;
    size_t i = 0;
    while (i < before->count && i < after->count &&
           ens_json_equal(&before->items[i], &after->items[i]))
        i++;
    ens_buffer_format(sentence, " at item %zu", i + 1);
}

/* Long values are quoted from just before where they part, or both might read the same. */
static void say_change(ens_buffer *sentence, const ens_difference *difference) {
    const ens_json *before = difference->before, *after = difference->after;
    ens_buffer was = version_as_text(sentence, before, difference->digits[0]);
    ens_buffer now = version_as_text(sentence, after, difference->digits[1]);
    size_t shared = 0, from = 0;
    while (shared < was.size && shared < now.size && was.bytes[shared] == now.bytes[shared])
        shared++;
    bool is_long = was.size > LONGEST_VALUE_SAID || now.size > LONGEST_VALUE_SAID;
    if (is_long && shared > LONGEST_VALUE_SAID - SAID_BEFORE_A_CHANGE)
        from = shared - SAID_BEFORE_A_CHANGE;
    while (from > 0 && ens_utf8_continues(was.bytes[from])) from--;
    ens_buffer_add_string(sentence, " changed");
    if (from > 0) say_first_changed_item(sentence, before, after);
    ens_buffer_add_string(sentence, " from ");
    say_excerpt(sentence, &was, from);
    ens_buffer_add_string(sentence, " to ");
    say_excerpt(sentence, &now, from);
}

/* To three places, but never rounded away. */
static ens_number_text rounded_amount(double amount) {
    if (amount < 0.0005) return ens_number_float((float)amount);
    return ens_number(amount < 1e12 ? floor(amount * 1000 + 0.5) / 1000 : amount);
}

/* An absent position or rotation is zeros. */
static bool read_vector_change(const ens_difference *difference, ens_vec3 *change) {
    double before[3] = {0}, after[3] = {0};
    if (difference->before && !ens_json_numbers(difference->before, before, 3)) return false;
    if (difference->after && !ens_json_numbers(difference->after, after, 3)) return false;
    *change = (ens_vec3){after[0] - before[0], after[1] - before[1], after[2] - before[2]};
    double length = ens_vec3_length(*change);
    return length > 0 && isfinite(length);
}

static bool say_move(const ens_difference *difference, ens_buffer *sentence) {
    ens_vec3 change;
    if (!read_vector_change(difference, &change)) return false;
    ens_buffer_format(sentence, "%s moved %s m", difference->subject,
                      rounded_amount(ens_vec3_length(change)).text);
    if (change.x == 0 && change.z == 0) {
        ens_buffer_add_string(sentence, change.y > 0 ? " up" : " down");
    }
    return true;
}

/* The angle of the one turn that leads from the old rotation to the new. */
static bool say_turn(const ens_difference *difference, ens_buffer *sentence) {
    ens_vec3 change, zero = {0};
    if (!read_vector_change(difference, &change)) return false;
    ens_quat before = ens_quat_from_degrees(ens_as_vec3(difference->before, zero));
    ens_quat turn = ens_quat_mul(ens_quat_from_degrees(ens_as_vec3(difference->after, zero)),
                                 (ens_quat){-before.x, -before.y, -before.z, before.w});
    double sine = ens_vec3_length((ens_vec3){turn.x, turn.y, turn.z});
    double degrees = 2 * ens_atan2_degrees(sine, fabs(turn.w));
    if (!(degrees >= 0.0005)) return false;
    ens_number_text amount = rounded_amount(degrees);
    ens_buffer_format(sentence, "%s turned %s degree%s", difference->subject, amount.text,
                      ens_same(amount.text, "1") ? "" : "s");
    return true;
}

static void say_field(const ens_difference *difference, ens_buffer *sentence) {
    const char *subject = difference->subject, *field = difference->field;
    if (!subject[0] && !field[0]) subject = "the file";
    ens_buffer_format(sentence, "%s%s%s", subject, subject[0] && field[0] ? ": " : "", field);
}

static void say_cells(ens_buffer *sentence, const char *verb, double count) {
    if (count == 0) return;
    ens_buffer_format(sentence, " %s %s cell%s", verb, ens_number(count).text,
                      count == 1 ? "" : "s");
}

static bool say_area(const ens_difference *difference, ens_buffer *sentence) {
    const ens_json *areas[] = {difference->after, NULL, difference->before};
    if (!ens_list_is_cells(ens_list_kind_of(difference->owner, areas, 3))) return false;
    ens_arena arena = {.alloc = sentence->alloc};
    ens_cell_grid grid;
    bool is_counted = ens_cell_grid_begin(&grid, &arena, areas);
    if (is_counted) {
        double added, removed;
        ens_cell_grid_count(&grid, &added, &removed);
        say_field(difference, sentence);
        say_cells(sentence, "gained", added);
        say_cells(sentence, added > 0 ? "and lost" : "lost", removed);
        if (added + removed == 0) ens_buffer_add_string(sentence, " has the same cells, redrawn");
    }
    sentence->failed |= arena.failed;
    ens_arena_free(&arena);
    return is_counted;
}

static bool say_pose(const ens_difference *difference, ens_buffer *sentence) {
    const char *field = difference->field;
    if (!difference->subject[0]) return false;
    if (ens_same(field, "at") || ens_same(field, "position")) return say_move(difference, sentence);
    return (ens_same(field, "rot") || ens_same(field, "facing")) && say_turn(difference, sentence);
}

static void say_new_item(const ens_json *item, ens_buffer *sentence) {
    ens_buffer_add_string(sentence, " was added");
    const ens_json *at = ens_json_get(item, "at");
    if (!at) return;
    ens_buffer_add_string(sentence, " at ");
    say_value(sentence, at);
}

void ens_describe_difference(const ens_difference *difference, ens_buffer *sentence) {
    const ens_json *before = difference->before, *after = difference->after;
    if (difference->kind == ENS_DIFF_RENAMED && ens_json_is(after, ENS_JSON_STRING)) {
        ens_buffer_format(sentence, "%s was renamed to %s", difference->subject, after->string);
        return;
    }
    if (say_pose(difference, sentence) || say_area(difference, sentence)) return;
    say_field(difference, sentence);
    if (difference->kind == ENS_DIFF_REORDERED) {
        ens_buffer_add_string(sentence, " changed order");
    } else if (!after) {
        ens_buffer_add_string(sentence, " was removed");
    } else if (!before && !difference->field[0]) {
        say_new_item(after, sentence);
    } else if (!before) {
        ens_buffer_add_string(sentence, " was set to ");
        say_value(sentence, after);
    } else {
        say_change(sentence, difference);
    }
}
