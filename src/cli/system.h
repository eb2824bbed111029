/* What the command needs of the operating system beyond base/disk.h: system_posix.c or
 * system_windows.c. That file also has the program's entry, which calls cli_main. */
#ifndef ENS_CLI_SYSTEM_H
#define ENS_CLI_SYSTEM_H

#include "base/files.h"
#include "cli/cli.h"

/* The words are in UTF-8. */
int cli_main(int count, char **words);

/* False after a problem, for a command that this system does not have. The report may be NULL. */
bool cli_system_has(ens_report *report, const cli_command *command);

/* A pipe or a file gets these very bytes, and a console shows them as UTF-8. */
bool cli_write_output(const char *bytes, size_t size);
void cli_print_error(const char *format, ...) ENS_PRINTF(1, 2);

/* Whether standard error is a terminal that takes escape sequences. */
bool cli_has_terminal(void);

/* Ctrl+C does not end the program during `work`, whose result is returned. */
bool cli_without_interruption(bool (*work)(void *user), void *user);

bool cli_random_bytes(unsigned char *bytes, size_t size);
bool cli_program_path(char path[ENS_MAX_PATH]);

/* The path as one word that the system's shell can be given. False if it cannot be. */
bool cli_add_shell_word(ens_buffer *out, const char *path);

/* Where there is a display. It does not wait. */
void cli_open_in_browser(const char *address);

#endif
