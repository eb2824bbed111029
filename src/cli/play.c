/* A host of a play: our presets, the disk, and a desktop window. */
#include "cli/cli.h"

#include "base/path.h"
#include "ensemble/platform.h"
#include "platform/socket_url.h"
#include "play/play.h"
#include "play/visit.h"

#include <stdlib.h>
#include <string.h>

enum { FASTEST = 1000 };

static bool parse_speed(cli_call *call, double *speed) {
    if (cli_has(call, "--speed") && !cli_has(call, "--inputs")) {
        return cli_wrong_call(call, "--speed is that of a replay, so it needs --inputs");
    }
    return cli_number(call, "--speed", speed) &&
           ((*speed > 0 && *speed <= FASTEST) ||
            cli_wrong_call(call, "--speed must be above 0, and at most %d", FASTEST));
}

static bool parse_room(cli_call *call, ens_room_desc *room) {
    *room = (ens_room_desc){.url = cli_value(call, "--join"),
                            .name = cli_value(call, "--name"),
                            .token = cli_value(call, "--token")};
    if (!room->url) {
        return (!room->name && !room->token) ||
               cli_wrong_call(call, "%s needs --join", room->name ? "--name" : "--token");
    }
    if (cli_has(call, "--speed") || cli_has(call, "--record")) {
        return cli_wrong_call(call, "--speed and --record are for playing alone, not with --join");
    }
    ens_socket_url url;
    const char *fault = ens_socket_url_read(room->url, &url);
    if (!fault &&
        (!strstr(url.path, ENS_ROOM_PATH) || !ens_is_room_name(ens_path_name(url.path)))) {
        fault = "the address must end in /rooms/NAME, with 1 to 64 of A-Z a-z 0-9 _ -";
    }
    if (fault) return cli_wrong_call(call, "--join: %s", fault);
    if (room->name && !ens_is_player_name(room->name)) {
        return cli_wrong_call(call, "--name is up to %d bytes, with no control characters",
                              ENS_MAX_PLAYER_NAME);
    }
    const char *user = getenv("USER");
    if (!room->name && user && ens_is_player_name(user)) room->name = user;
    if (!room->token) room->token = getenv("ENSEMBLE_TOKEN");
    return true;
}

static void play_with(cli_call *call, ens_visit *visit) {
    ens_play_desc desc = {.place = cli_value(call, "--place"),
                          .state_folder = cli_state_folder(call),
                          .third_person = cli_has(call, "--third-person")};
    ens_play_extras extras = {.backdrop = cli_value(call, "--on"),
                              .inputs = cli_value(call, "--inputs"),
                              .speed = 1,
                              .record = cli_value(call, "--record")};
    if (visit->desc.url) extras.company = ens_visit_company(visit);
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
    ens_visit_report(visit, &call->report);
    ens_play_free(play);
}

static void run_play(cli_call *call) {
    ens_visit visit = {0};
    if (!parse_room(call, &visit.desc)) return;
    ens_websocket *socket = ens_websocket_make(NULL);
    visit.desc.transport = ens_websocket_transport(socket);
    play_with(call, &visit);
    ens_websocket_free(socket);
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
            {"--join", "URL", .help = "a room of a relay: ws://HOST:PORT/rooms/NAME, or wss://"},
            {"--name", "NAME", .help = "what the others there see; USER by default"},
            {"--token", "T", .help = "the relay's, if it has one; or set ENSEMBLE_TOKEN"},
            {"--inputs", "FILE", .help = "replay a recording, as world simulate does"},
            {"--speed", "N", .help = "replay it N times as fast"},
            {"--record", "FILE", .help = "write a recording when the window closes"},
            {0},
        },
    .shared_options = CLI_BUILDS,
    .run = run_play,
};
