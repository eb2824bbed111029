#include "cli/cli.h"

#include "base/text.h"
#include "cli/backdrop.h"
#include "cli/system.h"

#include <string.h>

static const cli_command *const commands[] = {
    &cli_new,    &cli_edit,    &cli_play,  &cli_check, &cli_inspect, &cli_render, &cli_run,
    &cli_export, &cli_flatten, &cli_pack,  &cli_fmt,   &cli_kit,     &cli_diff,   &cli_merge,
    &cli_schema, &cli_fetch,   &cli_world, &cli_relay, &cli_web,     &cli_manual,
};

static void list_commands(cli_call *call) {
    ens_buffer_add_string(&call->out, "Ensemble arranges glTF models into levels.\n\n"
                                      "Usage: ensemble COMMAND ...\n\nCommands:\n");
    for (size_t i = 0; i < ENS_COUNT(commands); i++) {
        cli_say(call, "  %-9s %s", commands[i]->name, commands[i]->summary);
    }
    ens_buffer_add_string(&call->out, "\nEach command has --help. To begin:\n"
                                      "  ensemble new my-game\n");
    if (cli_system_has(NULL, &cli_edit)) cli_say(call, "  ensemble edit my-game/level.json");
}

static const cli_command *find_command(cli_call *call, const char *name) {
    ens_suggestion nearest = {.wanted = name};
    for (size_t i = 0; i < ENS_COUNT(commands); i++) {
        if (ens_same(commands[i]->name, name)) return commands[i];
        ens_suggest(&nearest, commands[i]->name);
    }
    if (nearest.best) {
        cli_wrong_call(call, "there is no command \"%s\"; did you mean \"%s\"?", name,
                       nearest.best);
    } else {
        cli_wrong_call(call, "there is no command \"%s\"; \"ensemble --help\" lists them", name);
    }
    return NULL;
}

const cli_command *cli_command_at(const cli_command *group, size_t index) {
    if (group) return group->subcommands[index];
    return index < ENS_COUNT(commands) ? commands[index] : NULL;
}

const char *cli_last_word(const cli_command *command) {
    const char *space = strchr(command->name, ' ');
    return space ? space + 1 : command->name;
}

static void list_subcommands(cli_call *call, const cli_command *group) {
    ens_buffer_format(&call->out, "Usage: ensemble %s COMMAND ...\n\n%s\n\nCommands:\n",
                      group->name, group->summary);
    for (const cli_command *const *each = group->subcommands; *each; each++) {
        cli_say(call, "  %-13s %s", cli_last_word(*each), (*each)->summary);
    }
    ens_buffer_format(&call->out,
                      "\nEach prints JSON, and has --help.\n\nExample:\n  ensemble %s\n",
                      group->example);
}

static const cli_command *find_subcommand(cli_call *call, const cli_command *group,
                                          const char *name) {
    ens_suggestion nearest = {.wanted = name};
    for (const cli_command *const *each = group->subcommands; *each; each++) {
        if (ens_same(cli_last_word(*each), name)) return *each;
        ens_suggest(&nearest, cli_last_word(*each));
    }
    if (nearest.best) {
        cli_wrong_call(call, "%s has no command \"%s\"; did you mean \"%s\"?", group->name, name,
                       nearest.best);
    } else {
        cli_wrong_call(call, "%s has no command \"%s\"; \"ensemble %s --help\" lists them",
                       group->name, name, group->name);
    }
    return NULL;
}

static bool is_help(const char *word) {
    return ens_same(word, "--help") || ens_same(word, "-h") || ens_same(word, "help");
}

/* `words` are those after the command's name. */
static void run_command(cli_call *call, const cli_command *command, bool asks_help, int count,
                        char **words) {
    if (!command) return;
    if (!command->subcommands) {
        call->command = command;
        if (asks_help) {
            cli_parse(call, 1, (char *[]){"--help"});
        } else if (cli_parse(call, count, words) && cli_system_has(&call->report, command)) {
            command->run(call);
        }
    } else if (count > 0 && (is_help(words[0]) || ens_same(words[0], "--json"))) {
        run_command(call, command, asks_help || is_help(words[0]), count - 1, words + 1);
    } else if (count > 0) {
        call->wants_json = true;
        run_command(call, find_subcommand(call, command, words[0]), asks_help, count - 1,
                    words + 1);
    } else {
        if (asks_help || !call->wants_json) list_subcommands(call, command);
        if (!asks_help) cli_wrong_call(call, "%s needs a command", command->name);
    }
}

static void dispatch(cli_call *call, int count, char **words) {
    if (count < 2) {
        list_commands(call);
        cli_wrong_call(call, "no command was given");
    } else if (ens_same(words[1], "--version")) {
        cli_say(call, "ensemble %s", ENS_VERSION);
    } else if (!is_help(words[1])) {
        run_command(call, find_command(call, words[1]), false, count - 2, words + 2);
    } else if (count > 2) {
        run_command(call, find_command(call, words[2]), true, count - 3, words + 3);
    } else {
        list_commands(call);
    }
}

int cli_main(int count, char **words) {
    cli_call call = {0};
    /* Known before parsing, so that a wrong call is answered in JSON too. */
    for (int i = 1; i < count && !ens_same(words[i], "--"); i++) {
        call.wants_json |= ens_same(words[i], "--json");
    }
    dispatch(&call, count, words);
    cli_close_backdrop(&call);
    return cli_finish(&call);
}
