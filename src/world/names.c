#include "world/names.h"

#include <string.h>

typedef struct kept_name {
    size_t holders;
    char text[];
} kept_name;

static kept_name *kept(const char *name) {
    return (kept_name *)(name - offsetof(kept_name, text));
}

const char *ens_name_hold(ens_names *names, const char *text) {
    size_t count = names->map.count;
    ens_map_entry *entry = ens_map_claim(&names->map, text);
    if (!entry) return NULL;
    if (names->map.count > count) {
        size_t size = strlen(text) + 1;
        kept_name *name = ens_alloc(&names->map.alloc, 1, sizeof(kept_name) + size);
        if (!name) {
            ens_map_remove(&names->map, text);
            return NULL;
        }
        name->holders = 0;
        entry->key = memcpy(name->text, text, size);
    }
    kept(entry->key)->holders++;
    return entry->key;
}

void ens_name_release(ens_names *names, const char *name) {
    if (--kept(name)->holders > 0) return;
    ens_map_remove(&names->map, name);
    ens_free(&names->map.alloc, kept(name));
}

static void release_items(ens_names *names, const ens_record *item, ens_list list) {
    for (size_t i = 0; i < list.count; i++) {
        ens_value_release(names, item, (const char *)list.items + i * item->size);
    }
    ens_free(&names->map.alloc, (void *)list.items);
}

static bool hold_items(ens_names *names, const ens_record *item, ens_list *list) {
    if (list->count == 0) {
        list->items = NULL;
        return true;
    }
    char *items = ens_alloc(&names->map.alloc, list->count, item->size);
    if (!items) return false;
    list->items = memcpy(items, list->items, list->count * item->size);
    for (size_t i = 0; i < list->count; i++) {
        if (ens_value_hold(names, item, items + i * item->size)) continue;
        release_items(names, item, (ens_list){items, i});
        return false;
    }
    return true;
}

static bool hold_field(ens_names *names, const ens_field *field, void *value) {
    if (field->type == ENS_FIELD_LIST) return hold_items(names, &field->item, value);
    if (field->type != ENS_FIELD_STRING) return true;
    const char **text = value;
    *text = ens_name_hold(names, *text ? *text : "");
    return *text != NULL;
}

bool ens_value_hold(ens_names *names, const ens_record *record, void *value) {
    for (size_t i = 0; i < record->field_count; i++) {
        const ens_field *field = &record->fields[i];
        if (hold_field(names, field, (char *)value + field->offset)) continue;
        ens_value_release(names, &(ens_record){record->fields, i, record->size}, value);
        return false;
    }
    return true;
}

void ens_value_release(ens_names *names, const ens_record *record, const void *value) {
    for (size_t i = 0; i < record->field_count; i++) {
        const ens_field *field = &record->fields[i];
        const void *at = (const char *)value + field->offset;
        if (field->type == ENS_FIELD_STRING) ens_name_release(names, *(const char *const *)at);
        if (field->type == ENS_FIELD_LIST)
            release_items(names, &field->item, *(const ens_list *)at);
    }
}
