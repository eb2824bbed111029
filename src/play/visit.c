#include "play/visit.h"

#include "base/map.h"
#include "base/math.h"
#include "base/path.h"
#include "base/report.h"
#include "base/text.h"
#include "physics/character.h"
#include "play/walk.h"
#include "world/document/document.h"

#include <string.h>

#define LONGEST_STEP 2.0 /* metres in one tick, beyond which a player has travelled */

static bool arrive(void *user, ens_walk *walk, ens_report *report) {
    ens_visit *visit = user;
    ens_room_desc desc = visit->desc;
    *visit = (ens_visit){
        .desc = desc, .walk = walk, .status.alloc = walk->alloc, .problem.alloc = walk->alloc};
    visit->identity = ens_identity_recall(walk->alloc, walk->state_folder, desc.url ? desc.url : "",
                                          desc.name ? desc.name : "");
    if (visit->identity.secret[0]) desc.secret = visit->identity.secret;
    visit->room = ens_room_join(walk->sim, &desc, report);
    if (!visit->room) ens_identity_release(&visit->identity);
    return visit->room != NULL;
}

static void leave(void *user) {
    ens_visit *visit = user;
    ens_room_leave(visit->room);
    visit->room = NULL;
    ens_identity_release(&visit->identity);
    ens_array_free(&visit->walk->alloc, &visit->before);
    ens_array_free(&visit->walk->alloc, &visit->figures);
    ens_buffer_free(&visit->status);
    ens_buffer_free(&visit->problem);
}

/* ---- What is said ---- */

static const char *room_name(const ens_visit *visit) {
    return ens_path_name(visit->desc.url);
}

/* For the refusals that the player can do something about. */
static const char *reason_of(ens_room_status status) {
    if (ens_same(status.code, "bad-token")) return "its token is wrong or missing (--token)";
    if (ens_same(status.code, "content-mismatch")) return "it has another world than this file";
    if (ens_same(status.code, "replaced")) return "you have joined it from somewhere else";
    return status.reason;
}

static void tell_of_state(ens_visit *visit, ens_room_status status) {
    ens_walk *walk = visit->walk;
    if (status.state == ENS_ROOM_JOINED) {
        ens_walk_notice(walk, ENS_GOOD, visit->has_joined ? "Back in %s" : "Joined %s",
                        room_name(visit));
        visit->has_joined = true;
        ens_identity_keep(&visit->identity, status.secret);
    } else if (status.state == ENS_ROOM_JOINING) {
        ens_walk_notice(walk, ENS_BAD, "Lost the room: %s", status.reason);
    } else {
        ens_buffer_format(&visit->problem, "Not in %s: %s. You are playing alone.",
                          room_name(visit), reason_of(status));
        walk->problem = ens_buffer_text(&visit->problem);
    }
}

static void tell_of(ens_walk *walk, const ens_room_event *event, bool is_host) {
    if (event->kind == ENS_ROOM_PEER_JOINED) {
        ens_walk_notice(walk, ENS_PLAIN, "%s joined", event->name);
    } else if (event->kind == ENS_ROOM_PEER_LEFT) {
        ens_walk_notice(walk, ENS_PLAIN, "%s left", event->name);
    } else if (event->kind == ENS_ROOM_HOST_CHANGED) {
        ens_walk_notice(walk, ENS_PLAIN, "%s %s now the host", is_host ? "You" : event->name,
                        is_host ? "are" : "is");
    }
}

static const char *status_line(void *user) {
    ens_visit *visit = user;
    ens_room_status status = ens_room_describe(visit->room);
    size_t players = ens_room_peers(visit->room).count + 1;
    ens_buffer *line = &visit->status;
    ens_buffer_truncate(line, 0);
    if (status.state == ENS_ROOM_JOINED) {
        ens_buffer_format(line, "%s · %zu player%s%s", room_name(visit), players,
                          players == 1 ? "" : "s", status.is_host ? " · host" : "");
    } else if (status.state == ENS_ROOM_JOINING) {
        ens_buffer_format(line, "%s %s%s%s", visit->has_joined ? "Rejoining" : "Joining",
                          room_name(visit), status.reason[0] ? " · " : "", status.reason);
    }
    return ens_buffer_text(line);
}

