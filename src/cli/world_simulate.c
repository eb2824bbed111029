#include "cli/cli.h"

#include "base/files.h"
#include "physics/sim/recording.h"

#include <inttypes.h>
#include <string.h>

static bool play(cli_call *call, ens_sim *sim, const ens_recording *inputs, uint64_t ticks) {
    for (uint64_t i = 0; i < ticks; i++) {
        if (i % 1024 == 0) cli_progress(call, "Tick %" PRIu64 " of %" PRIu64, i, ticks);
        if (!ens_sim_tick(sim, ens_recording_at(inputs, ens_sim_ticks(sim)), &call->report))
            return false;
    }
    return true;
}

static bool is_new(cli_call *call, const char *path) {
    ens_file_info info;
    return !path || ens_file_stat(NULL, path, &info) != ENS_IO_OK ||
           ens_check_written(ENS_IO_EXISTS, path, &call->report);
}

static bool save(cli_call *call, ens_sim *sim, const char *path) {
    const char *text = ens_sim_checkpoint(sim);
    if (!text) return ens_report_out_of_memory(&call->report);
    return ens_check_written(ens_disk_create(path, text, strlen(text)), path, &call->report);
}

static void describe(cli_call *call, ens_sim *sim) {
    const char *digest = ens_sim_digest(sim);
    if (!digest) {
        ens_report_out_of_memory(&call->report);
        return;
    }
    ens_player player = ens_sim_player(sim);
    ens_json_writer writer = cli_json(call);
    ens_write_object(&writer, NULL);
    ens_write_number(&writer, "tick", (double)ens_sim_ticks(sim));
    ens_write_string(&writer, "digest", digest);
    ens_write_object(&writer, "player");
    ens_write_string(&writer, "place", player.place);
    ens_write_vec3(&writer, "position", player.position);
    ens_write_bool(&writer, "grounded", player.grounded);
    ens_write_string(&writer, "supportId", player.support_id);
    ens_write_array(&writer, "items");
    for (size_t i = 0; i < player.items.count; i++)
        ens_write_string(&writer, NULL, player.items.items[i]);
    ens_write_array_end(&writer);
    ens_write_object_end(&writer);
    ens_write_object_end(&writer);
}

static void run_simulate(cli_call *call) {
    double ticks = 0;
    if (!cli_number(call, "--ticks", &ticks) || !is_new(call, cli_value(call, "--checkpoint")))
        return;
    if (!ens_is_tick(ticks)) {
        cli_wrong_call(call, "--ticks takes a whole number, from 0 up");
        return;
    }
    ens_recording inputs = {0};
    const char *path = cli_value(call, "--inputs");
    if (path && !ens_recording_load(&inputs, NULL, path, &call->report)) {
        ens_recording_free(&inputs);
        return;
    }
    const char *place = NULL;
    const char *from = cli_value(call, "--restore"), *to = cli_value(call, "--checkpoint");
    ens_live *live = cli_open_world(call, call->operands[0], &place);
    ens_sim *sim = ens_sim_make(live, &(ens_sim_desc){.place = place}, &call->report);
    if (sim && (!from || ens_sim_load(sim, NULL, from, &call->report)) &&
        play(call, sim, &inputs, (uint64_t)ticks) && (!to || save(call, sim, to))) {
        describe(call, sim);
    }
    ens_sim_free(sim);
    ens_live_close(live);
    ens_recording_free(&inputs);
}

const cli_command cli_world_simulate = {
    .name = "world simulate",
    .operands = "WORLD",
    .summary = "Walk a player through a world, with no display.",
    .details =
        "Inputs are [{\"tick\": 0, \"move\": [x, z], \"jump\": false, \"crouch\": false, \"use\": "
        "false},\n"
        "...], each held until the next, and may have a \"yaw\" in radians. Their ticks are\n"
        "absolute, also after --restore. A move is in the place, and a length of 1 is full speed.\n"
        "The answer has the tick, a digest of the whole state, and the player.",
    .example = "world simulate museum.json --ticks 600 --inputs walk.json --checkpoint save.json",
    .options =
        (const cli_option[]){
            {"--ticks", "N", "How many more ticks to run, at 60 a second.", .is_required = true},
            {"--inputs", "FILE", .help = "What the player holds down, and when."},
            {"--restore", "CHECKPOINT", .help = "Go on from here."},
            {"--checkpoint", "OUT", .help = "Write the state at the end. OUT must not exist."},
            {0},
        },
    .run = run_simulate,
};
