#include "format/pairing.h"

#include "base/text.h"

#include <string.h>

/* ---- Kinds of list ---- */

static const ens_list_kind named_lists[] = {
    {"pieces", NULL, {"id"}},
    {"points", "point", {"id"}},
    {"zones", "zone", {"id"}},
    {"paths", "path", {"id"}},
    {"links", "link", {"from", "to", "kind"}},
    {"libraries", "library", {"name"}},
    {"subsystems", "subsystem", {"label"}},
    {"places", "place", {"id"}},
    {"objects", NULL, {"entityId"}},
    {"lights", "light", {"entityId"}},
};
static const ens_list_kind any_list_with_ids = {.fields = {"id"}};
static const ens_list_kind list_of_cells = {0};

typedef struct list_census {
    size_t items, objects, named;
} list_census;

static list_census count_list_items(const ens_json *const *versions, size_t count,
                                    const char *field) {
    list_census census = {0};
    for (size_t i = 0; i < count; i++) {
        ENS_JSON_EACH (item, versions[i]) {
            census.items++;
            census.objects += item->type == ENS_JSON_OBJECT;
            census.named += ens_json_is(ens_json_get(item, field), ENS_JSON_STRING);
        }
    }
    return census;
}

const ens_list_kind *ens_list_kind_of(const char *owner, const ens_json *const *versions,
                                      size_t count) {
    const char *key = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!versions[i]) continue;
        if (versions[i]->type != ENS_JSON_ARRAY) return NULL;
        key = versions[i]->key;
    }
    if (ens_same(owner, "tiles") && (ens_same(key, "area") || ens_same(key, "holes"))) {
        return &list_of_cells;
    }
    /* The name alone is not enough: a path's points are positions, and values may hold anything. */
    for (const ens_list_kind *kind = named_lists; kind < named_lists + ENS_COUNT(named_lists);
         kind++) {
        if (!ens_same(kind->key, key)) continue;
        list_census census = count_list_items(versions, count, kind->fields[0]);
        if (census.named > 0 || (census.objects > 0 && ens_same(key, "pieces"))) return kind;
    }
    list_census census = count_list_items(versions, count, "id");
    return census.named > 0 && census.named == census.items ? &any_list_with_ids : NULL;
}

bool ens_is_open_map(const ens_json *member) {
    static const char *const keys[] = {"features", "values",  "meta",    "overrides",
                                       "sides",    "preview", "multiply"};
    return ens_json_is(member, ENS_JSON_OBJECT) && member->key &&
           ens_is_among(member->key, keys, ENS_COUNT(keys));
}

/* ---- Versions ---- */

static uint64_t hash_with_text(uint64_t seed, const char *text) {
    return ens_hash(text, strlen(text), seed);
}

static uint64_t hash_of_two(uint64_t first, uint64_t second) {
    return ens_hash((const uint64_t[]){first, second}, 2 * sizeof first, 0);
}

static uint64_t identity_of_entry(const ens_list_kind *kind, const ens_json_entry *entry) {
    const ens_json *value = entry->value;
    if (!value) return ens_hash(entry->body.at, entry->body.size, 1);
    if (!kind) return hash_with_text(0, value->key ? value->key : "");
    if (ens_list_is_cells(kind)) return ens_json_hash(value);
    if (!ens_get_string(value, kind->fields[0], NULL)) return 0;
    uint64_t hash = 0;
    for (size_t i = 0; i < ENS_COUNT(kind->fields) && kind->fields[i]; i++) {
        hash = hash_of_two(hash, hash_with_text(0, ens_get_string(value, kind->fields[i], "")));
    }
    return hash;
}

bool ens_version_read(ens_version *version, ens_arena *arena, const ens_json_doc *doc,
                      const ens_json *container, const ens_list_kind *kind) {
    ens_json_entries read;
    arena->failed |= !ens_json_cut(&arena->alloc, doc, container, &read);
    ens_json_entry *items = ens_arena_copy(arena, read.items, read.count, sizeof *items);
    ens_entry_marks *marks = ENS_NEW(arena, ens_entry_marks, read.count);
    *version = (ens_version){kind, read, marks};
    version->entries.items = items;
    ens_array_free(&arena->alloc, &read);
    if (arena->failed) return false;
    uint64_t above = 0, below = 0;
    for (size_t i = 0; i < version->entries.count; i++) {
        marks[i] = (ens_entry_marks){identity_of_entry(kind, &items[i]), .above = above};
        if (items[i].value) above = marks[i].identity;
    }
    for (size_t i = version->entries.count; i-- > 0;) {
        marks[i].below = below;
        if (items[i].value) below = marks[i].identity;
    }
    return true;
}

/* ---- Pairing ---- */

