/* A library: a folder of models, or one model file, as meshes with public names. Everything lies
 * in the shelf, whose arena's `failed` says that memory ran out. */
#ifndef ENS_FORMAT_LIBRARY_H
#define ENS_FORMAT_LIBRARY_H

#include "format/shelf.h"

#define ENS_KIT_FILE "ensemble.kit.json"

typedef enum ens_library_state {
    ENS_LIBRARY_UNAVAILABLE,
    ENS_LIBRARY_LISTED,
    ENS_LIBRARY_UNOPENED /* one file, with no loader to look inside it */
} ens_library_state;

typedef struct ens_library_entry {
    const char *name;
    const char *path;
    int32_t node;
    const char *category; /* a marked node's, or a file's folder in the library; else "" */
    bool is_listed;       /* the others can be asked for, but are not shown */
    const ens_mesh *mesh; /* once it has been asked for */
    uint32_t use;         /* for the caller; 0 at first */
} ens_library_entry;

typedef struct ens_library {
    const char *name;
    const char *declared_name; /* `name` has a prefix where two documents clash */
    const char *url;           /* as written; NULL if it has none */
    const char *path; /* the folder or file, in the cache for https; NULL if the url is refused */
    double scale;
    const ens_json *own_tilesets; /* its document's */
    const ens_json *tilesets;     /* with the kit's, once a generator has asked */
    ens_library_state state;
    ENS_ARRAY(ens_library_entry) entries; /* a folder's in path order, a file's in node order */
    ens_map by_name;
    struct ens_node_tree *tree;
} ens_library;

/* Lists library->path; set `name`, `path` and `scale` first. What it returns is about the path
 * itself. `model` is set, for its problems, where the path is a file that was opened just now. */
ens_io ens_library_list(ens_shelf *shelf, ens_library *library, const ens_model_file **model);
void ens_library_free(ens_shelf *shelf, ens_library *library);

ens_library_entry *ens_library_find(const ens_library *library, const char *name);

/* An entry's mesh, which is a placeholder for a bad model; NULL only if memory runs out. `model`
 * is set as above. */
const ens_mesh *ens_library_mesh(ens_shelf *shelf, ens_library *library, ens_library_entry *entry,
                                 const ens_model_file **model);

/* A file's name less its .glb and .gltf endings. */
char *ens_without_model_endings(ens_arena *arena, const char *name);

const ens_mesh *ens_placeholder_mesh(ens_shelf *shelf, const char *name);

/* The model file that a mesh of a shelf came from; NULL for a placeholder. */
const ens_model_file *ens_mesh_file(const ens_shelf *shelf, const ens_mesh *mesh);

/* Where `ensemble fetch` keeps an https library: a folder for each address, and in it the last
 * step of the address. NULL if there is no cache folder, or if the arena fails. */
const char *ens_library_cache_path(const ens_env *env, ens_arena *arena, const char *url);

#endif
