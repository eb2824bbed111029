#include "format/checker.h"

#include "base/number.h"
#include "base/report.h"
#include "json/writer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_SUGGESTIONS = 100 };

ens_checker ens_checker_make(const ens_instance *instance, ens_report *report) {
    ens_allocator alloc = instance->doc->arena.alloc;
    return (ens_checker){.instance = instance,
                         .report = report,
                         .told.alloc = alloc,
                         .scratch.alloc = alloc,
                         .suggested.alloc = alloc};
}

bool ens_checker_finish(ens_checker *checker) {
    bool had_memory = !checker->scratch.failed;
    ens_array_free(&checker->scratch.alloc, &checker->suggestions);
    ens_map_free(&checker->suggested);
    ens_map_free(&checker->told);
    ens_arena_free(&checker->scratch);
    return had_memory || ens_report_out_of_memory(checker->report);
}

static bool is_news(ens_checker *checker, const ens_json_doc *doc, ens_json_fault fault,
                    const char *message) {
    if (!checker->is_repeating) return true;
    const char *below = fault.below ? fault.below : "";
    uint64_t hash =
        ens_hash(below, strlen(below), ens_hash(message, strlen(message), (uintptr_t)doc));
    char key[48];
    snprintf(key, sizeof key, "%llx %x", (unsigned long long)hash,
             fault.value ? (unsigned)fault.value->start : 0);
    if (ens_map_get(&checker->told, key) != ENS_NONE) return false;
    const char *kept = ens_arena_string(&checker->scratch, key);
    return ens_allocated(checker, kept && ens_map_put(&checker->told, kept, 0));
}

void ens_fault(ens_checker *checker, ens_json_fault fault, const char *format, ...) {

    checker->fault_count++;
    ens_json_doc *doc = ens_instance_locate(checker->instance, &fault);
    ens_buffer message = {.alloc = checker->scratch.alloc};
    va_list arguments;
    va_start(arguments, format);
    ens_buffer_vformat(&message, format, arguments);
    va_end(arguments);
    if (ens_allocated(checker, !message.failed) && is_news(checker, doc, fault, message.bytes)) {
        ens_json_report(doc, checker->report, fault, "%s", message.bytes);
    }
    ens_buffer_free(&message);
}

/* ---- Suggestions and fixes ---- */

const char *ens_did_you_mean(ens_checker *checker, const char *name) {
    const char *text =
        name ? ens_arena_format(&checker->scratch, "; did you mean \"%s\"?", name) : NULL;
    return text ? text : "";
}

const char *ens_hint(ens_checker *checker, const char *family, const char *wanted,
                     ens_offer_names *offer, const void *names) {
    ens_buffer key = {.alloc = checker->scratch.alloc};
    ens_buffer_format(&key, "%s\n%s", family, wanted);
    uint32_t index = ens_map_get(&checker->suggested, ens_buffer_text(&key));
    const char *hint = index == ENS_NONE ? "" : checker->suggestions.items[index];
    size_t count = checker->suggestions.count;
    if (ens_allocated(checker, !key.failed) && index == ENS_NONE && count < MOST_SUGGESTIONS) {
        ens_suggestion nearest = {.wanted = wanted};
        offer(names, &nearest);
        hint = ens_did_you_mean(checker, nearest.best);
        const char *kept = ens_arena_string(&checker->scratch, key.bytes);
        ens_allocated(checker, kept && ens_array_push(&key.alloc, &checker->suggestions, hint) &&
                                   ens_map_put(&checker->suggested, kept, (uint32_t)count));
    }
    ens_buffer_free(&key);
    return hint;
}

typedef struct ids_below {
    const ens_map *ids;
    const char *prefix;
} ids_below;

static void offer_ids_below(const void *names, ens_suggestion *suggestion) {
    const ids_below *below = names;
    size_t length = strlen(below->prefix);
    for (size_t i = 0; i < below->ids->capacity; i++) {
        const char *id = below->ids->entries[i].key;
        if (id && strncmp(id, below->prefix, length) == 0) ens_suggest(suggestion, id + length);
    }
}

void ens_offer_keys(const void *map, ens_suggestion *suggestion) {
    offer_ids_below(&(ids_below){map, ""}, suggestion);
}

