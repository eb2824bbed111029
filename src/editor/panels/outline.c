/* The outliner's rows: the document, its pieces under their parents, and its other lists. */
#include "editor/panels/outliner.h"

#include "base/text.h"

/* No level can be built with more pieces above one than this. */
enum { DEEPEST = 128 };

static const ens_item_kind marker_kinds[] = {ENS_ITEM_POINT, ENS_ITEM_ZONE};

ens_outliner ens_outliner_make(ens_allocator alloc) {
    return (ens_outliner){
        .filter.alloc = alloc, .open_pieces.alloc = alloc, .faulty.alloc = alloc, .is_stale = true};
}

void ens_outliner_free(ens_outliner *outliner) {
    ens_array_free(&outliner->filter.alloc, &outliner->rows);
    ens_buffer_free(&outliner->filter);
    ens_map_free(&outliner->open_pieces);
    ens_map_free(&outliner->faulty);
}

static bool is_open(const ens_outliner *outliner, ens_item item) {
    if (!item.key) return !(outliner->closed_lists & 1U << item.kind);
    return ens_map_get(&outliner->open_pieces, item.key) != ENS_NONE;
}

void ens_outline_open(ens_outliner *outliner, ens_item item, bool opens) {
    if (is_open(outliner, item) == opens) return;
    outliner->is_stale = true;
    if (!item.key) {
        outliner->closed_lists ^= 1U << item.kind;
    } else if (opens) {
        ens_map_put(&outliner->open_pieces, item.key, 0);
    } else {
        ens_map_remove(&outliner->open_pieces, item.key);
    }
}

/* True if its children are to follow. */
static bool add_row(ens_outliner *outliner, ens_item item, uint32_t depth, bool has_children) {
    ens_outline_row row = {item, depth, has_children, has_children && is_open(outliner, item)};
    return ens_array_push(&outliner->filter.alloc, &outliner->rows, row) && row.is_open;
}

/* One list of items, with each piece's children linked in the order of the file. */
typedef struct family {
    ens_outliner *outliner;
    ens_workspace *workspace;
    ens_item_kind kind;
    uint32_t *first_child, *next_sibling;
} family;

static bool has_markers(ens_workspace *workspace, ens_item item) {
    return ens_item_owned(workspace, item, ENS_ITEM_POINT, 0).kind != ENS_NO_ITEM ||
           ens_item_owned(workspace, item, ENS_ITEM_ZONE, 0).kind != ENS_NO_ITEM;
}

static bool matches_filter(const ens_outliner *outliner, ens_workspace *workspace, ens_item item) {
    const ens_json *json = ens_item_json(workspace, item);
    const char *texts[] = {ens_item_label(workspace, item), ens_get_string(json, "mesh", ""),
                           ens_get_string(json, "ensemble", ""), ens_get_string(json, "role", ""),
                           ens_get_string(json, "kind", "")};
    return outliner->filter.size == 0 ||
           ens_has_words(texts, ENS_COUNT(texts), outliner->filter.bytes);
}

static void add_markers(ens_outliner *outliner, ens_workspace *workspace, ens_item piece,
                        uint32_t depth) {
    for (size_t k = 0; k < ENS_COUNT(marker_kinds); k++) {
        for (size_t i = 0;; i++) {
            ens_item marker = ens_item_owned(workspace, piece, marker_kinds[k], i);
            if (marker.kind == ENS_NO_ITEM) break;
            if (matches_filter(outliner, workspace, marker))
                add_row(outliner, marker, depth, false);
        }
    }
}

static void add_siblings(const family *list, uint32_t first, uint32_t depth) {
    for (uint32_t i = first; i != ENS_NONE; i = list->next_sibling[i]) {
        ens_item item = ens_item_at(list->workspace, list->kind, i);
        bool has_children = list->first_child[i] != ENS_NONE || has_markers(list->workspace, item);
        if (!add_row(list->outliner, item, depth, has_children)) continue;
        add_siblings(list, list->first_child[i], depth + 1);
        add_markers(list->outliner, list->workspace, item, depth + 1);
    }
}

