/* A scene: one build of a level, and what its files share. */
#ifndef ENS_BUILD_SCENE_H
#define ENS_BUILD_SCENE_H

#include "build/binding.h"
#include "build/hold.h"
#include "build/index.h"
#include "build/systems.h"
#include "format/level.h"
#include "format/placement.h"

/* What a piece keeps from one rebuild to the next. */
typedef struct ens_slot {
    uint32_t index; /* of its piece in the content; in a free slot, the next free one */
    uint32_t generation : 30;
    bool is_used : 1;
    bool has_node : 1; /* false where the host refused it, or its parent */
} ens_slot;

/* All that a scene holds for one content. A rebuild makes a new one before it drops the old,
 * unless it only has amendments to catch up with. */
typedef struct ens_layout {
    ens_content *content;
    ens_arena arena;
    ens_landing landing; /* its pieces, and not the content's, have the true poses */
    uint32_t *slot_of;   /* by piece, for those that are built */
    ens_piece_index index;
    size_t amendment_count; /* the content's, as of this layout */
    bool was_carried;       /* ens_move_root has taken it from where it landed */

    /* Filled when they are asked for, and again after the root has moved. */
    bool batches_are_fresh, markers_are_fresh;
    ens_batch *batches;
    size_t batch_count;
    struct ens_batch_arrays *arrays_of_mesh;
    float *locals; /* a block of its own, which is never touched unless some batch needs it */
    uint32_t *place_in_batch; /* by piece */
    ens_point *points;
    ens_zone *zones;
    ens_path *paths;
    ens_link *links;
    ens_vec3 *path_points;
} ens_layout;

/* Whose fault a problem is. Its path cannot tell one instance of a document from another. */
typedef struct ens_blame {
    size_t problem; /* in the report */
    const char *id; /* of the piece, in the layout's content */
} ens_blame;

struct ens_scene {
    ens_allocator alloc;
    ens_level *level;        /* NULL in a scene for checks */
    ens_scene *next, **link; /* in the level's list: the one after it, and what points to it */
    ens_build_desc desc;
    ens_layout layout;
    ens_holds holds;
    ens_arena change_lists;      /* of the last rebuild */
    ENS_ARRAY(ens_blame) blames; /* of the last build, rebuild or relocation */
    ens_node root;
    bool has_root;
    size_t ground_version; /* changes whenever what ens_scene_samplers give may have */
    size_t version_below;  /* that of the scene that it landed on, if it did on one */

    ENS_ARRAY(ens_slot) slots;
    ENS_ARRAY(ens_node) nodes; /* by slot; there are none unless the host makes them */
    uint32_t first_free_slot;
    ens_bindings bindings; /* in the order in which they run */
    ens_bindings watchers; /* those that any rebuild may concern: see ens_binding_watches */
    ens_systems systems;
    ens_run *run; /* the one that is under way, or NULL */
    ens_clock clock;
    double owed_ticks;

    bool is_busy;         /* a callback is running, so the scene must not change */
    ens_binding *running; /* the feature whose bind or link it is */
    ens_report *report;   /* of the build that is under way */
};

/* A scene of a content that no level has taken yet, with no host and no bound features. */
ens_scene *ens_scene_for_checks(ens_content *content, ens_report *report);

/* The same at an insertion, on samplers. The host is ignored. */
ens_scene *ens_scene_landed(ens_content *content, const ens_build_desc *desc, ens_report *report);

/* Brings the scene to a content at an insertion; with no content, only to the insertion. If that
 * fails, the scene is as it was. */
bool ens_scene_sync(ens_scene *scene, ens_content *content, ens_insertion insertion,
                    ens_changes *changes, ens_report *report);
void ens_layout_free(ens_layout *layout);

/* Sets its clock, and runs nothing. */
void ens_scene_set_tick(ens_scene *scene, uint64_t tick);

/* Says that the next problem of the build that is under way is this piece's. */
void ens_scene_blame(ens_scene *scene, const ens_content_piece *piece);

/* Fills in the scale. False after a problem. */
bool ens_complete_insertion(ens_insertion *insertion, const char *file, ens_report *report);

/* Has the host make or move the root, which holds the insertion and the document's scale. */
bool ens_host_place_root(ens_scene *scene, const ens_landing *landing, ens_report *report);

/* The scene whose ground those sample, or NULL. */
const ens_scene *ens_sampled_scene(const ens_samplers *samplers);

/* Between a handle and the index of a piece in the content; ENS_NONE is no piece. */
ens_piece ens_scene_handle(const ens_scene *scene, uint32_t index);
uint32_t ens_scene_index(const ens_scene *scene, ens_piece piece);
ens_slot *ens_scene_slot(const ens_scene *scene, uint32_t index);
ens_node ens_scene_node(const ens_scene *scene, uint32_t index); /* zero where it has none */

ens_pose ens_piece_pose(const ens_content_piece *piece);
ens_mat4 ens_scene_matrix(const ens_scene *scene, uint32_t index); /* ENS_NONE: the root's */
ens_piece_info ens_scene_describe(const ens_scene *scene, uint32_t index);

/* Each makes room in a new layout, so that reading a scene never fails. */
bool ens_reserve_batches(ens_layout *layout);
bool ens_reserve_markers(ens_layout *layout);
void ens_refresh_markers(ens_scene *scene);

/* After an amendment: for one piece, and for the markers of each piece whose byte is not 0. */
void ens_refresh_instance(ens_scene *scene, uint32_t index);
void ens_refresh_markers_of(ens_scene *scene, const uint8_t *by_piece);

bool ens_zone_holds(const ens_zone *zone, ens_vec3 position);

#endif
