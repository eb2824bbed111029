/* The starter kit and the harbour, which tools/starter-kit puts into the program. */
#ifndef ENS_CLI_STARTER_FILES_H
#define ENS_CLI_STARTER_FILES_H

#include <stddef.h>

typedef struct ens_starter_file {
    const char *path; /* within a project, such as "kits/starter/crate.glb" */
    size_t size;
    const char *bytes;
} ens_starter_file;

/* The last of each has no path. The other examples look for the kit from folders beside it. */
extern const ens_starter_file ens_starter_files[], ens_example_files[];

#endif
