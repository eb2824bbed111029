/* For finding many files: each folder is listed once, however many paths miss in it. */
#ifndef ENS_BASE_LISTINGS_H
#define ENS_BASE_LISTINGS_H

#include "base/arena.h"
#include "base/map.h"

/* Start with {0}. It never looks again, so keep it for one job. */
typedef struct ens_listings {
    ens_arena arena;
    ens_map names;
} ens_listings;

/* As ens_file_locate. Every call must have an arena of the same allocator. */
const char *ens_listings_locate(ens_listings *listings, const ens_env *env, ens_arena *arena,
                                const char *folder, const char *written);
void ens_listings_free(ens_listings *listings);

#endif
