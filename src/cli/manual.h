/* What `ensemble manual` writes. All of it comes from the table of commands. */
#ifndef ENS_CLI_MANUAL_H
#define ENS_CLI_MANUAL_H

#include "cli/cli.h"

void cli_write_man_page(ens_buffer *out);

void cli_write_bash_completion(ens_buffer *out);
void cli_write_zsh_completion(ens_buffer *out);
void cli_write_fish_completion(ens_buffer *out);

#endif
