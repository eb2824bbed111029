#define _POSIX_C_SOURCE 200809L

#include "cli/cli.h"

#include "base/text.h"
#include "cli/backdrop.h"

#include <signal.h>

static const cli_command *const commands[] = {
    &cli_new,     &cli_edit, &cli_check, &cli_inspect, &cli_render, &cli_export,
    &cli_flatten, &cli_fmt,  &cli_kit,   &cli_schema,  &cli_fetch,
};

static void list_commands(cli_call *call) {
    ens_buffer_add_string(&call->out, "Ensemble arranges glTF models into levels.\n\n"
                                      "Usage: ensemble COMMAND ...\n\nCommands:\n");
    for (size_t i = 0; i < ENS_COUNT(commands); i++) {
        cli_say(call, "  %-9s %s", commands[i]->name, commands[i]->summary);
    }
    ens_buffer_add_string(&call->out, "\nEach command has --help. To begin:\n"
                                      "  ensemble new my-game\n"
                                      "  ensemble edit my-game/level.json\n");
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

static void dispatch(cli_call *call, int count, char **words) {
    bool asks_help = count > 1 && (ens_same(words[1], "--help") || ens_same(words[1], "-h") ||
                                   ens_same(words[1], "help"));
    if (count < 2) {
        list_commands(call);
        cli_wrong_call(call, "no command was given");
    } else if (ens_same(words[1], "--version")) {
        cli_say(call, "ensemble %s", ENS_VERSION);
    } else if (asks_help && count == 2) {
        list_commands(call);
    } else if (asks_help) {
        call->command = find_command(call, words[2]);
        if (call->command) cli_parse(call, 1, (char *[]){"--help"});
    } else {
        call->command = find_command(call, words[1]);
        if (call->command && cli_parse(call, count - 2, words + 2)) call->command->run(call);
    }
}

int main(int count, char **words) {
    /* A file-size limit should fail the write, which cleans up, and not end the program. */
    signal(SIGXFSZ, SIG_IGN);
    cli_call call = {0};
    /* Known before parsing, so that a wrong call is answered in JSON too. */
    for (int i = 1; i < count && !ens_same(words[i], "--"); i++) {
        call.wants_json |= ens_same(words[i], "--json");
    }
    dispatch(&call, count, words);
    cli_close_backdrop(&call);
    return cli_finish(&call);
}