/* A piece in a cycle of parents, or too far down, is listed at the top, so that none is missing. */
static size_t listed_parent(ens_workspace *workspace, ens_item item) {
    ens_item parent = ens_item_parent(workspace, item), above = parent;
    if (parent.kind != item.kind) return SIZE_MAX;
    for (int depth = 0; depth < DEEPEST && above.kind != ENS_NO_ITEM; depth++) {
        above = ens_item_parent(workspace, above);
    }
    return above.kind == ENS_NO_ITEM ? ens_item_index(workspace, parent) : SIZE_MAX;
}

static void add_list(ens_outliner *outliner, ens_workspace *workspace, ens_item_kind kind,
                     uint32_t depth) {
    const ens_allocator *alloc = &outliner->filter.alloc;
    size_t count = ens_item_count(workspace, kind);
    uint32_t *links = ens_alloc(alloc, count, 2 * sizeof *links), top = ENS_NONE;
    if (!links) return;
    family list = {outliner, workspace, kind, links, links + count};
    for (size_t i = 0; i < count; i++) list.first_child[i] = ENS_NONE;
    for (size_t i = count; i-- > 0;) {
        size_t parent = listed_parent(workspace, ens_item_at(workspace, kind, i));
        uint32_t *first = parent < count ? &list.first_child[parent] : &top;
        list.next_sibling[i] = *first;
        *first = (uint32_t)i;
    }
    add_siblings(&list, top, depth);
    ens_free(alloc, links);
}

static void add_matches(ens_outliner *outliner, ens_workspace *workspace, ens_item_kind kind) {
    for (size_t i = 0; i < ens_item_count(workspace, kind); i++) {
        ens_item item = ens_item_at(workspace, kind, i);
        if (matches_filter(outliner, workspace, item)) add_row(outliner, item, 0, false);
        add_markers(outliner, workspace, item, 0);
    }
}

void ens_outline_update(ens_outliner *outliner, ens_workspace *workspace) {
    static const ens_item_kind kinds[] = {ENS_ITEM_PIECE, ENS_ITEM_POINT, ENS_ITEM_ZONE,
                                          ENS_ITEM_PATH,  ENS_ITEM_LINK,  ENS_ITEM_PREVIEW};
    uint64_t structure = ens_workspace_revisions(workspace).structure;
    if (!outliner->is_stale && structure == outliner->seen.structure) return;
    outliner->is_stale = false;
    outliner->seen.structure = structure;
    outliner->rows.count = 0;
    if (outliner->filter.size == 0) add_row(outliner, ENS_DOCUMENT_ITEM, 0, false);
    for (size_t k = 0; k < ENS_COUNT(kinds); k++) {
        if (outliner->filter.size > 0) {
            add_matches(outliner, workspace, kinds[k]);
        } else if (kinds[k] == ENS_ITEM_PIECE) {
            add_list(outliner, workspace, kinds[k], 0);
        } else if (ens_item_count(workspace, kinds[k]) > 0 &&
                   add_row(outliner, (ens_item){.kind = kinds[k]}, 0, true)) {
            add_list(outliner, workspace, kinds[k], 1);
        }
    }
}

size_t ens_outline_reveal(ens_outliner *outliner, ens_workspace *workspace, ens_item item) {
    ens_item top = item;
    for (int depth = 0; depth < DEEPEST; depth++) {
        ens_item parent = ens_item_parent(workspace, top);
        if (parent.kind == ENS_NO_ITEM) break;
        ens_outline_open(outliner, parent, true);
        top = parent;
    }
    ens_outline_open(outliner, (ens_item){.kind = top.kind}, true);
    ens_outline_update(outliner, workspace);
    for (size_t i = 0; i < outliner->rows.count; i++) {
        if (ens_item_equal(outliner->rows.items[i].item, item)) return i;
    }
    return SIZE_MAX;
}
