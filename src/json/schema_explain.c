/* What a value got wrong, in a level designer's words. */
#include "base/number.h"
#include "base/text.h"
#include "json/schema_node.h"
#include "json/writer.h"

#include <math.h>
#include <string.h>

enum { LONGEST_QUOTE = 48, MOST_CHOICES_NAMED = 12 };

/* The value as JSON, cut short if it is long. */
static void add_quote(ens_buffer *message, const ens_json *value) {
    size_t limit = message->size + LONGEST_QUOTE;
    ens_json_writer writer = {.out = message};
    ens_write_value(&writer, NULL, value);
    if (message->size <= limit) return;
    while (ens_utf8_continues(message->bytes[limit])) limit--;
    ens_buffer_truncate(message, limit);
    ens_buffer_add_string(message, "...");
}

static void add_actual(ens_buffer *message, const ens_json *value) {
    ens_buffer_add_string(message, ", not ");
    if (value->type >= ENS_JSON_ARRAY || !isfinite(ens_as_number(value, 0))) {
        ens_buffer_add_string(message, ens_json_type_name(value));
    } else {
        add_quote(message, value);
    }
}

static const char *list_separator(size_t index, size_t count) {
    if (index == 0) return "";
    return index + 1 == count ? " or " : ", ";
}

static void explain_types(ens_buffer *message, unsigned types, const ens_json *value) {
    const char *names[6];
    size_t count = 0;
    if (types & ENS_TYPE_NUMBER) {
        names[count++] = types & ENS_TYPE_FRACTION ? "a number" : "a whole number";
    }
    if (types & 1 << ENS_JSON_STRING) names[count++] = "a string";
    if (types & 1 << ENS_JSON_ARRAY) names[count++] = "an array";
    if (types & 1 << ENS_JSON_OBJECT) names[count++] = "an object";
    if (types & 1 << ENS_JSON_NULL) names[count++] = "null";
    if (types & 1 << ENS_JSON_BOOL) names[count++] = "true or false";
    ens_buffer_add_string(message, count ? "must be " : "is not allowed here");
    for (size_t i = 0; i < count; i++) {
        ens_buffer_format(message, "%s%s", list_separator(i, count), names[i]);
    }
    if (count == 0) return;
    if (value->type == ENS_JSON_STRING) {
        ens_buffer_add_string(message, ", not the string ");
        add_quote(message, value);
    } else {
        add_actual(message, value);
    }
}

static void explain_choices(ens_buffer *message, const ens_json *choices, size_t count,
                            const ens_json *value) {
    if (count == 0) {
        ens_buffer_add_string(message, "is not allowed here");
        return;
    }
    ens_buffer_add_string(message, "must be ");
    for (size_t i = 0; i < count && i < MOST_CHOICES_NAMED; i++) {
        ens_buffer_add_string(message, list_separator(i, count));
        add_quote(message, &choices[i]);
    }
    if (count > MOST_CHOICES_NAMED) {
        ens_buffer_format(message, " or %u more", (unsigned)(count - MOST_CHOICES_NAMED));
    }
    add_actual(message, value);
}

static void explain_bound(ens_buffer *message, const char *relation, double bound,
                          const ens_json *value) {
    ens_buffer_format(message, "must be %s %s", relation, ens_number(bound).text);
    add_actual(message, value);
}

static void explain_size(ens_buffer *message, double least, double most, size_t size,
                         const char *unit) {
    bool is_short = (double)size < least;
    double bound = is_short ? least : most;
    if (size == 0 && least == 1 && most > 1) {
        ens_buffer_add_string(message, "must not be empty");
        return;
    }
    const char *relation = is_short ? "at least " : "at most ";
    ens_buffer_format(message, "must have %s%s %s%s, not %u", least == most ? "" : relation,
                      ens_number(bound).text, unit, bound == 1 ? "" : "s", (unsigned)size);
}

void ens_schema_explain(const ens_schema_node *node, ens_schema_rule rule, const ens_json *value,
                        ens_buffer *message) {
    switch (rule) {
    case ENS_RULE_NONE: break;
    case ENS_RULE_TYPE: explain_types(message, node->types, value); break;
    case ENS_RULE_CONST: explain_choices(message, node->constant, 1, value); break;
    case ENS_RULE_ENUM:
        explain_choices(message, node->choices->items, node->choices->count, value);
        break;
    case ENS_RULE_FINITE: ens_buffer_add_string(message, "is too large a number"); break;
    case ENS_RULE_MINIMUM: explain_bound(message, "at least", node->minimum, value); break;
    case ENS_RULE_MAXIMUM: explain_bound(message, "at most", node->maximum, value); break;
    case ENS_RULE_EXCLUSIVE_MINIMUM:
        explain_bound(message, "above", node->exclusive_minimum, value);
        break;
    case ENS_RULE_EXCLUSIVE_MAXIMUM:
        explain_bound(message, "below", node->exclusive_maximum, value);
        break;
    case ENS_RULE_MULTIPLE_OF:
        explain_bound(message, "a multiple of", node->multiple_of, value);
        break;
    case ENS_RULE_LENGTH:
        explain_size(message, node->min_length, node->max_length,
                     ens_utf8_length(value->string, strlen(value->string)), "character");
        break;
    case ENS_RULE_COLOR:
        ens_buffer_add_string(message, "must be a colour such as \"#ff8800\" or \"#f80\"");
        add_actual(message, value);
        break;
    case ENS_RULE_PATTERN:
        ens_buffer_format(message, "must match /%s/", ens_get_string(node->source, "pattern", ""));
        add_actual(message, value);
        break;
    case ENS_RULE_ITEM_COUNT:
        explain_size(message, node->min_items, node->max_items, value->count, "item");
        break;
    case ENS_RULE_UNIQUE: ens_buffer_add_string(message, "repeats an earlier item"); break;
    case ENS_RULE_NO_BRANCH:
        if (node->possible_types & ens_schema_type_bit(value)) {
            ens_buffer_add_string(message, "fits none of the forms that are allowed here");
        } else {
            explain_types(message, node->possible_types, value);
        }
        break;
    case ENS_RULE_SEVERAL_BRANCHES:
        ens_buffer_add_string(message, "fits several of its forms, and must fit exactly one");
        break;
    }
}