bool ens_pairing_begin(ens_pairing *pairing, ens_arena *arena, const ens_version *first,
                       const ens_version *second) {
    *pairing = (ens_pairing){.arena = arena, .versions = {first, second}};
    for (size_t side = 0; side < 2; side++) {
        size_t count = pairing->versions[side]->entries.count;
        ens_partner *partners = ENS_NEW(arena, ens_partner, count);
        if (!partners) return false;
        for (size_t i = 0; i < count; i++) partners[i].index = ENS_NONE;
        pairing->partners[side] = partners;
    }
    return true;
}

/* What two entries must share to be paired; 0 for one that is not paired in this way. */
typedef uint64_t pairing_clue(const ens_version *version, size_t index);

static uint64_t clue_of_identity(const ens_version *version, size_t index) {
    return version->marks[index].identity;
}

static uint64_t clue_of_item_identity(const ens_version *version, size_t index) {
    return version->entries.items[index].value ? version->marks[index].identity : 0;
}

/* An item's value; a comment's text, and the item that it is about. */
static uint64_t clue_of_content(const ens_version *version, size_t index) {
    const ens_json *value = version->entries.items[index].value;
    const ens_entry_marks *marks = &version->marks[index];
    return hash_of_two(marks->identity, value ? ens_json_hash(value) : marks->below);
}

static uint64_t clue_of_comment_after(const ens_version *version, size_t index) {
    const ens_entry_marks *marks = &version->marks[index];
    return version->entries.items[index].value ? 0 : hash_of_two(marks->identity, marks->above);
}

static uint64_t clue_of_place(const ens_version *version, size_t index) {
    const ens_entry_marks *marks = &version->marks[index];
    bool is_item = version->entries.items[index].value != NULL;
    return is_item ? hash_of_two(1, marks->identity) : hash_of_two(2, marks->below);
}

static uint64_t clue_of_all_but_id(const ens_version *version, size_t index) {
    uint64_t hash = 0;
    ENS_JSON_EACH (member, version->entries.items[index].value) {
        if (!member->key || ens_same(member->key, version->kind->fields[0])) continue;
        hash += hash_with_text(ens_json_hash(member), member->key);
    }
    return hash;
}

typedef struct clued_entry {
    uint64_t clue;
    uint32_t side, index;
} clued_entry;

static int compare_clued_entries(const void *a, const void *b) {
    const clued_entry *first = a, *second = b;
    if (first->clue != second->clue) return first->clue < second->clue ? -1 : 1;
    if (first->side != second->side) return first->side < second->side ? -1 : 1;
    return (first->index > second->index) - (first->index < second->index);
}

/* Entries that share a clue are paired in order; or with `only_alone`, if each side has one. */
static void pair_by_clue(ens_pairing *pairing, pairing_clue *clue_of, bool only_alone,
                         ens_likeness likeness) {
    ENS_ARRAY(clued_entry) clued = {0};
    ens_arena *arena = pairing->arena;
    for (uint32_t side = 0; side < 2; side++) {
        const ens_version *version = pairing->versions[side];
        for (uint32_t i = 0; i < version->entries.count; i++) {
            if (pairing->partners[side][i].likeness != ENS_UNPAIRED) continue;
            clued_entry entry = {clue_of(version, i), side, i};
            if (entry.clue && !ens_array_push(&arena->alloc, &clued, entry)) arena->failed = true;
        }
        if (clued.count == 0) return;
    }
    ens_sort(clued.items, clued.count, sizeof *clued.items, compare_clued_entries);
    for (size_t start = 0, end = 0; start < clued.count; start = end) {
        size_t middle = start;
        for (; end < clued.count && clued.items[end].clue == clued.items[start].clue; end++) {
            middle += clued.items[end].side == 0;
        }
        if (only_alone && end - start != 2) continue;
        for (size_t i = start, j = middle; i < middle && j < end; i++, j++) {
            uint32_t first = clued.items[i].index, second = clued.items[j].index;
            pairing->partners[0][first] = (ens_partner){second, likeness};
            pairing->partners[1][second] = (ens_partner){first, likeness};
        }
    }
    ens_array_free(&arena->alloc, &clued);
}

void ens_pair_successors(ens_pairing *pairing) {
    pair_by_clue(pairing, clue_of_identity, true, ENS_CERTAIN);
    pair_by_clue(pairing, clue_of_content, false, ENS_CERTAIN);
    pair_by_clue(pairing, clue_of_comment_after, false, ENS_CERTAIN);
    pair_by_clue(pairing, clue_of_place, false, ENS_GUESSED);
}

void ens_pair_additions(ens_pairing *pairing) {
    pair_by_clue(pairing, clue_of_item_identity, true, ENS_CERTAIN);
    pair_by_clue(pairing, clue_of_content, false, ENS_CERTAIN);
    pair_by_clue(pairing, clue_of_item_identity, false, ENS_GUESSED);
}

void ens_pair_renamed(ens_pairing *pairing, ens_likeness likeness) {
    if (!ens_list_has_ids(pairing->versions[0]->kind)) return;
    pair_by_clue(pairing, clue_of_all_but_id, true, likeness);
}
