/* Between the files that expand and check an ensemble. Each fills its part of the content.
 *
 * There are two passes over the pieces. The first walks the tree of documents and generators, and
 * takes in every piece and id. The second resolves references, whatever the order of the files.
 * checker.instance says which use of which document is being read. */
#ifndef ENS_FORMAT_CHECK_H
#define ENS_FORMAT_CHECK_H

#include "base/listings.h"
#include "format/checker.h"
#include "format/content.h"

typedef struct ens_mesh_choice ens_mesh_choice;
typedef struct ens_part_match ens_part_match;
typedef struct ens_override ens_override;
typedef struct ens_nested_file ens_nested_file;
typedef struct ens_known_peer ens_known_peer;

/* What a tree expands into. They are doubles because a small tree can name 10^300 pieces. */
typedef struct ens_tally {
    double pieces;
    double others; /* nesting pieces, points, zones, paths and links */
} ens_tally;

/* A document, read once however often it is used. */
typedef struct ens_source {
    ens_json_doc *doc;
    bool is_checked, is_counted;
    ens_tally tally;
    double scale;
    const ens_json *pieces;
    ens_map nested_by_name; /* into `nested_files` */
    ens_map piece_by_id;    /* into `pieces`; filled when a generator asks for a peer */
    ens_known_peer **peers; /* one for each of `pieces`, from then on */

    ENS_ARRAY(uint32_t) libraries; /* into the content's */
    ens_map library_by_name;       /* by the names that it declares, into `libraries` */
    bool lacks_a_library;          /* one was declared too wrongly to be listed */
    ens_map *choice_by_name; /* one for each library, and a last one for pieces that name none */
    ens_map *entry_by_lower; /* one for each library, filled when a mesh is first missed */
} ens_source;

/* A piece that the second pass has work on. */
typedef struct ens_pending_piece {
    uint32_t index;
    bool lacks_id, has_own_body;
    const char *mesh;
    const ens_json *parent, *subsystems;
} ens_pending_piece;

/* What a name meant lately, by its address. The reader shares equal names, so a hundred thousand
 * pieces have few between them; and every name outlives the check. */
typedef struct ens_recalled_name {
    const char *name;
    const void *scope; /* where it was looked up */
    uint32_t meaning;
} ens_recalled_name;

enum { ENS_RECALL_BITS = 10 };

/* A build for size, as the browser's is, goes without. */
#ifdef __OPTIMIZE_SIZE__
#define ENS_RECALLS_NAMES false
#else
#define ENS_RECALLS_NAMES true
#endif

typedef struct ens_level_check {
    ens_checker checker;
    ens_content *content;
    ens_arena *arena; /* the content's */
    const ens_load_desc *desc;

    ENS_ARRAY(ens_source *) sources;
    ens_map source_by_path;
    ENS_ARRAY(ens_nested_file) nested_files;
    ens_listings listings;
    ens_source *top;
    ens_tally made;
    bool is_counting, is_too_large;
    bool is_amending; /* only one piece's features are read, in a content that is whole */
    ENS_ARRAY(const ens_instance *) linkers; /* those whose documents have links */
    ENS_ARRAY(ens_override) overrides;
    ens_map override_by_id;
    const ens_json *multiply; /* an encounter's */
    bool *multiplied;

    ens_recalled_name *recalled; /* NULL unless there are enough pieces to pay for it */
    size_t piece_capacity;
    bool has_parents; /* some piece has one */
    ENS_ARRAY(ens_pending_piece) pending;
    ens_map preview_by_id;
    ens_map marker_ids[ENS_LINKS];
    ens_map invented_ids; /* for fixes: each id given out, to the last number tried after it */

    ens_map library_by_name; /* the content's */
    ENS_ARRAY(ens_mesh_choice) choices;
    bool said_unchecked;

    const ens_json **role_features; /* by role, once they are known to be the same for all */
    size_t reference_count;
    ens_map match_by_key;
    ENS_ARRAY(ens_part_match) matches;
} ens_level_check;

static inline bool ens_check_has_stopped(const ens_level_check *check) {
    return check->is_too_large || check->checker.scratch.failed || check->arena->failed;
}

static inline ens_source *ens_current_source(const ens_level_check *check) {
    return check->checker.instance->source;
}

static inline ens_recalled_name *ens_recall_slot(const ens_level_check *check, const char *name) {
    return &check->recalled[(uintptr_t)name * UINT64_C(0x9e3779b97f4a7c15) >>
                            (64 - ENS_RECALL_BITS)];
}

/* ENS_NONE if it is not known. */
static inline uint32_t ens_recall(const ens_level_check *check, const void *scope,
                                  const char *name) {
    const ens_recalled_name *slot =
        ENS_RECALLS_NAMES && check->recalled ? ens_recall_slot(check, name) : NULL;
    return slot && slot->name == name && slot->scope == scope ? slot->meaning : ENS_NONE;
}

static inline void ens_remember(const ens_level_check *check, const void *scope, const char *name,
                                uint32_t meaning) {
    if (ENS_RECALLS_NAMES && check->recalled)
        *ens_recall_slot(check, name) = (ens_recalled_name){name, scope, meaning};
}