const char *ens_hint_at_id(ens_checker *checker, const char *family, const char *wanted,
                           const ens_map *ids, const char *prefix) {
    /* Every instance of a document gets the same answer, and so the same problem. */
    char own_family[64];
    snprintf(own_family, sizeof own_family, "%s %p", family, (void *)checker->instance->doc);
    return ens_hint(checker, own_family, wanted, offer_ids_below, &(ids_below){ids, prefix});
}

static const char *keep_text(ens_checker *checker, ens_buffer *text) {
    const char *kept = ens_allocated(checker, !text->failed)
                           ? ens_arena_string(&checker->scratch, text->bytes)
                           : NULL;
    ens_buffer_free(text);
    return kept;
}

const char *ens_quote(ens_checker *checker, const char *text) {
    if (!text) return NULL;
    ens_buffer quoted = {.alloc = checker->scratch.alloc};
    ens_buffer_add_quoted(&quoted, text);
    return keep_text(checker, &quoted);
}

static inline bool is_finite_number(const ens_json *value) {
    return value->type == ENS_JSON_NUMBER && isfinite(value->number);
}

/* Appends a number as it is spelt in the text, also where it stands in quotes. */
static bool add_as_number(const ens_checker *checker, const ens_json *value, ens_buffer *fix) {
    double number;
    if (is_finite_number(value)) {
        ens_json_fault place = {.value = value};
        const ens_json_doc *doc = ens_instance_locate(checker->instance, &place);
        if (!ens_json_equal(place.value, value)) return false;
        ens_buffer_add(fix, doc->text.bytes + value->start,
                       ens_json_end(doc, value) - value->start);
        return true;
    }
    if (value->type != ENS_JSON_STRING || !ens_parse_number(value->string, &number)) return false;
    const char *end = ens_read_number(value->string, &number);
    ens_buffer_add_string(fix, end && !*end ? value->string : ens_number(number).text);
    return true;
}

/* A value, or the items of an array, as numbers; NULL unless every one is a number at heart. */
static const char *fix_numbers(ens_checker *checker, const ens_json *value) {
    ens_buffer fix = {.alloc = checker->scratch.alloc};
    bool is_fixed = true;
    if (value->type == ENS_JSON_ARRAY) {
        ENS_JSON_EACH (item, value) {
            ens_buffer_add_string(&fix, item == value->items ? "[" : ", ");
            is_fixed &= add_as_number(checker, item, &fix);
        }
        ens_buffer_add_char(&fix, ']');
    } else {
        is_fixed = add_as_number(checker, value, &fix);
    }
    const char *text = keep_text(checker, &fix);
    return is_fixed ? text : NULL;
}

/* ---- Fields ---- */

static void offer_listed(const void *list, ens_suggestion *suggestion) {
    const ens_string_list *names = list;
    for (size_t i = 0; i < names->count; i++) ens_suggest(suggestion, names->items[i]);
    if (suggestion->best) return;
    /* What other tools call our fields is too far off to be found by spelling. */
    static const char *const synonyms[][2] = {
        {"position", "at"},    {"pos", "at"},       {"location", "at"},
        {"translation", "at"}, {"rotation", "rot"}, {"model", "mesh"},
        {"name", "id"},        {"path", "url"},     {"objects", "pieces"}};
    for (size_t i = 0; i < ENS_COUNT(synonyms); i++) {
        if (!ens_same_nocase(suggestion->wanted, synonyms[i][0])) continue;
        for (size_t j = 0; j < names->count; j++) {
            if (ens_same(names->items[j], synonyms[i][1])) suggestion->best = synonyms[i][1];
        }
    }
}

static void warn_of_field(ens_checker *checker, const ens_json *member, ens_string_list names) {
    /* No two kinds of object have the same last field. */
    const char *hint =
        ens_hint(checker, names.items[names.count - 1], member->key, offer_listed, &names);
    ens_fault(checker, (ens_json_fault){ENS_WARNING, "unknown-field", member, .on_key = true},
              "the field \"%s\" means nothing here%s", member->key, hint);
}

/* For names this short, a call of strcmp costs more than the comparison. */
static inline bool is_short_name(const char *name, const char *key) {
    for (; *name == *key; name++, key++) {
        if (!*name) return true;
    }
    return false;
}

