#define _XOPEN_SOURCE 700

#include "cli/cli.h"

#include "base/text.h"
#include "ensemble/relay.h"
#include "platform/signals.h"
#include "play/source.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef _WIN32
#include <sys/resource.h>
#endif

enum { DEFAULT_PORT = 7420, WANTED_FILES = 8192 };

static bool read_count(cli_call *call, const char *option, uint32_t least, uint32_t most,
                       uint32_t *count) {
    double number = *count;
    if (!cli_has(call, option)) return true;
    if (!cli_number(call, option, &number)) return false;
    if (number < least || number > most || number != floor(number))
        return cli_wrong_call(call, "%s needs a whole number from %u to %u", option, least, most);
    *count = (uint32_t)number;
    return true;
}

static bool read_desc(cli_call *call, ens_relay_desc *desc) {
    const char **origins = ENS_NEW(&call->arena, const char *, call->given_count);
    const char *token = cli_value(call, "--token");
    *desc = (ens_relay_desc){.store = cli_value(call, "--store"),
                             .listen = cli_value(call, "--listen"),
                             .token = token ? token : getenv("ENSEMBLE_TOKEN"),
                             .origins.items = origins,
                             .handoff_seconds = 10};
    for (size_t i = 0; origins && i < call->given_count; i++) {
        if (ens_same(call->given[i].name, "--origin"))
            origins[desc->origins.count++] = call->given[i].value;
    }
    /* More likely a variable that failed to expand than a wish to let everyone in. */
    if (ens_same(desc->token, ""))
        return cli_wrong_call(call, "%s is empty", token ? "--token" : "ENSEMBLE_TOKEN");

    uint32_t port = DEFAULT_PORT, mebibytes = 0;
    bool is_right = origins && read_count(call, "--port", 0, UINT16_MAX, &port) &&
                    read_count(call, "--max-players", 1, 256, &desc->max_players) &&
                    read_count(call, "--max-rooms", 1, 4096, &desc->max_rooms) &&
                    read_count(call, "--max-store", 1, 1 << 20, &mebibytes) &&
                    cli_number(call, "--handoff", &desc->handoff_seconds);
    desc->port = (uint16_t)port;
    desc->max_store_bytes = (uint64_t)mebibytes << 20;
    return is_right && ((desc->handoff_seconds >= 0.1 && desc->handoff_seconds <= 3600) ||
                        cli_wrong_call(call, "--handoff needs seconds from 0.1 to 3600"));
}

/* Just as `play` reads it, so that the two agree on the fingerprint. */
static ens_live *open_world(cli_call *call, const char *path) {
    ens_load_desc load;
    if (!cli_load_desc(call, path, &load)) return NULL;
    cli_progress(call, "reading %s", path);
    ens_source source = ens_source_make(&load);
    bool is_usable = ens_source_read(&source, &call->report) && call->report.errors == 0 &&
                     (!source.is_world || cli_has_only_options_of_worlds(call, path));
    ens_site site = {.insertion.scale = 1};
    ens_world_doc *doc = is_usable ? ens_source_world(&source, &site, &call->report) : NULL;
    ens_source_free(&source);
    if (!doc) return NULL;
    ens_live_desc desc = {.presets = load.presets, .preset_count = load.preset_count};
    ens_live *live = ens_live_open(doc, &desc, &call->report);
    ens_world_doc_free(doc);
    return live;
}

/* The usual soft limit of 1,024 files would end long before the relay's own. */
static void allow_more_files(void) {
#ifndef _WIN32
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < WANTED_FILES) {
        files.rlim_cur = files.rlim_max < WANTED_FILES ? files.rlim_max : WANTED_FILES;
        setrlimit(RLIMIT_NOFILE, &files);
    }
#endif
}

static void stop(void *relay) {
    ens_relay_stop(relay);
}

static void serve(cli_call *call, ens_relay *relay) {
    ens_signals *signals = ens_signals_catch(&call->arena.alloc, stop, relay);
    cli_flush_problems(call);
    printf("listening on %s\n", ens_relay_address(relay));
    fflush(stdout);
    while (ens_relay_serve(relay, &call->report)) {
        if (call->report.count > 0) cli_flush_problems(call);
    }
    ens_signals_release(signals);
}

static void run_relay(cli_call *call) {
    ens_relay_desc desc;
    ens_live *live = read_desc(call, &desc) ? open_world(call, call->operands[0]) : NULL;
    if (!live) return;
    allow_more_files();
    cli_progress(call, "checking %s", desc.store);
    ens_relay *relay = ens_relay_open(live, &desc, &call->report);
    cli_progress_end(call);
    if (relay) serve(call, relay);
    ens_relay_close(relay);
    ens_live_close(live);
}

const cli_command cli_relay = {
    .name = "relay",
    .operands = "WORLD",
    .summary = "Serve shared rooms of a world or a level.",
    .details = "It makes the store if need be, checks it, prints \"listening on ADDR:PORT\", and\n"
               "runs until it is interrupted. Players join ws://ADDR:PORT/rooms/NAME. A store\n"
               "belongs to one world, and is refused with any other.",
    .example = "relay world.json --store rooms",
    .options =
        (const cli_option[]){
            {"--store", "DIR", "where the rooms are kept", .is_required = true},
            {"--port", "N", .help = "7420 by default; 0 picks one"},
            {"--listen", "ADDR", .help = "127.0.0.1 by default; 0.0.0.0 or :: for every network"},
            {"--token", "T", .help = "that players must give; or set ENSEMBLE_TOKEN"},
            {"--origin", "URL", .help = "let in web pages from there, or * for any; repeatable"},
            {"--max-players", "N", .help = "in a room; 64 by default"},
            {"--max-rooms", "N", .help = "with players in them; 256 by default"},
            {"--max-store", "MIB", .help = "the store's size; 1024 by default"},
            {"--handoff", "SECONDS", .help = "for which a host may be silent; 10 by default"},
            {0},
        },
    .shared_options = CLI_READS,
    .run = run_relay,
};