/* ---- Ticks and frames ---- */

static void after_tick(void *user, ens_walk *walk) {
    ens_visit *visit = user;
    ens_peer_list peers = ens_room_peers(visit->room);
    bool has_room = ens_array_reserve(&walk->alloc, &visit->before, peers.count);
    visit->before.count = has_room ? peers.count : 0;
    for (size_t i = 0; i < visit->before.count; i++) visit->before.items[i] = peers.items[i];

    ens_report report = {.alloc = walk->alloc};
    visit->clock += 1.0 / ENS_TICKS_A_SECOND;
    ens_room_update(visit->room, visit->clock, &report);
    if (report.count > 0) ens_walk_notice(walk, ENS_BAD, "Room: %s", report.problems[0].message);
    ens_report_free(&report);

    ens_room_status status = ens_room_describe(visit->room);
    if (status.state != visit->state) tell_of_state(visit, status);
    visit->state = status.state;
    ens_room_event_list events = ens_room_events(visit->room);
    for (size_t i = 0; i < events.count; i++) tell_of(walk, &events.items[i], status.is_host);
}

/* Where it was one tick earlier, if it walked from there; else where it is. */
static const ens_peer *earlier(const ens_visit *visit, size_t index, const ens_peer *peer) {
    if (index >= visit->before.count) return peer;
    const ens_peer *before = &visit->before.items[index];
    bool has_walked =
        memcmp(&before->entity, &peer->entity, sizeof peer->entity) == 0 &&
        ens_same(before->place, peer->place) &&
        ens_vec3_length(ens_vec3_sub(peer->position, before->position)) < LONGEST_STEP;
    return has_walked ? before : peer;
}

static ens_figure_list figures(void *user, ens_walk *walk, double between) {
    ens_visit *visit = user;
    /* The room's clock goes by ticks, and here makes up for those that a stall has lost. */
    if (!visit->has_clock) visit->origin = walk->now - visit->clock;
    visit->has_clock = true;
    visit->clock = fmax(visit->clock, walk->now - visit->origin - between / ENS_TICKS_A_SECOND);

    const ens_doc_player *body = &walk->doc->player;
    const char *place = ens_sim_player(walk->sim).place;
    ens_peer_list peers = ens_room_peers(visit->room);
    visit->figures.count = 0;
    for (size_t i = 0; i < peers.count; i++) {
        const ens_peer *peer = &peers.items[i], *before = earlier(visit, i, peer);
        if (!ens_same(peer->place, place)) continue;
        ens_vec3 step = ens_vec3_sub(peer->position, before->position);
        ens_figure figure = {
            .name = peer->name,
            .feet = ens_vec3_add(before->position, ens_vec3_scale(step, between)),
            .yaw = before->yaw + ens_wrap_angle(peer->yaw - before->yaw) * between,
            .height = ens_character_height(body, peer->crouched),
            .radius = body->radius,
            .speed = peer->speed,
            .color = (uint32_t)ens_hash(peer->id, strlen(peer->id), 0) | 1U << 31,
        };
        if (!ens_array_push(&walk->alloc, &visit->figures, figure)) break;
    }
    return (ens_figure_list){visit->figures.items, visit->figures.count};
}

ens_company ens_visit_company(ens_visit *visit) {
    return (ens_company){.arrive = arrive,
                         .leave = leave,
                         .after_tick = after_tick,
                         .figures = figures,
                         .status = status_line,
                         .user = visit};
}

void ens_visit_report(const ens_visit *visit, ens_report *report) {
    ens_room_status status = ens_room_describe(visit->room);
    if (visit->room && status.state == ENS_ROOM_ENDED) {
        ens_report_error(report, status.code, NULL, "not in %s: %s", visit->desc.url,
                         reason_of(status));
    }
}
