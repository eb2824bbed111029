/* One feature bound to one piece, or to one part of its mesh. A binding owns a copy of all that its
 * context points to, so it outlives the reading of the level that it was made from. */
#ifndef ENS_BUILD_BINDING_H
#define ENS_BUILD_BINDING_H

#include "format/content.h"

typedef enum ens_phase { ENS_BIND, ENS_LINK, ENS_PHASE_COUNT } ens_phase;

typedef struct ens_cleanup {
    void (*run)(void *data);
    void *data;
} ens_cleanup;

typedef enum ens_question_kind {
    ENS_ASKED_PIECE,
    ENS_ASKED_ROLE,
    ENS_ASKED_NEAR,
    ENS_ASKED_MARKER
} ens_question_kind;

/* Something that link looked up. */
typedef struct ens_question {
    const struct ens_question *earlier;
    ens_question_kind kind;
    const char *name; /* an id, or a role */
    double radius;    /* under the root */
    ens_marker_list list;
} ens_question;

/* Bits of `whole_lists`: one for each ens_marker_list, and this. */
enum { ENS_ASKED_ALL_PIECES = 1 << ENS_MARKER_LIST_COUNT };

typedef struct ens_asset {
    const struct ens_asset *earlier;
    ens_stamp stamp;
} ens_asset;

/* A mesh that a setting names: a copy, which keeps its model open. */
typedef struct ens_held_mesh {
    const struct ens_held_mesh *earlier;
    const char *key, *name, *library; /* what was asked for */
    ens_mesh mesh;
    ens_model_file *file; /* NULL where it has none */
} ens_held_mesh;

typedef struct ens_binding {
    ens_context context; /* first, so that a context leads to its binding */
    ens_arena arena;     /* holds the binding itself */
    const char *feature;
    uint32_t subsystem; /* its index, for a part */
    ens_behaviour behaviour;
    void *handle;

    ens_phase phase; /* the one that is running; ENS_BIND at other times */
    bool is_bound, is_watcher, has_failed;
    ENS_ARRAY(ens_cleanup) undos[ENS_PHASE_COUNT];
    ens_arena phase_arena; /* for as long as a phase runs: the bytes of assets */
    const ens_asset *assets;
    const ens_held_mesh *meshes;

    ens_arena link_arena; /* until the link is undone */
    const ens_question *questions;
    unsigned whole_lists;
} ens_binding;

typedef ENS_ARRAY(ens_binding *) ens_bindings;

/* Adds an unbound binding for each of the piece's features that has a behaviour. */
bool ens_bindings_add(ens_bindings *bindings, ens_scene *scene, const ens_content *content,
                      const ens_content_piece *piece);

/* Whether a rebuild may concern it though its piece stays as it is: it has looked something up,
 * has read an asset or a mesh, or runs in the ground phase. */
bool ens_binding_watches(const ens_binding *binding);

/* By piece id, then part, then feature. */
void ens_bindings_sort(ens_bindings *bindings);
const ens_binding *ens_bindings_find(const ens_bindings *bindings, const char *id, const char *part,
                                     const char *feature);

/* Where those of a piece begin. */
size_t ens_bindings_from(const ens_bindings *bindings, const char *id);

/* Both lists are sorted. The first has room for `more`, or holds all of `gone`. Neither reads the
 * bindings that stay but for a binary search. */
void ens_bindings_merge(ens_bindings *bindings, const ens_bindings *more);
void ens_bindings_remove(ens_bindings *bindings, const ens_bindings *gone);

/* A phase that fails is reported, and undone at once. */
void ens_binding_run(ens_binding *binding, ens_phase phase);
void ens_binding_undo(ens_binding *binding, ens_phase phase);
void ens_binding_fail_for_memory(ens_binding *binding);
void ens_binding_free(ens_binding *binding);

#endif
