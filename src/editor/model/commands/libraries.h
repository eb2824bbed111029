/* The libraries of a document, read as the loader reads them, and adding to them. */
#ifndef ENS_EDITOR_MODEL_COMMANDS_LIBRARIES_H
#define ENS_EDITOR_MODEL_COMMANDS_LIBRARIES_H

#include "editor/model/commands/job.h"
#include "format/library.h"

typedef struct ens_kit_use {
    const char *name;
    const char *path;      /* the folder or file, or an address */
    const ens_json *entry; /* as some document declares it; NULL for a project's or a host's */
    bool is_new;           /* the document does not have it yet */
    const ens_library *listing;
    const ens_shelf *shelf; /* that the listing lies in */
} ens_kit_use;

/* Where pieces are written: what their paths start from, and what their meshes come from. */
typedef struct ens_home {
    const char *folder; /* NULL for text that may go anywhere */
    ENS_ARRAY(ens_kit_use) kits;
    bool declares_none; /* so it has the project's */
} ens_home;

ens_home ens_home_of(ens_job *job, const ens_json *document, const char *folder);
ens_home ens_own_home(ens_job *job);

/* What is in it, from the level where that has read it. Never NULL. */
const ens_library *ens_kit_listing(ens_job *job, ens_kit_use *kit);

/* The kit's tile sets, with the document's over them. */
const ens_json *ens_kit_tile_sets(ens_job *job, ens_kit_use *kit);

/* What a kit says of itself: ensemble.kit.json in its folder, or its scene's extras; or NULL. */
const ens_json_doc *ens_kit_notes(ens_job *job, ens_kit_use *kit);

/* Each is NULL if there is none. A set is "library/name", or a bare name, which `*name` gets. */
ens_kit_use *ens_kit_named(const ens_home *home, const char *name);
ens_kit_use *ens_kit_with_mesh(ens_job *job, const ens_home *home, const char *mesh);
ens_kit_use *ens_kit_with_set(ens_job *job, const ens_home *home, const char *set,
                              const char **name);

/* Whether the mesh's name alone would not plainly mean that of this kit. */
bool ens_must_name_kit(ens_job *job, const ens_home *home, const char *mesh, const char *kit);

/* The name of the same library in `home`, which gets it if it lacks it. */
const char *ens_home_take(ens_job *job, ens_home *home, const ens_kit_use *kit);

/* Its entry in a document of that home. */
const char *ens_kit_entry(ens_job *job, const ens_home *home, const ens_kit_use *kit);

/* Puts the new ones of the document's own home in the job's change. */
void ens_declare_kits(ens_job *job, const ens_home *home);

#endif
