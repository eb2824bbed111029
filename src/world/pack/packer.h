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
    ens_map place_by_entity; /* the first level that has an object of this id */
} ens_packer;

/* One level on its way to being a place. */
typedef struct ens_packed_place {
    ens_packer *packer;
    const ens_level *level;
    const ens_content *content;
    const char *id;
    const char **entity_ids; /* by piece; NULL for one that needs no object */
    const char **aliases;    /* by the content's meshes; NULL until one is needed */
    bool *named_meshes;      /* likewise: a feature names it */
    ens_scene *scene;        /* with no host, for where things land */
    ens_map file_by_path;    /* into the packer's files */
} ens_packed_place;

/* ---- cargo.c ---- */

/* `wanted`, or else that with the first of "-2", "-3" and so on that `taken` lacks. */
const char *ens_free_name(ens_arena *arena, const ens_map *taken, const char *wanted);

/* Each is NULL after a problem, and ens_pack_file also where `written` names no file. */
const char *ens_pack_model(ens_packed_place *place, uint32_t mesh_index);
const char *ens_pack_file(ens_packed_place *place, const ens_content_piece *piece,
                          const char *written);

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
