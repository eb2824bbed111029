/* A vocabulary as a table. It goes through the public calls, just as a game's own would. */
#ifndef ENS_VOCAB_TABLE_H
#define ENS_VOCAB_TABLE_H

#include "ensemble/core.h"

/* JSON written as it is, with no escaped quotes. */
#define JSON(...) #__VA_ARGS__

typedef enum vocab_sort {
    VOCAB_POINT_KIND = ENS_POINT_KIND,
    VOCAB_ZONE_KIND = ENS_ZONE_KIND,
    VOCAB_LINK_KIND = ENS_LINK_KIND,
    VOCAB_FEATURE,
    VOCAB_ROLE
} vocab_sort;

typedef struct vocab_entry {
    vocab_sort sort;
    const char *name;
    const char *json;
} vocab_entry;

static inline bool register_entry(ens_registry *registry, const vocab_entry *entry,
                                  ens_report *report) {
    if (entry->sort == VOCAB_FEATURE) {
        ens_feature_desc feature = {.name = entry->name, .schema = entry->json};
        return ens_register_feature(registry, &feature, report);
    }
    if (entry->sort == VOCAB_ROLE) {
        return ens_register_role(registry, entry->name, entry->json, report);
    }
    return ens_register_kind(registry, (ens_kind_of)entry->sort, entry->name, entry->json, report);
}

static inline bool register_entries(ens_registry *registry, const vocab_entry *entries,
                                    size_t count, ens_report *report) {
    for (size_t i = 0; i < count; i++) {
        if (!register_entry(registry, &entries[i], report)) return false;
    }
    return true;
}

#endif
