#include "cli/cli.h"

#include "base/math.h"
#include "ensemble/simulation.h"
#include "world/value_json.h"

#include <inttypes.h>

#define LAST_TICK 9007199254740991.0

typedef struct timed_input {
    uint64_t tick;
    ens_input input;
} timed_input;

typedef struct recording {
    timed_input *items;
    size_t count;
} recording;

static bool is_tick(double number) {
    return number >= 0 && number <= LAST_TICK && number == floor(number);
}

static bool read_key(const ens_json_source *source, const ens_json *json, const char *name,
                     bool *is_down) {
    const ens_json *key = ens_json_get(json, name);
    *is_down = ens_as_bool(key, false);
    return !key || ens_json_is(key, ENS_JSON_BOOL) ||
           ens_source_refuse(source, key, "\"%s\" must be true or false", name);
}

static bool read_input(const ens_json_source *source, const ens_json *json, timed_input *timed) {
    static const char *const keys[] = {"tick", "move", "jump", "crouch", "use", "yaw"};
    if (!ens_source_has_keys(source, json, "an input", (ens_string_list){keys, ENS_COUNT(keys)}, 1))
        return false;
    const ens_json *tick = ens_json_get(json, "tick"), *move = ens_json_get(json, "move");
    const ens_json *yaw = ens_json_get(json, "yaw");
    double way[2] = {0};
    if (!is_tick(ens_as_number(tick, -1)))
        return ens_source_refuse(source, tick, "\"tick\" must be a whole number, from 0 up");
    if (move && !ens_json_numbers(move, way, 2))
        return ens_source_refuse(source, move, "\"move\" must be two numbers, [x, z]");
    if (yaw && !isfinite(ens_as_number(yaw, NAN)))
        return ens_source_refuse(source, yaw, "\"yaw\" must be a number, in radians");
    *timed = (timed_input){(uint64_t)ens_as_number(tick, 0),
                           {way[0], way[1], .has_yaw = yaw != NULL, .yaw = ens_as_number(yaw, 0)}};
    return read_key(source, json, "jump", &timed->input.jump) &&
           read_key(source, json, "crouch", &timed->input.crouch) &&
           read_key(source, json, "use", &timed->input.use);
}

static bool read_recording(cli_call *call, ens_json_doc *doc, recording *inputs) {
    ens_json_source source = {doc, &call->report, "invalid-value"};
    if (doc->root.type != ENS_JSON_ARRAY) {
        return ens_source_refuse(
            &source, &doc->root,
            "the inputs must be a list, such as [{\"tick\": 0, \"move\": [1, 0]}]");
    }
    inputs->items = ENS_NEW(&call->arena, timed_input, doc->root.count);
    if (!inputs->items) return ens_report_out_of_memory(&call->report);
    ENS_JSON_EACH (json, &doc->root) {
        timed_input *timed = &inputs->items[inputs->count++];
        if (!read_input(&source, json, timed)) return false;
        if (inputs->count > 1 && timed->tick < timed[-1].tick) {
            return ens_source_refuse(&source, ens_json_get(json, "tick"),
                                     "inputs must be in the order of their ticks, and the one "
                                     "before this is at %" PRIu64,
                                     timed[-1].tick);
        }
    }
    return true;
}

static bool load_inputs(cli_call *call, recording *inputs) {
    const char *path = cli_value(call, "--inputs");
    if (!path) return true;
    ens_json_doc *doc = ens_json_load(NULL, path, &call->report);
    bool is_read = doc && call->report.errors == 0 && read_recording(call, doc, inputs);
    ens_json_free(doc);
    return is_read;
}

static bool play(cli_call *call, ens_sim *sim, recording inputs, uint64_t ticks) {
    size_t next = 0;
    for (uint64_t i = 0; i < ticks; i++) {
        while (next < inputs.count && inputs.items[next].tick <= ens_sim_ticks(sim)) next++;
        if (i % 1024 == 0) cli_progress(call, "Tick %" PRIu64 " of %" PRIu64, i, ticks);
        if (!ens_sim_tick(sim, next > 0 ? &inputs.items[next - 1].input : NULL, &call->report))
            return false;
    }
    return true;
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
    recording inputs = {0};
    if (!cli_number(call, "--ticks", &ticks)) return;
    if (!is_tick(ticks)) {
        cli_wrong_call(call, "--ticks takes a whole number, from 0 up");
        return;
    }
    if (!load_inputs(call, &inputs)) return;
    const char *place = NULL;
    const char *from = cli_value(call, "--restore"), *to = cli_value(call, "--checkpoint");
    ens_live *live = cli_open_world(call, call->operands[0], &place);
    ens_sim *sim = ens_sim_make(live, &(ens_sim_desc){.place = place}, &call->report);
    if (sim && (!from || ens_sim_load(sim, NULL, from, &call->report)) &&
        play(call, sim, inputs, (uint64_t)ticks) &&
        (!to || ens_sim_save(sim, NULL, to, &call->report))) {
        describe(call, sim);
    }
    ens_sim_free(sim);
    ens_live_close(live);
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
            {"--ticks", "N", "How many more ticks to run, at 60 a second.", true},
            {"--inputs", "FILE", "What the player holds down, and when.", false},
            {"--restore", "CHECKPOINT", "Go on from here.", false},
            {"--checkpoint", "OUT", "Write the state at the end. It replaces a file.", false},
            {0},
        },
    .run = run_simulate,
};
