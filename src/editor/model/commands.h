/* What a designer does to a level. Each is one undo step, and is false after a line in the log.
 * Those that take no items work on the selection, and what they make becomes the selection. */
#ifndef ENS_EDITOR_MODEL_COMMANDS_H
#define ENS_EDITOR_MODEL_COMMANDS_H

#include "base/buffer.h"
#include "editor/model/change.h"
#include "editor/model/workspace.h"

/* ---- The palette: all that can be inserted ---- */

typedef enum ens_thing_kind {
    ENS_THING_MESH,
    ENS_THING_ENSEMBLE,
    ENS_THING_FEATURE, /* a piece with just that feature: a light, a camera, a generator */
    ENS_THING_TILE_SET,
    ENS_THING_POINT,
    ENS_THING_ZONE,
    ENS_THING_PATH
} ens_thing_kind;

typedef struct ens_thing {
    ens_thing_kind kind;
    const char *library; /* a library's name, "ensembles" or "utilities" */
    const char *family;  /* may be "" */
    const char *name;    /* a public name, a feature, a kind, or "library/set" */
    const char *path;    /* of an ensemble, or of a mesh's model; else NULL */
} ens_thing;

typedef struct ens_thing_list {
    const ens_thing *items;
    size_t count;
} ens_thing_list;

/* By library, family and name, for the innermost context, in the arena. It decodes no model. */
ens_thing_list ens_list_things(ens_workspace *workspace, ens_arena *arena);

/* Appends an ensemble of just this thing at the origin, and gives the description that loads it:
 * for a thumbnail or a ghost. The caller sets `text` from the buffer. */
bool ens_thing_sample(ens_workspace *workspace, const ens_thing *thing, ens_buffer *text,
                      ens_load_desc *desc);

/* At a place and with a turn in the ensemble's coordinates, with a fresh id. ens_add_thing only
 * puts it in a change, which may be a draft, and returns that id, or NULL. */
bool ens_insert_thing(ens_workspace *workspace, const ens_thing *thing, ens_vec3 at, ens_vec3 rot);
const char *ens_add_thing(ens_workspace *workspace, ens_change *change, const ens_thing *thing,
                          ens_vec3 at, ens_vec3 rot);

/* Puts in the change a point or a zone that belongs to the piece, a metre above its origin. */
void ens_add_own_marker(ens_workspace *workspace, ens_change *change, ens_item piece,
                        ens_item_kind kind);

/* So many of it, each a `step` from the one before. */
bool ens_insert_row(ens_workspace *workspace, const ens_thing *thing, ens_vec3 at, ens_vec3 rot,
                    ens_vec3 step, int count);

/* A folder or a model file, named after it. In a level with none, it may also be a project's. */
bool ens_add_library(ens_workspace *workspace, const char *path);
bool ens_locate_library(ens_workspace *workspace, const char *name, const char *path);

/* The name of the first library that is not where the document says, or NULL. */
const char *ens_lost_library(ens_workspace *workspace);

/* A model or a folder becomes a library; an ensemble's contents are pasted, with its libraries. */
bool ens_import(ens_workspace *workspace, const char *path);

/* ---- Poses ---- */

/* The items that move when these do: those that are not locked and have no ancestor among them. */
ens_item_list ens_movable_items(ens_workspace *workspace, ens_item_list items, ens_arena *arena);

/* Writes the `at`, `rot` (or `facing`) and `scale` that give an item this matrix in the world,
 * leaving alone those that stay. Of the angles that give a rotation, it takes the plainest. A
 * zone's size is multiplied by the matrix's scale, and a path's points go through it. */
void ens_change_set_matrix(ens_workspace *workspace, ens_change *change, ens_item item,
                           const ens_mat4 *matrix);

typedef enum ens_side { ENS_SIDE_LOW, ENS_SIDE_MIDDLE, ENS_SIDE_HIGH } ens_side;

/* Along an axis of the ensemble: 0, 1 or 2. Aligning goes by the latest of the selection. */
bool ens_nudge(ens_workspace *workspace, ens_vec3 by);
bool ens_align(ens_workspace *workspace, int axis, ens_side side);
bool ens_distribute(ens_workspace *workspace, int axis);

/* Drops the selection as rigid bodies onto all else. */
bool ens_settle(ens_workspace *workspace);

/* Keeps each where it stands. With no item as `parent`, they get none. */
bool ens_reparent(ens_workspace *workspace, ens_item_list pieces, ens_item parent);

/* ---- Editing ---- */

/* Deleting takes children and links along, and logs which links. */
bool ens_delete(ens_workspace *workspace);
bool ens_duplicate(ens_workspace *workspace);

/* Moves pieces, with their children, into the document's `preview`, or else out of it. */
bool ens_move_to_preview(ens_workspace *workspace, bool goes_in);

/* As the text of an ensemble. Pasting also takes a bare piece, or a list of them. */
bool ens_copy(ens_workspace *workspace, ens_buffer *text);
bool ens_paste(ens_workspace *workspace, const char *text);

/* Rewrites every reference in the document, and logs the project's other files that name it. */
bool ens_rename(ens_workspace *workspace, ens_item item, const char *id);

bool ens_add_link(ens_workspace *workspace, const char *from, const char *to, const char *kind);

/* `name` is a file's, beside the document; ".json" is implied. */
bool ens_make_ensemble(ens_workspace *workspace, const char *name);
bool ens_unpack(ens_workspace *workspace); /* a nested ensemble or a generator */

/* ---- Tiles ---- */

typedef struct ens_cells {
    int x, z, width, depth;
} ens_cells;

/* How to paint a piece, found from the annotations of its generator's schema. */
typedef struct ens_tile_grid {
    const char *feature; /* NULL if the piece has no cells to paint */
    ens_mat4 matrix;     /* from cells, where (x, 0, z) is a centre, to the world */
    const ens_json *area;
} ens_tile_grid;

ens_tile_grid ens_tile_grid_of(ens_workspace *workspace, ens_item piece);

/* From the selection, into the document's entry for its library. The flattest piece is the floor,
 * and the others are walls, doors or corners by where they stand around it. Floors alone that bend
 * or branch are a road, and connect as they lie. Appends "library/set" to `name`. */
bool ens_make_tile_set(ens_workspace *workspace, ens_buffer *name);

/* Puts its edit in a change. `area` is the JSON that the piece had when the stroke began. */
void ens_change_paint(ens_workspace *workspace, ens_change *change, ens_item piece,
                      const ens_json *area, ens_cells cells, bool erases);

/* Keeps the draft of a stroke over these cells. The `sides` of the cells that it erased, and the
 * `overrides` of the pieces that it took away, go in the same step. */
bool ens_keep_painting(ens_workspace *workspace, ens_item piece, ens_cells cells);

/* `side` is 'N', 'E', 'S' or 'W'. It goes from the set's own wall to a door, to open, and back;
 * with a `mesh`, that is the door. */
bool ens_cycle_side(ens_workspace *workspace, ens_item piece, int x, int z, char side,
                    const char *mesh);

#endif
