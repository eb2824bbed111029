/* What can be selected and edited, and how it is read. Everything here is about the document that
 * is being edited: the innermost context. */
#ifndef ENS_EDITOR_MODEL_ITEM_H
#define ENS_EDITOR_MODEL_ITEM_H

#include "base/map.h"
#include "json/value.h"

typedef struct ens_workspace ens_workspace;

typedef enum ens_item_kind {
    ENS_NO_ITEM,
    ENS_ITEM_DOCUMENT,
    ENS_ITEM_PIECE,
    ENS_ITEM_PREVIEW, /* a piece of the document's `preview` */
    ENS_ITEM_POINT,
    ENS_ITEM_ZONE,
    ENS_ITEM_PATH,
    ENS_ITEM_LINK
} ens_item_kind;

/* A plain value that names something across edits, undo and reloads. All zero is no item. */
typedef struct ens_item {
    ens_item_kind kind;
    /* Its id as written. A link, and whatever lacks an id of its own, gets a key made up for it.
     * Both strings last as long as the workspace, and equal ones are one pointer. */
    const char *key;
    const char *owner; /* the key of the piece that a point or a zone belongs to, or NULL */
} ens_item;

typedef struct ens_item_list {
    const ens_item *items;
    size_t count;
} ens_item_list;

#define ENS_DOCUMENT_ITEM ((ens_item){.kind = ENS_ITEM_DOCUMENT})

static inline bool ens_item_equal(ens_item a, ens_item b) {
    return a.kind == b.kind && a.key == b.key && a.owner == b.owner;
}

static inline bool ens_is_piece_kind(ens_item_kind kind) {
    return kind == ENS_ITEM_PIECE || kind == ENS_ITEM_PREVIEW;
}

static inline bool ens_is_piece(ens_item item) {
    return ens_is_piece_kind(item.kind);
}

/* Each of these takes constant time, and an item that is not there. What they return is valid until
 * the workspace's revision changes. */

/* The document's own lists, in the order of the file, with disabled and faulty entries too. */
size_t ens_item_count(ens_workspace *workspace, ens_item_kind kind);
ens_item ens_item_at(ens_workspace *workspace, ens_item_kind kind, size_t index);

/* The points or the zones of a piece; no item past the last. */
ens_item ens_item_owned(ens_workspace *workspace, ens_item piece, ens_item_kind kind, size_t index);

/* By id, or no item. A piece's own point or zone is "piece/point". */
ens_item ens_item_find(ens_workspace *workspace, ens_item_kind kind, const char *id);
size_t ens_item_index(ens_workspace *workspace, ens_item item);    /* in its list, or SIZE_MAX */
ens_item ens_item_parent(ens_workspace *workspace, ens_item item); /* or a marker's owner */

/* As written; when an instance is edited, with its overrides. NULL if it is not there. */
const ens_json *ens_item_json(ens_workspace *workspace, ens_item item);

/* When an instance is edited, the merge patch that it has for this piece; else NULL. */
const ens_json *ens_item_override(ens_workspace *workspace, ens_item item);

/* Those that the role of a piece's JSON gives it, or NULL. */
const ens_json *ens_role_features(ens_workspace *workspace, const ens_json *piece);

/* For people: its id, a link's "from → to", or the document's name. Never NULL. */
const char *ens_item_label(ens_workspace *workspace, ens_item item);

/* It nests an ensemble or has a generator, so it can be drilled into. */
bool ens_item_has_inside(ens_workspace *workspace, ens_item item);

/* ---- Space ---- */

/* From the ensemble's coordinates to the world: the insertion, nesting and the document's scale. */
ens_mat4 ens_context_matrix(ens_workspace *workspace);

/* From the coordinates that the item's `at` is written in to the world: its parent's or its owner's
 * matrix, or the context's; lifted, for what stands on the ground. */
ens_mat4 ens_item_frame(ens_workspace *workspace, ens_item item);

/* Its frame times its own pose: `at`, `rot` or `facing`, and a piece's `scale`. */
ens_mat4 ens_item_matrix(ens_workspace *workspace, ens_item item);

/* ---- Between items and the built scene ---- */

/* The piece, nested ensemble or generator that a built piece belongs to; no item for one outside
 * the context. */
ens_item ens_item_of_piece(ens_workspace *workspace, ens_piece piece);

/* The same for an id of the flat level, of a piece or a marker. */
ens_item ens_item_of_id(ens_workspace *workspace, ens_item_kind kind, const char *flat_id);

/* Calls `each` with every built piece that an item stands for, but not with its children. It takes
 * time in proportion to them. */
void ens_item_each_piece(ens_workspace *workspace, ens_item item,
                         void (*each)(void *user, ens_piece piece), void *user);

/* In the world: of those pieces, or of a marker's shape; just its place if it has no size. */
ens_bounds ens_item_bounds(ens_workspace *workspace, ens_item item);

#endif
