#include "mutate.h"

#include "base/text.h"
#include "support/support.h"

#include <math.h>

typedef ENS_ARRAY(const ens_json *) value_list;

static const ens_allocator heap = {0};

#define APPEND(list, item) FUZZ_CHECK(ens_array_push(&heap, (list), (item)))

static void learn_value(fuzz_mutator *mutator, const ens_json *value) {
    APPEND(&mutator->values, value);
    if (value->key) APPEND(&mutator->words, value->key);
    if (value->type == ENS_JSON_STRING) APPEND(&mutator->words, value->string);
    ENS_JSON_EACH (item, value) learn_value(mutator, item);
}

void fuzz_learn_sample(fuzz_mutator *mutator, fuzz_input sample) {
    while (sample.bytes) {
        fuzz_input part = fuzz_next_part(&sample);
        fuzz_take_label(&part);
        ens_json_doc *doc = fuzz_parse(part);
        if (!doc) continue;
        APPEND(&mutator->documents, doc);
        learn_value(mutator, &doc->root);
    }
}

void fuzz_learn_dictionary(fuzz_mutator *mutator, const char *text) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        if (*text == '"' && length > 2)
            APPEND(&mutator->words, ens_arena_text(&mutator->arena, text + 1, length - 2));
        text += length + (text[length] == '\n');
    }
}

/* The values of `doc` are changed in place, and then it is written anew. */
typedef struct mutation {
    const fuzz_mutator *mutator;
    test_random random;
    ens_json_doc *doc;
    value_list values;
} mutation;

static size_t below(mutation *m, size_t limit) {
    return test_below(&m->random, limit);
}

static void list_values(value_list *list, const ens_json *value) {
    APPEND(list, value);
    ENS_JSON_EACH (item, value) list_values(list, item);
}

/* From the input or from any sample; a namesake of `key`, if one turns up. */
static const ens_json *pick_value(mutation *m, const char *key) {
    const ens_json *value = NULL;
    for (int tries = 0; tries < 200; tries++) {
        value = below(m, 2) ? m->values.items[below(m, m->values.count)]
                            : m->mutator->values.items[below(m, m->mutator->values.count)];
        if (!key || ens_same(value->key, key)) break;
    }
    return value;
}

static const char *pick_word(mutation *m) {
    static const char *const odd[] = {"",
                                      " ",
                                      "/",
                                      "..",
                                      "#",
                                      "a/b",
                                      "%s%n",
                                      "\x1b[2J",
                                      "\xc0\x80",
                                      "\xf4\x8f\xbf\xbf",
                                      "\xe2\x80\xae",
                                      "~",
                                      "0",
                                      "-",
                                      "*"};
    size_t choice = below(m, 16);
    if (choice == 0) return odd[below(m, ENS_COUNT(odd))];
    const ens_json *own = m->values.items[below(m, m->values.count)];
    const char *word = choice < 8 && own->type == ENS_JSON_STRING
                           ? own->string
                           : m->mutator->words.items[below(m, m->mutator->words.count)];
    if (choice == 1) return ens_arena_format(&m->doc->arena, "%s%s", word, pick_word(m));
    if (choice == 2) return ens_arena_format(&m->doc->arena, "%-*s.", 1 << (5 + below(m, 6)), word);
    return word;
}

static double pick_number(mutation *m, double old) {
    static const double edges[] = {
        0,      0,      1,          2,          3,          0.5,        1e-4,
        1e-9,   1e-38,  1e-200,     5e-324,     90,         127,        128,
        180,    255,    256,        360,        1e3,        1e4,        65535,
        65536,  999999, 1e6,        1e9,        1e15,       1e19,       3e38,
        1e39,   1e154,  2147483647, 2147483648, 4294967295, 4294967296, 9007199254740991,
        1.7e308};
    switch (below(m, 6)) {
    case 0: return old + 1;
    case 1: return old - 1;
    case 2: return old * test_between(&m->random, -2, 2) + test_between(&m->random, -1, 1);
    case 3: return (double)below(m, 12);
    default: return edges[below(m, ENS_COUNT(edges))] * (below(m, 5) ? 1 : -1);
    }
}

static ens_json copy_of(mutation *m, const ens_json *value) {
    return *ens_json_copy(&m->doc->arena, value);
}

