/* The files that are played: a world document, or a level with those that its portals lead to. */
#ifndef ENS_PLAY_SOURCE_H
#define ENS_PLAY_SOURCE_H

#include "ensemble/world_document.h"
#include "format/shelf.h"

/* Where the first level stands. */
typedef struct ens_site {
    ens_insertion insertion;
    ens_level *backdrop; /* borrowed; or NULL */
} ens_site;

typedef struct ens_source {
    ens_load_desc load;
    bool is_world;
    ENS_ARRAY(ens_level *) levels; /* kept, so that a reload reads only the models that changed */
    ens_stamp_set seen;            /* by the last reading, whether or not that succeeded */
    ENS_ARRAY(const char *) paths; /* the same */
} ens_source;

/* All that `load` points to is borrowed. */
ens_source ens_source_make(const ens_load_desc *load);
void ens_source_free(ens_source *source);

/* Reads the files, or reads them again. False for a file that cannot be used, and where a level
 * that had no errors would gain one. */
bool ens_source_read(ens_source *source, ens_report *report);

/* After a reading that succeeded. NULL after a problem. */
ens_world_doc *ens_source_world(ens_source *source, const ens_site *site, ens_report *report);

/* The `max_geometry_bytes` of a renderer for that world. A level is bound by no world's limits. */
size_t ens_source_geometry_budget(const ens_source *source, const ens_world_doc *doc);

/* Counts a path, and the files of a level, among its own until the next reading. Each may be NULL.
 */
void ens_source_watch(ens_source *source, const ens_level *level, const char *path);

bool ens_source_is_stale(const ens_source *source);
ens_string_list ens_source_paths(ens_source *source); /* also those that are missing */

#endif