/* ens_map_get, for a map whose values never change. */
static inline uint32_t ens_look_up(const ens_level_check *check, const ens_map *map,
                                   const char *name) {
    uint32_t meaning = ens_recall(check, map, name);
    if (meaning != ENS_NONE) return meaning;
    meaning = ens_map_get(map, name);
    ens_remember(check, map, name, meaning);
    return meaning;
}

/* ---- Documents (check_document.c, check_encounter.c) ---- */

/* False if the document is no object, is past a limit, or memory runs out. */
bool ens_check_document(ens_content *content, const ens_load_desc *desc, ens_report *report);

/* The current document's own fields and libraries, the first time that it is used. */
void ens_check_source(ens_level_check *check);

/* The first pass over the current instance. */
void ens_check_instance(ens_level_check *check);

/* From the current instance, an encounter, to its ensemble's; NULL after a problem. */
ens_instance *ens_enter_encounter(ens_level_check *check);
void ens_finish_encounter(ens_level_check *check);

/* ---- Nesting (check_nesting.c, check_overrides.c, check_generators.c) ---- */

ens_source *ens_add_source(ens_level_check *check, ens_json_doc *doc);
void ens_free_source(ens_level_check *check, ens_source *source);

/* The document that `name` nests in the current one; NULL after a problem. */
ens_source *ens_find_nested(ens_level_check *check, const ens_json *name);

/* False, after "nested-too-large", once there would be too much. */
bool ens_has_room(ens_level_check *check, ens_tally more);

/* Whether a piece's id is short enough to begin other ids; if not, that is reported. */
bool ens_can_be_prefix(ens_level_check *check, const ens_content_piece *piece);

/* An id of the current instance, with its prefix. NULL if memory runs out. */
const char *ens_full_id(ens_level_check *check, ens_arena *arena, const char *id);

/* A piece that nests or generates, as written in the current instance. */
typedef struct ens_nester {
    uint32_t index;
    ens_euler_pose pose;
    const ens_json *ensemble, *overrides;
    const char *parent;
    bool is_group, is_disabled, is_grounded;
} ens_nester;

void ens_expand_piece(ens_level_check *check, const ens_nester *nester);
void ens_run_generators(ens_level_check *check, const ens_instance *inner);
double ens_count_generated(ens_level_check *check, const ens_json *piece);

/* The setting of the running generator that names a mesh; NULL if none does. */
const ens_json *ens_setting_with_mesh(const ens_level_check *check, const char *name);

/* Overrides wait for their pieces between these two, and the unused ones are then problems. */
size_t ens_open_overrides(ens_level_check *check, const ens_json *overrides, const char *prefix);
void ens_close_overrides(ens_level_check *check, const ens_json *overrides, size_t first,
                         const char *prefix);
const ens_json *ens_apply_overrides(ens_level_check *check, const char *id, const ens_json *piece);

/* ---- Libraries (check_libraries.c, check_meshes.c) ---- */

void ens_check_libraries(ens_level_check *check, const ens_json *libraries);

/* The index in content->meshes of a mesh or its placeholder, with any problem on `place`.
 * `library` may be NULL. `right_name` is set to the name once it is fixed. ENS_NONE: no memory. */
uint32_t ens_check_mesh(ens_level_check *check, const char *name, const char *library,
                        ens_json_fault place, const char **right_name);

/* ---- Pieces (check_pieces.c, check_parents.c, check_features.c, check_subsystems.c) ---- */

/* Whether the frame of its instance has no bearing on its pose. */
bool ens_stays_put(const ens_content_piece *piece);

bool ens_reserve_pieces(ens_level_check *check, size_t count);

/* The first pass, for one piece and for a list; and the second, for all that is pending. */
void ens_check_piece(ens_level_check *check, const ens_json *source);
void ens_check_pieces(ens_level_check *check, const ens_json *sources);
void ens_check_piece_references(ens_level_check *check);

/* Fills content->built, content->parents_first, content->kin, content->mesh_users and the parents'
 * frames. */
void ens_order_pieces(ens_level_check *check);

/* Games get floats, and finite numbers can multiply past those. The field at fault, or NULL. */
const char *ens_magnitude_fault(const ens_content *content, const ens_content_piece *piece);

/* The index of any piece with that id in the current instance, built or not; else ENS_NONE, after
 * `fault`. */
uint32_t ens_check_piece_id(ens_level_check *check, const char *id, ens_json_fault fault);

/* The ens_trait bits of the features that a piece has from `own` and its role. */
unsigned ens_traits_of(const ens_level_check *check, const ens_json *own, const char *role);

/* The resolved features of `owner`, a piece or a subsystem, less its generators; NULL for none. */
const ens_json *ens_check_features(ens_level_check *check, const ens_json *owner,
                                   const ens_json *own, const char *role);

/* A piece's resolved generators alone. `is_quiet` reports nothing. */
const ens_json *ens_check_generators(ens_level_check *check, const ens_json *piece, bool is_quiet);

void ens_check_subsystems(ens_level_check *check, ens_content_piece *piece,
                          const ens_json *sources);

/* ---- Points, zones, paths and links (check_markers.c) ---- */

/* `piece` is the owner's index, or ENS_NONE for those of the current instance itself. */
void ens_check_markers(ens_level_check *check, ens_marker_list list, const ens_json *sources,
                       uint32_t piece);
void ens_check_links(ens_level_check *check, const ens_json *links);

/* Drops the markers of pieces that are not built, and sorts the rest. */
void ens_order_markers(ens_content *content);

#endif