/* A member that some object has beside one of this container's keys, or else any value. */
static ens_json pick_item(mutation *m, const ens_json *container) {
    const ens_json *own = ens_json_at(container, below(m, container->count + 1));
    for (int tries = 0; tries < 100 && below(m, 100); tries++) {
        const ens_json *other = pick_value(m, NULL);
        if (other->type != container->type || other->count == 0) continue;
        bool is_alike = (container->key && ens_same(container->key, other->key)) ||
                        (own && own->key && ens_json_get(other, own->key));
        const ens_json *item = &other->items[below(m, other->count)];
        if (is_alike && !(item->key && ens_json_get(container, item->key))) return copy_of(m, item);
    }
    ens_json item = copy_of(m, pick_value(m, NULL));
    if (!item.key || below(m, 2)) item.key = pick_word(m);
    if (container->type == ENS_JSON_ARRAY) item.key = NULL;
    return item;
}

static void change_items(mutation *m, ens_json *container) {
    size_t count = container->count, at = below(m, count + 1), choice = below(m, 8);
    ens_json *items = ENS_NEW(&m->doc->arena, ens_json, count + 1);
    for (size_t i = 0; i < count; i++) items[i] = container->items[i];
    if (at < count && choice < 2) {
        memmove(&items[at], &items[at + 1], (--count - at) * sizeof *items);
    } else if (at < count && choice == 2 && items[at].key) {
        items[at].key = pick_word(m);
    } else {
        bool is_twin = at < count && choice < 5 && container->type == ENS_JSON_ARRAY;
        ens_json item = is_twin ? copy_of(m, &items[at]) : pick_item(m, container);
        memmove(&items[at + 1], &items[at], (count++ - at) * sizeof *items);
        items[at] = item;
    }
    container->items = items;
    container->count = (uint32_t)count;
}

static void change(mutation *m, ens_json *value) {
    const char *key = value->key;
    size_t choice = below(m, 16);
    if (choice < 3 && value != &m->doc->root) {
        *value = copy_of(m, pick_value(m, choice ? key : NULL));
        value->key = key;
    } else if (value->type == ENS_JSON_NUMBER) {
        double number = pick_number(m, value->number);
        value->number = isfinite(number) ? number : 0;
    } else if (value->type == ENS_JSON_STRING) {
        value->string = pick_word(m);
    } else if (value->type == ENS_JSON_BOOL) {
        value->boolean = !value->boolean;
    } else if (value->type != ENS_JSON_NULL) {
        change_items(m, value);
    }
}

/* The longer a part is, the likelier. */
static fuzz_input pick_part(mutation *m, fuzz_input input) {
    const char *byte = input.bytes + below(m, input.size + 1);
    fuzz_input part = fuzz_next_part(&input);
    while (byte > part.bytes + part.size) part = fuzz_next_part(&input);
    return part;
}

static bool add_changed(mutation *m, fuzz_input text, ens_buffer *out) {
    m->doc = fuzz_parse(text);
    if (!m->doc) return false;
    list_values(&m->values, &m->doc->root);
    change(m, (ens_json *)m->values.items[below(m, m->values.count)]);
    ens_write_value(&(ens_json_writer){.out = out}, NULL, &m->doc->root);
    ens_array_free(&heap, &m->values);
    ens_json_free(m->doc);
    return true;
}

bool fuzz_mutate(const fuzz_mutator *mutator, fuzz_input input, unsigned seed,
                 ens_buffer *changed) {
    mutation m = {.mutator = mutator, .random = {seed}};
    fuzz_input part = pick_part(&m, input);
    const char *rest = part.bytes + part.size;
    if (part.size < input.size && below(&m, 16) == 0) {
        /* Another part goes before it, or in its place. */
        fuzz_input other = pick_part(&m, input);
        ens_buffer_add(changed, input.bytes, (size_t)(part.bytes - input.bytes));
        ens_buffer_add(changed, other.bytes, other.size);
        if (below(&m, 2)) {
            ens_buffer_add_char(changed, '\f');
            rest = part.bytes;
        }
    } else {
        fuzz_take_label(&part);
        ens_buffer_add(changed, input.bytes, (size_t)(part.bytes - input.bytes));
        if (!add_changed(&m, part, changed)) return false;
    }
    ens_buffer_add(changed, rest, (size_t)(input.bytes + input.size - rest));
    return changed->size > 0;
}
