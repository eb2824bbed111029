/* Between the files that check an ensemble. Each fills its part of the content as it goes.
 *
 * There are two passes over the pieces. The first takes in every id, so that the second can
 * resolve references whatever the order of the file. */
#ifndef ENS_FORMAT_CHECK_H
#define ENS_FORMAT_CHECK_H

#include "format/checker.h"
#include "format/content.h"

typedef struct ens_mesh_choice ens_mesh_choice;
typedef struct ens_part_match ens_part_match;

/* A piece that the second pass has work on. */
typedef struct ens_pending_piece {
    uint32_t index;
    bool lacks_id, has_own_body;
    const char *mesh;
    const ens_json *parent, *subsystems;
} ens_pending_piece;

typedef struct ens_level_check {
    ens_checker checker;
    ens_content *content;
    ens_arena *arena; /* the content's */

    ENS_ARRAY(ens_pending_piece) pending;
    ens_map preview_by_id;
    ens_map marker_ids[ENS_LINKS];
    ens_map invented_ids; /* for fixes: each id given out, to the last number tried after it */

    ens_map library_by_name;
    ens_map *choice_by_name; /* one for each library, and a last one for pieces that name none */
    ens_map *entry_by_lower; /* one for each library, filled when a mesh is first missed */
    ENS_ARRAY(ens_mesh_choice) choices;
    bool lacks_a_library; /* one was declared too wrongly to be listed */
    bool said_unchecked;

    const ens_json **role_features; /* by role, once they are known to resolve cleanly */
    ens_map match_by_key;
    ENS_ARRAY(ens_part_match) matches;
} ens_level_check;

/* False if the document is no object, is past a limit, or memory runs out. */
bool ens_check_document(ens_content *content, const ens_load_desc *desc, ens_report *report);

void ens_check_libraries(ens_level_check *check, const ens_load_desc *desc,
                         const ens_json *libraries);

/* The index in content->meshes of a mesh or its placeholder, with any problem on `place`.
 * `library` may be NULL. `right_name` is set to the name once it is fixed. ENS_NONE: no memory. */
uint32_t ens_check_mesh(ens_level_check *check, const char *name, const char *library,
                        ens_json_fault place, const char **right_name);

/* The two passes. The pieces of `sources` begin at index `first` and end at `piece_count`. */
void ens_check_piece_fields(ens_level_check *check, const ens_json *sources, size_t first);
void ens_check_piece_references(ens_level_check *check, size_t piece_count);

/* Fills content->built, content->parents_first and the parents' frames. */
void ens_order_pieces(ens_level_check *check);

/* The index of any piece with that id, built or not; else ENS_NONE, after `fault`. */
uint32_t ens_check_piece_id(ens_level_check *check, const char *id, ens_json_fault fault);

/* The members of those layers that are objects, key by key, with the last one winning. */
ens_json ens_merge_objects(ens_level_check *check, const ens_json *const *layers, size_t count);

/* The resolved features of `owner`, a piece or a subsystem; NULL if it has none. */
const ens_json *ens_check_features(ens_level_check *check, const ens_json *owner,
                                   const ens_json *own, const char *role);
void ens_check_subsystems(ens_level_check *check, ens_content_piece *piece,
                          const ens_json *sources);

/* `piece` is the owner's index, or ENS_NONE. */
void ens_check_markers(ens_level_check *check, ens_marker_list list, const ens_json *sources,
                       uint32_t piece);
void ens_check_links(ens_level_check *check, const ens_json *links);

/* Drops the markers of pieces that are not built, and sorts the rest. */
void ens_order_markers(ens_content *content);

#endif
