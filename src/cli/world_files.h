/* What the commands on world documents share. */
#ifndef ENS_CLI_WORLD_FILES_H
#define ENS_CLI_WORLD_FILES_H

#include "cli/cli.h"
#include "world/document/document.h"

ens_world_doc *cli_read_world(cli_call *call, const char *path);

/* These commands write to their last operand, and refuse a path that exists. Asking first only
 * spares the work: the write itself never replaces anything. */
bool cli_output_is_new(cli_call *call);
bool cli_write_new(cli_call *call, const void *bytes, size_t size);

/* The answer of `world compile`. */
void cli_describe_world(cli_call *call, const ens_world_doc *doc);

/* Writes it to the output, and describes it. */
void cli_write_revision(cli_call *call, const ens_world_doc *next);

#endif
