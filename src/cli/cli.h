/* The frame that every command runs in.
 *
 * A command is one file with a cli_command, listed in main.c. It adds problems to call->report, and
 * text for standard output to call->out. The frame prints both, and works out the exit status from
 * the problems alone: 2 for a wrong call or a file that cannot be read or written, 1 for any other
 * error, and 0 otherwise. With --json and nothing in call->out, it prints {"problems": [...]}. */
#ifndef ENS_CLI_CLI_H
#define ENS_CLI_CLI_H

#include "base/arena.h"
#include "base/report.h"
#include "json/writer.h"

typedef struct cli_option {
    const char *name;  /* "--size" or "-o"; NULL ends a list */
    const char *value; /* "WxH"; NULL for a switch */
    const char *help;
    bool is_required;
    const char *choices; /* "iso top front side", for a shell to offer; or NULL */
} cli_option;

/* Options that several commands share. */
enum {
    CLI_REGISTRY = 1 << 0,             /* --preset, --project */
    CLI_READS = CLI_REGISTRY | 1 << 1, /* and --library, --root */
    CLI_BUILDS = CLI_READS | 1 << 2    /* and --at, --rot, --scale, --on, --preview */
};

typedef struct cli_call cli_call;

typedef struct cli_command {
    const char *name;
    const char *operands; /* "FILE", "[FILE]", "IN OUT", "FILE..." for one or more, or "" */
    const char *summary;  /* one line */
    const char *details;  /* for --help; may be NULL */
    const char *example;  /* the words after "ensemble" */
    const cli_option *options;
    unsigned shared_options;
    void (*run)(cli_call *call);
    /* In place of `run`: a list that ends in NULL, whose names are like "world catalog". They
     * always answer as with --json. */
    const struct cli_command *const *subcommands;
} cli_command;

typedef struct cli_given {
    const char *name, *value;
} cli_given;

struct cli_call {
    const cli_command *command;
    const char **operands;
    size_t operand_count;
    cli_given *given;
    size_t given_count;
    bool wants_json;

    ens_report report;
    ens_buffer out;
    ens_arena arena; /* freed by the frame */
    struct cli_progress *progress;
    struct cli_backdrop *backdrop;
};

/* ---- The table of commands (main.c) ---- */

/* The commands of a group, or with NULL those at the top; NULL after the last. */
const cli_command *cli_command_at(const cli_command *group, size_t index);

/* "catalog" for "world catalog", and "check" for "check". */
const char *cli_last_word(const cli_command *command);

/* ---- Options (options.c) ---- */

/* The command's own options, then the shared ones; NULL after the last. */
const cli_option *cli_option_at(const cli_command *command, size_t index);

/* False after a problem, or after answering --help. */
bool cli_parse(cli_call *call, int count, char **words);

bool cli_has(const cli_call *call, const char *option);
const char *cli_value(const cli_call *call, const char *option); /* the last one, or NULL */

/* Each leaves its result alone if the option is absent, and is false after a wrong call. */
bool cli_number(cli_call *call, const char *option, double *number);
bool cli_vec3(cli_call *call, const char *option, ens_vec3 *vector);
bool cli_choice(cli_call *call, const char *option, const char *const *choices, size_t count,
                size_t *chosen);

/* cli_choice for one value of an option that may be repeated. */
bool cli_choose(cli_call *call, const char *option, const char *text, const char *const *choices,
                size_t count, size_t *chosen);

/* False after a wrong call, if the option names one of the files that its output is made from. */
bool cli_spares(cli_call *call, const char *option, ens_string_list sources);

/* Adds the problem "wrong-call". Returns false. */
bool cli_wrong_call(cli_call *call, const char *format, ...) ENS_PRINTF(2, 3);

/* ---- Levels (level.c). The caller unloads and disposes. ---- */

/* How to load `path` by the shared options, with our model loader and presets. */
bool cli_load_desc(cli_call *call, const char *path, ens_load_desc *desc);

/* That of --at, --rot and --scale. */
bool cli_insertion(cli_call *call, ens_insertion *insertion);

/* A level with errors is still returned, and builds with placeholders. */
ens_level *cli_load(cli_call *call, const char *path);

/* Builds at the insertion of the shared options, and lands on --on, which is built in the same host
 * (see backdrop.h). NULL for a NULL level, and where -o names a file of the level. */
ens_scene *cli_build(cli_call *call, ens_level *level, ens_host host);

/* Whether cli_load has just refused a file for being a world document. If so, that is forgotten. */
bool cli_found_a_world(cli_call *call);

/* False after a wrong call. `path` is that of a world document. */
bool cli_has_only_options_of_worlds(cli_call *call, const char *path);

/* Reads a world document and opens it with our presets. `place` is that of --place, or the start.
 */
struct ens_live *cli_open_world(cli_call *call, const char *path, const char **place);

/* ---- Output (output.c) ---- */

/* Adds a line to call->out. Whatever could drive a terminal is replaced, so it may quote users. */
void cli_say(cli_call *call, const char *format, ...) ENS_PRINTF(2, 3);

/* A writer on call->out. */
ens_json_writer cli_json(cli_call *call);
void cli_write_problems(ens_json_writer *writer, const ens_report *report);
void cli_write_bounds(ens_json_writer *writer, ens_bounds bounds); /* null if they are empty */

/* "" for 1 and "s" otherwise. */
const char *cli_plural(size_t count);

/* Prints the problems so far and forgets them: for a command that runs on. */
void cli_flush_problems(cli_call *call);

/* Prints the problems and call->out, frees the call, and returns the exit status. */
int cli_finish(cli_call *call);

/* ---- Progress (progress.c) ---- */

/* Says what is being done. It shows on a terminal, once the command has run for a second. */
void cli_progress(cli_call *call, const char *format, ...) ENS_PRINTF(2, 3);
void cli_progress_end(cli_call *call);

/* ---- The commands ---- */

extern const cli_command cli_new;

#define CLI_SCHEMA_FILE "ensemble.schema.json"

extern const cli_command cli_check;

extern const cli_command cli_flatten;
extern const cli_command cli_pack;

extern const cli_command cli_inspect;

extern const cli_command cli_fmt;
extern const cli_command cli_schema;

extern const cli_command cli_diff;
extern const cli_command cli_merge;

/* The line of .gitattributes that sends files to `merge`, and the command that switches it on. */
#define CLI_MERGE_ATTRIBUTE "*.json merge=ensemble"
#define CLI_MERGE_SWITCH "git config merge.ensemble.driver \"ensemble merge %O %A %B --name %P\""

extern const cli_command cli_kit;
extern const cli_command cli_export;

extern const cli_command cli_render;

extern const cli_command cli_relay;

extern const cli_command cli_run;

extern const cli_command cli_fetch;

/* The `fetch` of an ens_editor_desc. */
bool cli_fetch_level(void *user, const ens_level *level, ens_report *report);

/* Where the editor and a play keep what is the user's; or NULL. */
const char *cli_state_folder(cli_call *call);

extern const cli_command cli_edit;
extern const cli_command cli_play;
extern const cli_command cli_web;
extern const cli_command cli_manual;

extern const cli_command cli_world;
extern const cli_command cli_world_catalog;
extern const cli_command cli_world_transforms;
extern const cli_command cli_world_import_model;
extern const cli_command cli_world_attach_model;
extern const cli_command cli_world_prepare;
extern const cli_command cli_world_apply;
extern const cli_command cli_world_compile;
extern const cli_command cli_world_export;
extern const cli_command cli_world_raycast;
extern const cli_command cli_world_simulate;

#endif
