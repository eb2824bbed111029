/* A level: how to read it, and its latest reading. The public functions are in build/level.c,
 * because a domain's checks run on a scene. */
#ifndef ENS_FORMAT_LEVEL_H
#define ENS_FORMAT_LEVEL_H

#include "format/content.h"

struct ens_level {
    ens_arena arena;
    ens_load_desc desc; /* with its own copy of every string and list */
    const ens_bundle *bundle;
    ens_content *content; /* content->libraries lists its libraries */
    ens_stamp file;       /* its own, as last read or saved */
    /* The files that a failed reload saw, so that polling does not try the same ones again. */
    ens_stamp_set refused;
    size_t registry_version; /* of the description's, when the content was made */

    ens_scene *scenes;      /* a list of all that were built from it */
    ens_scene *check_scene; /* for the domain's checks; kept from one amendment to the next */
    ens_buffer whole_text;  /* of a amended content, once it has been asked for */
};

#endif
