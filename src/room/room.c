#include "base/math.h"
#include "base/report.h"
#include "physics/sim/sharing.h"
#include "room/client.h"
#include "world/state.h"

#include <string.h>

static bool check_desc(const ens_sim *sim, const ens_room_desc *desc, ens_report *report) {
    const ens_transport *transport = &desc->transport;
    if (!transport->open || !transport->send || !transport->poll || !transport->close) {
        return ens_report_error(report, "bad-room", NULL, "a room needs a transport");
    }
    if (!desc->url) return ens_report_error(report, "bad-room", NULL, "a room needs a url");
    if (desc->name && !ens_is_player_name(desc->name)) {
        return ens_report_error(report, "bad-room", NULL,
                                "a player's name is up to %d bytes of UTF-8, with no control "
                                "characters",
                                ENS_MAX_PLAYER_NAME);
    }
    if (desc->secret && !ens_is_room_secret(desc->secret)) {
        return ens_report_error(report, "bad-room", NULL, "that is no secret that a relay gave");
    }
    if (!sim || ens_sim_ticks(sim) > 0) {
        return ens_report_error(report, "bad-room", NULL,
                                "only a simulation that has not yet run can join a room");
    }
    return true;
}

static void free_room(ens_room *room) {
    const ens_allocator alloc = room->alloc;
    ens_array_free(&alloc, &room->members);
    ens_array_free(&alloc, &room->peers);
    ens_array_free(&alloc, &room->events);
    ens_array_free(&alloc, &room->easings);
    ens_array_free(&alloc, &room->due);
    ens_array_free(&alloc, &room->unanswered);
    ens_ledger_free(&room->ledger);
    ens_buffer_free(&room->link.message);
    ens_arena_free(&room->event_texts);
    ens_arena_free(&room->arena);
    ens_free(&alloc, room);
}

ens_room *ens_room_join(ens_sim *sim, const ens_room_desc *desc, ens_report *report) {
    static const ens_room_desc nothing = {0};
    if (!desc) desc = &nothing;
    if (!check_desc(sim, desc, report)) return NULL;
    ens_world *world = ens_live_world(ens_sim_live(sim));
    const ens_allocator alloc = world->alloc;
    ens_room *room = ens_alloc(&alloc, 1, sizeof *room);
    if (!room) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    *room = (ens_room){
        .alloc = alloc,
        .arena.alloc = alloc,
        .event_texts.alloc = alloc,
        .sim = sim,
        .world = world,
        .player = ens_sim_player(sim).entity,
        .link = {.transport = desc->transport,
                 .allowance = ENS_MOST_ALLOWANCE,
                 .message.alloc = alloc},
        .ledger = {.world = world, .alloc = alloc, .text.alloc = alloc},
    };
    ens_uplink *link = &room->link;
    link->url = ens_arena_string(&room->arena, desc->url);
    link->name = ens_arena_string(&room->arena, desc->name ? desc->name : ENS_NO_NAME);
    link->token = ens_arena_string(&room->arena, desc->token);
    if (desc->secret) memcpy(link->secret, desc->secret, sizeof link->secret);
    link->catalog = ens_arena_string(&room->arena, ens_catalog_fingerprint(world));
    if (room->arena.failed || !link->catalog || !ens_note_originals(room)) {
        free_room(room);
        ens_report_out_of_memory(report);
        return NULL;
    }
    ens_sim_set_guest(sim, true);
    return room;
}

void ens_room_leave(ens_room *room) {
    if (!room) return;
    if (room->link.phase == ENS_UPLINK_JOINED) {
        /* What is still due goes out now. If it cannot, the others go on from a moment earlier. */
        room->next_write = room->next_phases = room->now;
        ens_publish(room);
    }
    ens_uplink_drop(room, true, "left", "the player has left");
    free_room(room);
}

bool ens_room_pass_on(ens_room *room, ens_report *found) {
    bool has_memory = !found->out_of_memory;
    for (size_t i = 0; has_memory && i < found->count; i++) {
        ens_report_warning(room->report, found->problems[i].code, NULL, "in the room: %s",
                           found->problems[i].message);
    }
    ens_report_free(found);
    return has_memory;
}

bool ens_is_time_for(const ens_room *room, double *next, double interval) {
    const double slack = 1e-3; /* so that every third tick is one, however its time was rounded */
    if (room->now + slack < *next) return false;
    *next = fmax(*next + interval, room->now + interval / 2);
    return true;
}

static void read_clocks(ens_room *room, double now) {
    if (!isfinite(now) || (room->has_time && now < room->now)) now = room->now;
    if (!room->has_time) {
        room->now = room->next_pose = room->next_write = now;
        room->next_steady = room->next_phases = now;
    }
    room->has_time = true;
    room->passed = now - room->now;
    room->now = now;
    uint64_t tick = ens_sim_ticks(room->sim);
    room->ticks_passed = tick > room->tick ? tick - room->tick : 0;
    room->tick = tick;
}

bool ens_room_update(ens_room *room, double now, ens_report *report) {
    if (!room) return true;
    room->events.count = 0;
    ens_arena_free(&room->event_texts);
    if (room->link.phase == ENS_UPLINK_ENDED) return true;
    read_clocks(room, now);

    room->report = report;
    bool ok = ens_share_player(room) && ens_uplink_update(room) && ens_ease(room) &&
              (room->link.phase != ENS_UPLINK_JOINED || ens_publish(room)) &&
              ens_show_members(room);
    room->report = NULL;
    if (ok) return true;
    /* The next welcome puts right whatever was left half done. */
    room->easings.count = 0;
    if (room->link.phase != ENS_UPLINK_ENDED) {
        ens_uplink_drop(room, false, "out-of-memory", "memory ran out");
    }
    return ens_report_out_of_memory(report);
}

ens_room_status ens_room_describe(const ens_room *room) {
    if (!room) return (ens_room_status){ENS_ROOM_ENDED, false, "", "", "", ""};
    const ens_uplink *link = &room->link;
    ens_room_state state = ENS_ROOM_JOINING;
    if (link->phase == ENS_UPLINK_JOINED) state = ENS_ROOM_JOINED;
    if (link->phase == ENS_UPLINK_ENDED) state = ENS_ROOM_ENDED;
    return (ens_room_status){state,        room->is_host, room->id.text,
                             link->secret, link->code,    link->reason};
}

ens_peer_list ens_room_peers(const ens_room *room) {
    return room ? (ens_peer_list){room->peers.items, room->peers.count} : (ens_peer_list){0};
}

ens_room_event_list ens_room_events(const ens_room *room) {
    if (!room) return (ens_room_event_list){0};
    return (ens_room_event_list){room->events.items, room->events.count};
}
