/* The files behind one reading of a level: which were looked at, and the models that are open. */
#ifndef ENS_FORMAT_SHELF_H
#define ENS_FORMAT_SHELF_H

#include "base/files.h"
#include "format/bundle.h"

/* A file as it was when it was looked at. */
typedef struct ens_stamp {
    const char *path;
    ens_io status;
    ens_file_info info;
} ens_stamp;

ens_stamp ens_stamp_of(const ens_env *env, const char *path);
bool ens_stamp_is_stale(const ens_env *env, const ens_stamp *stamp);

typedef struct ens_stamp_set {
    ens_arena arena;
    ENS_ARRAY(ens_stamp) stamps;
    ENS_ARRAY(const char *) present; /* the paths of those that exist */
    ens_map by_path;
} ens_stamp_set;

ens_stamp_set ens_stamp_set_make(ens_allocator alloc);
bool ens_stamp_set_add(ens_stamp_set *set, ens_stamp stamp);   /* the first of a path stays */
void ens_stamp_set_renew(ens_stamp_set *set, ens_stamp stamp); /* of a path that it holds */
bool ens_stamp_set_is_stale(const ens_stamp_set *set, const ens_env *env);
void ens_stamp_set_free(ens_stamp_set *set);

/* Shared by every reading of a level for as long as its files do not change. */
typedef struct ens_model_file {
    size_t references;
    const char *path;
    bool is_open; /* false with no loader, and for a bad model */
    ens_outline outline;
    ens_report problems; /* from opening it */
    ens_stamp_set files;
} ens_model_file;

typedef struct ens_shelf {
    ens_env env;
    ens_model_loader loader;
    const ens_bundle *bundle; /* if there is one, no library is read from a file */
    ens_arena arena;          /* libraries and meshes; `failed` stands for the whole shelf */
    ens_stamp_set files;
    ENS_ARRAY(ens_model_file *) models;
    ens_map model_by_path;
    const struct ens_shelf *previous; /* whose unchanged models are taken over; may be NULL */
} ens_shelf;

ens_shelf ens_shelf_make(const ens_env *env, ens_model_loader loader);
void ens_shelf_free(ens_shelf *shelf);

/* Looks at a file and remembers it. Do so before reading it, so that no change is missed. */
ens_stamp ens_shelf_look(ens_shelf *shelf, const char *path);

/* Gives up one of a model's references. Any shelf of its level will do. */
void ens_shelf_release(const ens_shelf *shelf, ens_model_file *model);

/* Opens a model, once. `is_new` is set the first time. NULL only if memory runs out. */
const ens_model_file *ens_shelf_model(ens_shelf *shelf, const char *path, bool *is_new);

#endif
