/* What the files that pack levels ask of each other. After memory runs out every call carries on
 * harmlessly, and the arena's `failed` says so. */
#ifndef ENS_WORLD_PACK_PACKER_H
#define ENS_WORLD_PACK_PACKER_H

#include "format/level.h"
#include "json/writer.h"

/* Things that the world holds once, whichever places use them: models, or files. */
typedef struct ens_cargo_item {
    const char *name;
    const char *json; /* its value in the document */
} ens_cargo_item;

typedef struct ens_cargo {
    ENS_ARRAY(ens_cargo_item) items;
    ens_map by_name, by_hash;
} ens_cargo;

typedef struct ens_packer {
    ens_arena arena;
    ens_report problems;
    ens_json_writer writer;
    ens_cargo models, files;
    bool takes_faults;          /* see ens_pack_at */
    const ens_build_desc *site; /* likewise; may be NULL */
    ens_map place_by_entity;    /* the first level that has an object of this id */
} ens_packer;

/* One level on its way to being a place. */
typedef struct ens_packed_place {
    ens_packer *packer;
    const ens_level *level;
    const ens_content *content;
    const char *id;
    size_t piece_count;      /* those of the content's that are packed */
    bool is_moved;           /* from its origin, by the site */
    ens_nest_frame root;     /* if so */
    const char **entity_ids; /* by piece; NULL for one that needs no object */
    const char **aliases;    /* by the content's meshes; NULL until one is needed */
    bool *named_meshes;      /* likewise: a feature names it */
    ens_scene *scene;        /* with no host, for where things land */
    ens_map file_by_path;    /* into the packer's files */
} ens_packed_place;

/* Whether the piece's object has a model. With a mesh and none, it holds a placeholder. */
static inline bool ens_packs_model(const ens_packed_place *place, const ens_mesh *mesh) {
    return mesh && (mesh->model || !place->packer->takes_faults);
}

/* ---- cargo.c ---- */

/* `wanted`, or else that with the first of "-2", "-3" and so on that `taken` lacks. */
const char *ens_free_name(ens_arena *arena, const ens_map *taken, const char *wanted);

/* Each gives its name in the world, or NULL after a problem. The second is an ens_file_renamer. */
const char *ens_pack_model(ens_packed_place *place, uint32_t mesh_index);
const char *ens_pack_file(void *packed_place, const char *path);

void ens_cargo_write(const ens_cargo *cargo, ens_json_writer *writer, const char *key);
void ens_cargo_free(ens_cargo *cargo);

/* ---- objects.c ---- */

/* Where a built piece has landed, in its parent or else in the place, whose units are metres. */
ens_euler_pose ens_packed_pose(const ens_packed_place *place, const ens_content_piece *piece);
void ens_pack_objects(ens_packed_place *place);

/* ---- remainder.c ---- */

/* All of the level that its objects do not hold, as the place's `ensemble`. */
void ens_pack_remainder(ens_packed_place *place);

#endif
