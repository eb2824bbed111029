/* One reading of a level: its text, and all that checking made of it. It never changes once it is
 * made, and lives for as long as the level or a scene refers to it. */
#ifndef ENS_FORMAT_CONTENT_H
#define ENS_FORMAT_CONTENT_H

#include "format/library.h"
#include "format/project.h"

enum { ENS_MAX_PIECES = 2000000 };

typedef struct ens_content_piece {
    const char *id; /* NULL where it is missing or taken */
    const ens_json *source;
    const char *role;
    const ens_mesh *mesh;
    const ens_json *features; /* resolved, less those with errors; NULL for none */
    const ens_json *values;
    const ens_subsystem *subsystems;
    const ens_mat4 *frame; /* for a parent, its matrix under the root */
    ens_vec3 at, rot, scale;
    uint32_t parent;     /* or ENS_NONE */
    uint32_t mesh_index; /* into `meshes`, if it has one */
    uint32_t subsystem_count;
    bool is_built;
    bool is_flat; /* it or a parent has a scale of zero */
} ens_content_piece;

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
    uint32_t piece; /* its owner, or ENS_NONE */
} ens_marker;

typedef ENS_ARRAY(ens_marker) ens_markers;

typedef struct ens_content {
    size_t references;
    ens_json_doc *doc; /* its arena holds all that has no owner below */
    ens_shelf shelf;
    ens_project project;
    size_t error_count;

    double scale;
    ENS_ARRAY(ens_library) libraries;
    ENS_ARRAY(const ens_mesh *) meshes;
    ens_content_piece *pieces;
    size_t piece_count;
    ens_map piece_by_id;
    /* The pieces that are built: in the order of the file, and with parents first. */
    uint32_t *built, *parents_first;
    size_t built_count;
    ens_markers markers[ENS_MARKER_LIST_COUNT]; /* those that are built, in id order */
} ens_content;

/* Checks `doc`, which it takes over, also when it fails. `previous` lends its unchanged models.
 * `seen`, if given, gets every file that was looked at, whatever the outcome. `report` must not be
 * NULL, and is sorted. NULL where ens_load gives that. */
ens_content *ens_content_make(const ens_load_desc *desc, ens_json_doc *doc,
                              const ens_content *previous, ens_stamp_set *seen, ens_report *report);
void ens_content_release(ens_content *content);

/* The index of a piece that is built, or ENS_NONE. */
uint32_t ens_content_find(const ens_content *content, const char *id);
const ens_marker *ens_content_find_marker(const ens_content *content, ens_marker_list list,
                                          const char *id);

/* Under its parent, and under the root. */
ens_mat4 ens_content_local(const ens_content_piece *piece);
ens_mat4 ens_content_matrix(const ens_content *content, const ens_content_piece *piece);

#endif
