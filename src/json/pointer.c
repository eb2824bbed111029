/* JSON Pointers: following one, and writing that of a value. */
#include "json/document.h"

#include "base/text.h"
#include "json/graft.h"

#include <string.h>

void ens_pointer_add_key(ens_buffer *pointer, const char *key) {
    ens_buffer_add_char(pointer, '/');
    while (*key) {
        size_t plain = strcspn(key, "~/");
        ens_buffer_add(pointer, key, plain);
        key += plain;
        if (*key) ens_buffer_add_string(pointer, *key++ == '~' ? "~0" : "~1");
    }
}

void ens_pointer_add_index(ens_buffer *pointer, size_t index) {
    ens_buffer_format(pointer, "/%llu", (unsigned long long)index);
}

static bool step_is_key(const char *step, const char *end, const char *key) {
    for (; step < end; step++, key++) {
        char wanted = *step;
        if (wanted == '~' && (step[1] == '0' || step[1] == '1'))
            wanted = *++step == '0' ? '~' : '/';
        if (*key != wanted) return false;
    }
    return *key == '\0';
}

static const ens_json *step_into_array(const ens_json *array, const char *step, const char *end) {
    if (step == end || end - step > 9 || (*step == '0' && end - step > 1)) return NULL;
    size_t index = 0;
    for (; step < end; step++) {
        if (!ens_is_digit(*step)) return NULL;
        index = index * 10 + (size_t)(*step - '0');
    }
    return ens_json_at(array, index);
}

const ens_json *ens_json_step(const ens_json *container, const char **pointer) {
    if (**pointer != '/') return NULL;
    const char *step = *pointer + 1, *end = step + strcspn(step, "/");
    const ens_json *found = NULL;
    if (ens_json_is(container, ENS_JSON_ARRAY)) {
        found = step_into_array(container, step, end);
    } else if (ens_json_is(container, ENS_JSON_OBJECT)) {
        for (size_t i = container->count; i-- > 0 && !found;) {
            if (step_is_key(step, end, container->items[i].key)) found = &container->items[i];
        }
    }
    if (found) *pointer = end;
    return found;
}

const ens_json *ens_json_find(const ens_json *from, const char *pointer) {
    while (from && *pointer) from = ens_json_step(from, &pointer);
    return from;
}

const ens_json *ens_json_toward(const ens_json *container, const ens_json *value) {
    if (container->start >= value->start) return NULL;
    /* Items lie in the order of the text, so the last one that starts in time holds the value. */
    size_t low = 0, high = ens_json_count(container);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (container->items[middle].start <= value->start) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? &container->items[low - 1] : NULL;
}

const ens_json *ens_json_original(const ens_json_doc *doc, const ens_json *value) {
    const ens_json *found = &doc->root;
    for (const ens_json *item; (item = ens_json_toward(ens_json_as_read(doc, found), value));)
        found = item;
    /* A key lies in its document's memory, so no other document has the same pointer. */
    bool is_same =
        found->start == value->start && found->key == value->key && found->type == value->type;
    return is_same ? found : NULL;
}

void ens_json_pointer_to(const ens_json_doc *doc, const ens_json *value, ens_buffer *pointer) {
    const ens_json *container = &doc->root;
    for (const ens_json *item; (item = ens_json_toward(container, value));
         container = ens_json_as_read(doc, item)) {
        if (item->key) {
            ens_pointer_add_key(pointer, item->key);
        } else {
            ens_pointer_add_index(pointer, (size_t)(item - container->items));
        }
    }
}
