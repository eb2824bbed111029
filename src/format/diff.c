#include "format/diff.h"

#include "base/text.h"
#include "format/pairing.h"

typedef struct text_differ {
    const ens_json_doc *docs[2];
    const ens_diff_visitor *visitor;
    bool failed;
} text_differ;

static void tell_difference(text_differ *differ, ens_difference where, ens_difference_kind kind,
                            const ens_json *before, const ens_json *after) {
    where.kind = kind;
    where.before = before;
    where.after = after;
    differ->visitor->found(differ->visitor->user, &where);
}

static const char *id_of_item(ens_arena *arena, const ens_list_kind *kind, const ens_json *item) {
    const char *id = ens_get_string(item, kind->fields[0], NULL);
    if (!id || !kind->fields[1]) return id;
    const char *label = ens_get_string(item, kind->fields[2], "");
    return ens_arena_format(arena, "%s -> %s%s%s%s", id, ens_get_string(item, kind->fields[1], ""),
                            label[0] ? " (" : "", label, label[0] ? ")" : "");
}

/* Where an item or member of a container is, given where that is. Ask whether the arena failed. */
static ens_difference step_into(ens_arena *arena, ens_difference where, const ens_list_kind *kind,
                                const ens_json *container, const ens_json *item) {
    if (!kind) {
        where.owner = container->key;
        where.field =
            ens_arena_format(arena, "%s%s%s", where.field, where.field[0] ? "." : "", item->key);
        return where;
    }
    const char *id = id_of_item(arena, kind, item);
    if (!id) id = ens_arena_format(arena, "#%zu", (size_t)(item - container->items) + 1);
    if (id && where.id[0]) id = ens_arena_format(arena, "%s/%s", where.id, id);
    if (!id) return where;
    /* A list in an unusual place, such as the preview's pieces, is named by that place. */
    bool is_usual = kind->key && ens_same(where.field, kind->key);
    const char *noun = is_usual ? kind->noun : where.field;
    const char *subject = noun && noun[0] ? ens_arena_format(arena, "%s %s", noun, id) : id;
    return (ens_difference){
        .list = container->key ? container->key : "", .id = id, .subject = subject, .field = ""};
}

static bool pair_for_diff(ens_pairing *pairing) {
    ens_pair_successors(pairing);
    ens_pair_renamed(pairing, ENS_RENAMED);
    return !pairing->arena->failed;
}

static bool is_reordered(const ens_pairing *pairing) {
    const ens_json_entries *entries = &pairing->versions[1]->entries;
    for (size_t i = 0, least = 0; i < entries->count; i++) {
        size_t index = pairing->partners[1][i].index;
        if (index == ENS_NONE || !entries->items[i].value) continue;
        if (index < least) return true;
        least = index;
    }
    return false;
}

/* For two values that are equal. One that is only spelt in another way has no partner. */
static bool differ_in_digits(const text_differ *differ, const ens_json *const values[2],
                             ens_slice digits[2]) {
    ens_slice texts[2];
    for (size_t i = 0; i < 2; i++) {
        const ens_json_doc *doc = differ->docs[i];
        size_t start = values[i]->start;
        texts[i] = (ens_slice){doc->text.bytes + start, ens_json_end(doc, values[i]) - start};
    }
    return ens_long_numbers_differ(texts[0], texts[1], digits) && digits[0].size > 0 &&
           digits[1].size > 0;
}

static void diff_values(text_differ *differ, ens_difference where, const ens_json *before,
                        const ens_json *after);

static void diff_entries(text_differ *differ, ens_difference where, const ens_pairing *pairing,
                         const ens_json *const containers[2]) {
    const ens_list_kind *kind = pairing->versions[0]->kind;
    for (size_t side = 0; side < 2; side++) {
        if (!containers[side]) continue;
        const ens_json_entries *entries = &pairing->versions[side]->entries;
        for (size_t i = 0; i < entries->count && !differ->failed; i++) {
            const ens_json_entry *entry = &entries->items[i], *old = NULL;
            ens_partner partner = pairing->partners[side][i];
            if (!entry->value || (side == 0 && partner.index != ENS_NONE)) continue;
            if (containers[0] && partner.index != ENS_NONE)
                old = &pairing->versions[0]->entries.items[partner.index];
            if (old && ens_slices_equal(old->body, entry->body)) continue;
            bool is_renamed = old && partner.likeness == ENS_RENAMED;
            ens_arena names = {.alloc = differ->visitor->alloc};
            ens_difference inner =
                is_renamed ? step_into(&names, where, kind, containers[0], old->value)
                           : step_into(&names, where, kind, containers[side], entry->value);
            if (names.failed) {
                differ->failed = true;
            } else if (is_renamed) {
                inner.field = kind->fields[0];
                tell_difference(differ, inner, ENS_DIFF_RENAMED,
                                ens_json_get(old->value, inner.field),
                                ens_json_get(entry->value, inner.field));
            } else if (side == 0) {
                diff_values(differ, inner, entry->value, NULL);
            } else {
                diff_values(differ, inner, old ? old->value : NULL, entry->value);
            }
            ens_arena_free(&names);
        }
    }
    if (kind && is_reordered(pairing)) {
        tell_difference(differ, where, ENS_DIFF_REORDERED, containers[0], containers[1]);
    }
}

static void diff_values(text_differ *differ, ens_difference where, const ens_json *before,
                        const ens_json *after) {
    const ens_json *values[] = {before, after};
    const ens_list_kind *kind = ens_list_kind_of(where.owner, values, 2);
    if (ens_list_is_cells(kind)) kind = NULL;
    /* A new "features" is told by what it holds, as a new list with ids is. */
    bool is_map = (ens_json_is(before, ENS_JSON_OBJECT) && ens_json_is(after, ENS_JSON_OBJECT)) ||
                  ((!before || !after) && ens_is_open_map(before ? before : after) &&
                   ens_json_count(before ? before : after) > 0);
    if (!kind && !is_map) {
        ens_difference_kind how = !before ? ENS_DIFF_ADDED : ENS_DIFF_CHANGED;
        if (!after) how = ENS_DIFF_REMOVED;
        bool is_same = how == ENS_DIFF_CHANGED && ens_json_equal(before, after) &&
                       !differ_in_digits(differ, values, where.digits);
        if (!is_same) tell_difference(differ, where, how, before, after);
        return;
    }
    ens_arena arena = {.alloc = differ->visitor->alloc};
    ens_version versions[2] = {{.kind = kind}, {.kind = kind}};
    for (size_t i = 0; i < 2; i++) {
        if (values[i]) ens_version_read(&versions[i], &arena, differ->docs[i], values[i], kind);
    }
    ens_pairing pairing;
    if (!arena.failed && ens_pairing_begin(&pairing, &arena, &versions[0], &versions[1]) &&
        pair_for_diff(&pairing)) {
        diff_entries(differ, where, &pairing, values);
    }
    differ->failed |= arena.failed;
    ens_arena_free(&arena);
}

bool ens_diff(const ens_json_doc *before, const ens_json_doc *after,
              const ens_diff_visitor *visitor) {
    text_differ differ = {.docs = {before, after}, .visitor = visitor};
    ens_difference top = {.list = "", .id = "", .subject = "", .field = ""};
    diff_values(&differ, top, &before->root, &after->root);
    return !differ.failed;
}
