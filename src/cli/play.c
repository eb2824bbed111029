/* A host of a play: our presets, the disk, and a desktop window. */
#include "cli/cli.h"

#include "ensemble/platform.h"
#include "play/play.h"

enum { FASTEST = 1000 };

static bool parse_speed(cli_call *call, double *speed) {
    if (cli_has(call, "--speed") && !cli_has(call, "--inputs")) {
        return cli_wrong_call(call, "--speed is that of a replay, so it needs --inputs");
    }
    return cli_number(call, "--speed", speed) &&
           ((*speed > 0 && *speed <= FASTEST) ||
            cli_wrong_call(call, "--speed must be above 0, and at most %d", FASTEST));
}

static void run_play(cli_call *call) {
    ens_play_desc desc = {.place = cli_value(call, "--place"),
                          .state_folder = cli_state_folder(call),
                          .third_person = cli_has(call, "--third-person")};
    ens_play_extras extras = {.backdrop = cli_value(call, "--on"),
                              .inputs = cli_value(call, "--inputs"),
                              .speed = 1,
                              .record = cli_value(call, "--record")};
    if (!cli_load_desc(call, call->operands[0], &desc.load) ||
        !cli_insertion(call, &extras.insertion) || !parse_speed(call, &extras.speed)) {
        return;
    }
    cli_progress(call, "reading %s", desc.load.path);
    ens_play *play = ens_play_make_with(&desc, &extras, &call->report);
    cli_progress_end(call);
    if (!play) return;
    if (!ens_play_is_world(play) || cli_has_only_options_of_worlds(call, desc.load.path)) {
        ens_run_window(ens_play_app(play), NULL, &call->report);
    }
    ens_report_append(&call->report, ens_play_problems(play));
    ens_play_free(play);
}

const cli_command cli_play = {
    .name = "play",
    .operands = "FILE",
    .summary = "Walk through a level or a world.",
    .details =
        "It reloads when a file changes, and keeps the player where they stand. A portal to\n"
        "the place \"cellar\" leads to cellar.json beside its level. F1 lists the controls.\n"
        "Quick saves are kept in ensemble/ in XDG_STATE_HOME.",
    .example = "play level.json --third-person",
    .options =
        (const cli_option[]){
            {"--place", "ID", .help = "where the player starts"},
            {"--third-person", .help = "start with the camera behind the player"},
            {"--inputs", "FILE", .help = "replay a recording, as world simulate does"},
            {"--speed", "N", .help = "replay it N times as fast"},
            {"--record", "FILE", .help = "write a recording when the window closes"},
            {0},
        },
    .shared_options = CLI_BUILDS,
    .run = run_play,
};
