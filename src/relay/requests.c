/* A request stays with the relay until the write that settles it is stored. That is what lets a new
 * host take it over, and keeps two hosts from both acting on it. */
#include "relay/hub.h"

#include "base/report.h"
#include "base/text.h"

#include <string.h>

static void send_request(ens_hub *hub, const ens_hub_room *room, const ens_open_request *request) {
    ens_json_writer writer = ens_hub_begin(hub, "request");
    ens_write_number(&writer, "ticket", (double)request->ticket);
    ens_write_string(&writer, "from", request->from.text);
    ens_write_string(&writer, "entity", request->entity);
    ens_write_object_end(&writer);
    ens_hub_send(hub, room->host);
}

static bool has_too_many(const ens_hub_room *room, const ens_hub_peer *peer) {
    size_t own = 0;
    for (size_t i = 0; i < room->requests.count; i++) {
        own += ens_same(room->requests.items[i].from.text, peer->id.text);
    }
    return own >= ENS_MAX_OPEN_REQUESTS || room->requests.count >= ENS_MAX_ROOM_REQUESTS;
}

void ens_hub_request(ens_hub *hub, ens_hub_peer *peer, const ens_json_source *source) {
    static const char *const keys[] = {"type", "id", "entity"};
    const ens_json *json = &source->doc->root;
    if (!ens_source_has_keys(source, json, "request", (ens_string_list){keys, 3}, 3)) return;
    uint64_t id = ens_as_serial(ens_json_get(json, "id"));
    const char *named = ens_get_string(json, "entity", NULL);
    if (!id || !named) {
        ens_source_refuse(source, json, "a request needs an id from 1 up, and an entity's id");
        return;
    }
    if (id <= peer->last_request) return;

    ens_hub_room *room = peer->room;
    const char *entity = ens_entity_id(hub->world, ens_find_entity(hub->world, named));
    ens_open_request request = {room->last_ticket + 1, id, peer->id, entity, hub->now};
    if (!entity) {
        ens_report_error(source->report, "unknown-entity", NULL, "the world has no \"%s\"", named);
    } else if (has_too_many(room, peer)) {
        ens_report_error(source->report, "too-many-requests", NULL,
                         "the host has not settled the earlier ones");
    } else if (!ens_array_push(&hub->alloc, &room->requests, request)) {
        ens_report_out_of_memory(source->report);
    } else {
        room->last_ticket = request.ticket;
        peer->last_request = id;
        send_request(hub, room, &request);
    }
}

void ens_hub_store_settled(ens_hub *hub, ens_hub_room *room, uint64_t ticket) {
    for (size_t i = 0; i < room->requests.count; i++) {
        const ens_open_request *request = &room->requests.items[i];
        if (request->ticket > ticket) break;
        if (request->ticket <= room->ticket_being_stored) continue;
        ens_storage_put_asker(hub->storage, room->name, request->from.text, request->id);
        room->ticket_being_stored = request->ticket;
    }
}

void ens_hub_publish_settled(ens_hub *hub, ens_hub_room *room, uint64_t ticket) {
    ens_open_request *requests = room->requests.items;
    size_t settled = 0;
    for (; settled < room->requests.count && requests[settled].ticket <= ticket; settled++) {
        ens_hub_peer *asker = ens_hub_find_player(room, requests[settled].from.text);
        if (!asker) continue;
        ens_json_writer writer = ens_hub_begin(hub, "done");
        ens_write_number(&writer, "id", (double)requests[settled].id);
        ens_write_object_end(&writer);
        ens_hub_send(hub, asker);
    }
    if (settled == 0) return;
    room->requests.count -= settled;
    memmove(requests, requests + settled, room->requests.count * sizeof *requests);
}

/* Those of players who are away are forgotten: `lastRequest` will have them sent again. */
void ens_hub_repeat_requests(ens_hub *hub, ens_hub_room *room) {
    size_t kept = 0;
    for (size_t i = 0; i < room->requests.count; i++) {
        ens_open_request request = room->requests.items[i];
        if (!ens_hub_find_player(room, request.from.text)) continue;
        request.given = hub->now;
        room->requests.items[kept++] = request;
        send_request(hub, room, &request);
    }
    room->requests.count = kept;
}
