/* The example levels that the program holds, for the editor's start page. */
#ifndef ENS_CLI_EXAMPLES_H
#define ENS_CLI_EXAMPLES_H

#include "cli/cli.h"

/* Those that lie in examples/ in the folder, which may be NULL. With `unpacks`, every file that is
 * missing there is written first; one that the user has changed stays. */
ens_string_list cli_examples(cli_call *call, const char *folder, bool unpacks);

#endif
