/* One reading of a level: its text, and all that checking made of it. It lives for as long as the
 * level or a scene refers to it. Only an amendment changes it (format/amendment.h), and then no
 * piece comes, goes or changes its index, and each `source` stays where it is, with new members.
 * After one, read the text through format/splice.h: `doc->text` and the values' offsets are out of
 * date.
 */
#ifndef ENS_FORMAT_CONTENT_H
#define ENS_FORMAT_CONTENT_H

#include "format/instance.h"
#include "format/library.h"
#include "format/project.h"

enum { ENS_MAX_PIECES = 2000000 };

/* A level may have two million, so it holds nothing that its source gives as cheaply. */
typedef struct ens_content_piece {
    const char *id;         /* NULL where it is missing or taken */
    const ens_json *source; /* with its overrides */
    const ens_instance *instance;
    const char *role;
    const ens_mesh *mesh;
    const ens_json *features; /* resolved, less those with errors; NULL for none */
    const ens_subsystem *subsystems;
    const ens_mat4 *frame; /* for a parent, its matrix under the root */
    ens_vec3 at, rot, scale;
    uint32_t parent;     /* or ENS_NONE */
    uint32_t mesh_index; /* into `meshes`, if it has one */
    uint32_t subsystem_count;
    uint8_t traits; /* of its features */
    bool is_built;
    bool is_flat : 1;     /* it or a parent has a scale of zero */
    bool is_grounded : 1; /* its height is above the ground, not the root */
    bool is_disabled : 1, vanishes : 1, chose_grounding : 1, is_in_province : 1;
    bool hides_unknown_pieces : 1; /* what it would expand into could not be read */
    bool is_grounded_by_province : 1;
    bool is_lifted : 1; /* it or a parent is grounded; known only where there are provinces */
    bool is_ground : 1; /* one of its features says how high the ground is */
    bool owns_markers : 1;
    bool frames_markers : 1; /* it expands, and its pose is part of some marker's frame */
} ens_content_piece;

/* Each is the index of a piece, built or not, or ENS_NONE; but `rank` puts parents first. */
typedef struct ens_kin {
    uint32_t first_child, next_sibling, rank;
} ens_kin;

/* The built pieces that draw one mesh. */
typedef struct ens_mesh_users {
    uint32_t count;
    bool have_parents; /* some do */
} ens_mesh_users;

typedef enum ens_marker_list {
    ENS_POINTS,
    ENS_ZONES,
    ENS_PATHS,
    ENS_LINKS,
    ENS_MARKER_LIST_COUNT
} ens_marker_list;

/* A point, zone, path or link that passed its checks. Its shape is read from `source`. */
typedef struct ens_marker {
    const char *id; /* a link's `from` */
    const char *to; /* a link's */
    const char *kind;
    const ens_json *source, *values;
    const ens_instance *instance;
    const ens_nest_frame *frame; /* that it is written in, under its owner */
    uint32_t piece;              /* its owner, or ENS_NONE */
} ens_marker;

typedef ENS_ARRAY(ens_marker) ens_markers;

/* A province, or a feature with a height function. */
typedef struct ens_shaper {
    uint32_t piece;
    const ens_json *settings;
    const ens_entry *entry;
} ens_shaper;

typedef ENS_ARRAY(ens_shaper) ens_shapers;

typedef struct ens_placement_rule {
    ens_placement_mode mode;
    double offset, from;
    ens_vec3 site; /* where it is sampled: an encounter moves that */
} ens_placement_rule;

typedef struct ens_lowest_piece {
    uint32_t index; /* ENS_NONE if none is low enough to remark on */
    double y;
} ens_lowest_piece;

/* A library that a document declares, or gets from the project or the caller. */
typedef struct ens_library_use {
    const ens_json_doc *doc;
    uint32_t library;
} ens_library_use;