void ens_read_fields(ens_checker *checker, const ens_json *object, const char *const *names,
                     const ens_json **fields, size_t count) {
    for (size_t i = 0; i < count; i++) fields[i] = NULL;
    /* Fields mostly come in the order of `names`, so each search starts after the last one found.
     */
    size_t at = 0;
    for (size_t i = 0; i < object->count; i++) {
        const ens_json *member = &object->items[i];
        size_t tried = 0;
        for (; tried < count && !is_short_name(names[at], member->key); tried++)
            at = at + 1 < count ? at + 1 : 0;
        if (tried == count) {
            warn_of_field(checker, member, (ens_string_list){names, count});
            continue;
        }
        fields[at] = member;
        at = at + 1 < count ? at + 1 : 0;
    }
}

/* `"at"` for a member, and "each item" in an array. */
static const char *subject_of(ens_checker *checker, const ens_json *value) {
    const char *subject = value->key ? ens_quote(checker, value->key) : NULL;
    return subject ? subject : "each item";
}

void ens_refuse_type(ens_checker *checker, const ens_json *value, ens_json_type type) {
    const char *wanted =
        type == ENS_JSON_BOOL ? "true or false" : ens_json_type_name(&(ens_json){.type = type & 7});
    ens_fault(checker, (ens_json_fault){.code = "bad-field", .value = value},
              "%s must be %s, not %s", subject_of(checker, value), wanted,
              ens_json_type_name(value));
}

bool ens_expect_object(ens_checker *checker, const ens_json *value, const char *what) {
    if (value->type == ENS_JSON_OBJECT) return true;
    ens_fault(checker, (ens_json_fault){.code = "not-an-object", .value = value},
              "%s must be an object, in { }, not %s", what, ens_json_type_name(value));
    return false;
}

const char *ens_require_text(ens_checker *checker, const ens_json *object, const char *key,
                             const char *code, const char *what) {
    const ens_json *value = ens_json_get(object, key);
    const char *text = ens_as_string(value, NULL);
    if (text && text[0]) return text;
    if (value) {
        ens_fault(checker, (ens_json_fault){.code = code, .value = value},
                  "the \"%s\" of %s must be some text, not %s", key, what,
                  text ? "empty" : ens_json_type_name(value));
    } else {
        const char *below = ens_arena_format(&checker->scratch, "/%s", key);
        ens_fault(checker, (ens_json_fault){.code = code, .value = object, .below = below},
                  "%s needs \"%s\"", what, key);
    }
    return NULL;
}

static const char *describe_non_number(const ens_json *value) {
    double number;
    if (value->type == ENS_JSON_NUMBER) return "a number too large to hold";
    bool is_quoted = value->type == ENS_JSON_STRING && ens_parse_number(value->string, &number);
    return is_quoted ? "a number in quotes" : ens_json_type_name(value);
}

bool ens_read_finite(ens_checker *checker, const ens_json *value, const char *code,
                     double *number) {
    if (!value) return false;
    if (is_finite_number(value)) {
        *number = value->number;
        return true;
    }
    const char *fix = value->type == ENS_JSON_STRING ? fix_numbers(checker, value) : NULL;
    ens_fault(checker, (ens_json_fault){.code = code, .value = value, .fix = fix},
              "%s must be a number, not %s", subject_of(checker, value),
              describe_non_number(value));
    return false;
}

bool ens_read_vec3(ens_checker *checker, const ens_json *value, const char *code,
                   ens_vec3 *vector) {
    if (!value) return false;
    bool is_triple = value->type == ENS_JSON_ARRAY && value->count == 3;
    const ens_json *v = is_triple ? value->items : NULL;
    if (is_triple && is_finite_number(&v[0]) && is_finite_number(&v[1]) &&
        is_finite_number(&v[2])) {
        *vector = (ens_vec3){v[0].number, v[1].number, v[2].number};
        return true;
    }
    ens_json_fault fault = {.code = code, .value = value};
    const char *subject = subject_of(checker, value);
    if (value->type != ENS_JSON_ARRAY) {
        ens_fault(checker, fault, "%s must be three numbers, [x, y, z], not %s", subject,
                  ens_json_type_name(value));
    } else if (value->count != 3) {
        ens_fault(checker, fault, "%s must be three numbers, [x, y, z], not %u", subject,
                  (unsigned)value->count);
    } else {
        size_t wrong = 0;
        while (wrong < 2 && is_finite_number(&value->items[wrong])) wrong++;
        fault.fix = fix_numbers(checker, value);
        ens_fault(checker, fault, "%s must be three numbers, but its %c is %s", subject,
                  "xyz"[wrong], describe_non_number(&value->items[wrong]));
    }
    return false;
}