typedef struct ens_content {
    size_t references;
    ens_json_doc *doc; /* its arena holds all that has no owner below */
    ens_shelf shelf;
    ens_project project;
    ens_report problems;
    size_t checked_count; /* of those, in the order of the files; the domain's follow */
    size_t amendment_count;

    ENS_ARRAY(ens_json_doc *) other_docs; /* nested ensembles, and kits' notes */
    const ens_instance *top;              /* the ensemble: `doc`, unless that is an encounter */
    const ens_json *values, *footprint;
    ens_string_list objectives;
    ens_placement_rule placement;
    ens_shapers provinces, surfaces;
    const ens_provinces *own_provinces; /* under the root, on flat ground */
    bool has_grounded_pieces;           /* or had, before an amendment */
    bool has_peers;                     /* one of the top generators knows where another is */
    ens_lowest_piece lowest;

    double scale;
    ENS_ARRAY(ens_library) libraries;
    ENS_ARRAY(ens_library_use) library_uses;
    ENS_ARRAY(const ens_mesh *) meshes;
    ens_mesh_users *mesh_users; /* by mesh */
    ens_content_piece *pieces;
    size_t piece_count, preview_start;
    ens_kin *kin; /* NULL if no piece has a parent: see ens_kin_of */
    ens_map piece_by_id;
    /* The pieces that are built: in the order of the file, and with parents first. */
    uint32_t *built, *parents_first;
    size_t built_count;
    ens_markers markers[ENS_MARKER_LIST_COUNT]; /* those that are built, in id order */
} ens_content;

static inline ens_kin ens_kin_of(const ens_content *content, size_t index) {
    return content->kin ? content->kin[index] : (ens_kin){ENS_NONE, ENS_NONE, (uint32_t)index};
}

static inline bool ens_piece_is_drawn(const ens_content_piece *piece) {
    return piece->mesh && !piece->is_flat;
}

/* Checks `doc`, which it takes over, also when it fails. `previous` lends its unchanged models.
 * `seen`, if given, gets every file that was looked at, whatever the outcome. `report` must not be
 * NULL, and is sorted. NULL where ens_load gives that. */
ens_content *ens_content_make(const ens_load_desc *desc, const ens_bundle *bundle,
                              ens_json_doc *doc, const ens_content *previous, ens_stamp_set *seen,
                              ens_report *report);
void ens_content_release(ens_content *content);

/* The order of problems, for qsort. */
int ens_compare_places(const void *a, const void *b);

/* The index of a piece that is built, or ENS_NONE. */
uint32_t ens_content_find(const ens_content *content, const char *id);

/* Where the first marker is whose id is not before `id`. */
size_t ens_markers_from(const ens_markers *markers, const char *id);
const ens_marker *ens_content_find_marker(const ens_content *content, ens_marker_list list,
                                          const char *id);

size_t ens_content_path_points(const ens_content *content); /* of all its paths together */

/* The mesh that a name means in one of its documents, or in any if `doc` is NULL; in the library
 * that was declared as `library`, if there is such a one. It opens the model if need be. Where no
 * library has it, `*is_known` is false and it is a placeholder. NULL if memory runs out. */
const ens_mesh *ens_content_mesh(ens_content *content, const ens_json_doc *doc, const char *library,
                                 const char *name, bool *is_known);

/* After that, with no `doc` or `library`: the file that was opened for the name, if one was. */
const ens_model_file *ens_content_model(ens_content *content, const char *name);
bool ens_content_lacks_a_library(ens_content *content);

/* Each gives the content a document to own, and is NULL where there is none. */
ens_json_doc *ens_content_load(ens_content *content, const char *path, ens_report *report);
ens_json_doc *ens_content_keep(ens_content *content, ens_json_doc *doc);

/* A problem in whichever document the fault's value came from. */
void ens_instance_report(const ens_instance *instance, ens_report *report, ens_json_fault fault,
                         const char *format, ...) ENS_PRINTF(4, 5);

/* NULL for none. */
const ens_json *ens_written_values(const ens_content_piece *piece);

/* Under its parent, and under the root. */
ens_mat4 ens_piece_local(const ens_content_piece *piece);
ens_mat4 ens_piece_matrix(const ens_content_piece *pieces, const ens_content_piece *piece);

/* Of what it draws, under the root; just its origin where the mesh's size is not known. */
ens_bounds ens_piece_bounds(const ens_content *content, const ens_content_piece *piece);

/* Whether each axis is positive, negative or zero in both. */
bool ens_same_signs(ens_vec3 a, ens_vec3 b);

/* ---- What reaches below the origin (depth.c) ---- */

double ens_piece_depth(const ens_content *content, uint32_t index);

/* Each updates `lowest`: from all pieces, or from one that may have come to be it. */
void ens_find_lowest_piece(ens_content *content);
void ens_offer_lowest_piece(ens_content *content, uint32_t index);
void ens_warn_of_depth(const ens_content *content, ens_report *report);

#endif
