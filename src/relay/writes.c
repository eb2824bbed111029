/* A write is checked, put into the room at once, and staged. When the round's writes are on the
 * disk they are published, and if they cannot be stored they are taken back. A pose skips the wait.
 */
#include "relay/hub.h"

#include "base/report.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

static const ens_staged_change *changes_of(const ens_hub *hub, const ens_staged_write *write) {
    return write->change_count ? hub->changes.items + write->first_change : NULL;
}

/* ---- Publishing and taking back ---- */

/* Writes what `viewer` may see of it; for NULL, what everyone may. False if that is nothing. */
static bool write_changes(ens_hub *hub, const ens_staged_write *write, const ens_hub_peer *viewer) {
    ens_json_writer writer = ens_hub_begin(hub, "changes");
    ens_write_string(&writer, "from", write->writer->id.text);
    ens_change_writer out = ens_begin_changes(&writer, "changes", hub->world);
    const ens_staged_change *changes = changes_of(hub, write);
    for (size_t i = 0; i < write->change_count; i++) {
        const ens_staged_change *change = &changes[i];
        if (ens_hub_is_private(hub, change->component) &&
            ens_hub_owner(write->writer->room, change->holder) != viewer) {
            continue;
        }
        ens_write_change_text(&out, change->holder->id, change->component, change->json);
    }
    ens_end_changes(&out);
    ens_write_object_end(&writer);
    return out.entity != NULL;
}

static bool has_private_change(const ens_hub *hub, const ens_staged_write *write,
                               const ens_hub_peer *viewer) {
    const ens_staged_change *changes = changes_of(hub, write);
    for (size_t i = 0; i < write->change_count; i++) {
        if (changes[i].holder->player == viewer && ens_hub_is_private(hub, changes[i].component))
            return true;
    }
    return false;
}

static void publish(ens_hub *hub, const ens_staged_write *write) {
    ens_hub_room *room = write->writer->room;
    bool is_common = false, says_something = false;
    for (size_t i = 0; i < room->players.count; i++) {
        ens_hub_peer *viewer = room->players.items[i];
        if (viewer == write->writer) continue;
        bool is_special = has_private_change(hub, write, viewer);
        if (is_special || !is_common)
            says_something = write_changes(hub, write, is_special ? viewer : NULL);
        is_common = !is_special;
        if (says_something) ens_hub_send(hub, viewer);
    }
    if (write->id) {
        ens_json_writer writer = ens_hub_begin(hub, "ack");
        ens_write_number(&writer, "id", (double)write->id);
        ens_write_object_end(&writer);
        ens_hub_send(hub, write->writer);
    }
    if (write->settles) ens_hub_publish_settled(hub, room, write->settles);
}

static void take_back(ens_hub *hub, const ens_staged_write *write) {
    for (size_t i = write->change_count; i-- > 0;) {
        ens_staged_change *change = &hub->changes.items[write->first_change + i];
        ens_hub_exchange(hub, write->writer->room, change->holder, change->component,
                         &change->other);
    }
}

static void forget_changes(ens_hub *hub, size_t first) {
    while (hub->changes.count > first) {
        ens_free(&hub->alloc, hub->changes.items[--hub->changes.count].other);
    }
}

/* ---- Committing ---- */

/* False if it has nothing for the disk. */
static bool store(ens_hub *hub, const ens_staged_write *write) {
    ens_hub_room *room = write->writer->room;
    bool is_durable = write->settles != 0;
    const ens_staged_change *changes = changes_of(hub, write);
    for (size_t i = 0; i < write->change_count; i++) {
        const ens_descriptor *descriptor = ens_descriptor_of(hub->world, changes[i].component);
        if (changes[i].holder->player || descriptor->persistence != ENS_DURABLE) continue;
        ens_stored_value value = {room->name, changes[i].holder->id, descriptor->name,
                                  descriptor->version, changes[i].json};
        ens_storage_put_value(hub->storage, &value);
        is_durable = true;
    }
    ens_hub_store_settled(hub, room, write->settles);
    return is_durable;
}

void ens_hub_commit(ens_hub *hub) {
    const ens_staged_write *writes = hub->writes.items;
    bool needs_disk = false;
    for (size_t i = 0; i < hub->writes.count; i++) needs_disk |= store(hub, &writes[i]);
    bool is_stored = ens_storage_commit(hub->storage);
    const char *failure = is_stored ? NULL : ens_storage_failure(hub->storage);
    if (failure && !hub->store_is_failing) {
        ens_report_warning(&hub->warnings, "store-failed", NULL,
                           "writes are being refused, as the store failed: %s", failure);
    }
    if (needs_disk) hub->store_is_failing = !is_stored;

    for (size_t i = hub->writes.count; !is_stored && i-- > 0;) take_back(hub, &writes[i]);
    for (size_t i = 0; i < hub->writes.count; i++) {
        if (is_stored) {
            publish(hub, &writes[i]);
        } else {
            ens_hub_decline(hub, writes[i].writer, "write", writes[i].id, "store-failed", failure);
        }
        writes[i].writer->has_staged_values = false;
        writes[i].writer->room->has_staged_writes = false;
        writes[i].writer->room->ticket_being_stored = 0;
    }
    hub->writes.count = 0;
    forget_changes(hub, 0);
}

/* ---- Checking and staging ---- */

/* Plain JSON, whatever else the reader took. Numbers keep their spelling, which is exact, and far
 * quicker than finding the shortest. */
static void write_plainly(ens_buffer *out, const ens_json_doc *doc, const ens_json *value) {
    if (ens_json_is(value, ENS_JSON_STRING)) {
        ens_buffer_add_quoted(out, value->string);
    } else if (ens_json_is(value, ENS_JSON_ARRAY) || ens_json_is(value, ENS_JSON_OBJECT)) {
        bool is_object = ens_json_is(value, ENS_JSON_OBJECT);
        ens_buffer_add_char(out, is_object ? '{' : '[');
        ENS_JSON_EACH (item, value) {
            if (item != value->items) ens_buffer_add_char(out, ',');
            if (is_object) {
                ens_buffer_add_quoted(out, item->key);
                ens_buffer_add_char(out, ':');
            }
            write_plainly(out, doc, item);
        }
        ens_buffer_add_char(out, is_object ? '}' : ']');
    } else if (ens_json_is(value, ENS_JSON_NUMBER)) {
        const char *start = doc->text.bytes + value->start;
        ens_buffer_add(out, start, strspn(start, "0123456789+-.eE"));
    } else if (ens_json_is(value, ENS_JSON_NULL)) {
        ens_buffer_add_string(out, "null");
    } else {
        ens_buffer_add_string(out, value->boolean ? "true" : "false");
    }
}

static ens_holder *find_holder(ens_hub *hub, ens_hub_peer *writer, const char *id,
                               ens_report *report) {
    ens_hub_peer *player =
        ens_same(id, writer->id.text) ? writer : ens_hub_find_player(writer->room, id);
    if (player) return &player->entity;
    const char *own_id = ens_entity_id(hub->world, ens_find_entity(hub->world, id));
    if (!own_id) {
        ens_report_error(report, "unknown-entity", NULL, "the room has no entity \"%s\"", id);
        return NULL;
    }
    ens_holder *holder = ens_hub_claim_holder(hub, writer->room, own_id);
    if (!holder) ens_report_out_of_memory(report);
    return holder;
}

static bool may_write(const ens_hub_peer *writer, const ens_holder *holder,
                      const ens_descriptor *descriptor, ens_report *report) {
    const char *reason = NULL;
    if (descriptor->visibility == ENS_SEEN_LOCALLY) {
        reason = "is never shared";
    } else if (descriptor->authority == ENS_SET_BY_SERVER) {
        reason = "is the relay's to write";
    } else if (descriptor->authority == ENS_SET_BY_OWNER && holder->player) {
        if (holder->player != writer) reason = "is that player's to write";
    } else if (writer != writer->room->host) {
        reason = "is the host's to write";
    }
    return !reason || ens_report_error(report, "not-allowed", NULL, "%s of \"%s\" %s",
                                       descriptor->name, holder->id, reason);
}

static bool apply(ens_hub *hub, ens_staged_write *write, const ens_room_change *change,
                  const ens_json_source *source) {
    ens_hub_peer *writer = write->writer;
    ens_holder *holder = find_holder(hub, writer, change->entity, source->report);
    const ens_descriptor *descriptor = ens_descriptor_of(hub->world, change->component);
    if (!holder || !may_write(writer, holder, descriptor, source->report)) return false;

    ens_buffer *text = ens_hub_scratch(hub);
    write_plainly(text, source->doc, change->json);
    bool has_room = !text->failed && ens_hub_claim_value(hub, holder, change->component) &&
                    ens_array_reserve(&hub->alloc, &hub->changes, hub->changes.count + 1);
    char *json = has_room ? ens_copy_string(&hub->alloc, text->bytes) : NULL;
    if (!json) return ens_report_out_of_memory(source->report);

    ens_staged_change *staged = &hub->changes.items[hub->changes.count++];
    *staged = (ens_staged_change){holder, change->component, json, json};
    ens_hub_exchange(hub, writer->room, holder, change->component, &staged->other);
    write->change_count++;
    return true;
}

/* A state that has grown past its limit in a migration may still shrink. */
static bool fits(const ens_hub *hub, const ens_staged_write *write, size_t size_before,
                 ens_report *report) {
    size_t size = write->writer->room->state_size;
    if (size > ENS_MAX_ROOM_STATE && size > size_before) {
        return ens_report_error(report, "state-full", NULL, "a room holds at most %d bytes",
                                ENS_MAX_ROOM_STATE);
    }
    const ens_staged_change *changes = changes_of(hub, write);
    for (size_t i = 0; i < write->change_count; i++) {
        const ens_hub_peer *player = changes[i].holder->player;
        if (!player || player->entity_size <= ENS_MAX_PLAYER_STATE) continue;
        return ens_report_error(report, "state-full", NULL, "a player holds at most %d bytes",
                                ENS_MAX_PLAYER_STATE);
    }
    return true;
}

static bool is_pose(const ens_hub *hub, const ens_staged_write *write) {
    const ens_staged_change *changes = changes_of(hub, write);
    for (size_t i = 0; i < write->change_count; i++) {
        if (changes[i].holder->player != write->writer ||
            ens_descriptor_of(hub->world, changes[i].component)->authority != ENS_SET_BY_OWNER) {
            return false;
        }
    }
    return !write->settles;
}

static bool read_heading(const ens_json_source *source, ens_staged_write *write) {
    static const char *const keys[] = {"type", "changes", "id", "epoch", "settles"};
    const ens_json *json = &source->doc->root;
    if (!ens_source_has_keys(source, json, "write", (ens_string_list){keys, ENS_COUNT(keys)}, 2))
        return false;
    const ens_json *id = ens_json_get(json, "id"), *settles = ens_json_get(json, "settles");
    const ens_json *epoch = ens_json_get(json, "epoch");
    write->id = ens_as_serial(id);
    write->settles = ens_as_serial(settles);
    if ((id && !write->id) || (settles && !write->settles))
        return ens_source_refuse(source, json, "id and settles must be whole numbers from 1 up");
    uint64_t given = 0;
    if (epoch && !ens_read_uint64(ens_as_string(epoch, NULL), &given))
        return ens_source_refuse(source, epoch, "epoch must be a string of digits");

    const ens_hub_room *room = write->writer->room;
    if (epoch && given != room->epoch) {
        return ens_report_error(source->report, "stale-epoch", NULL,
                                "the epoch is %" PRIu64 ", not %" PRIu64, room->epoch, given);
    }
    return !settles || (write->writer == room->host && write->settles <= room->last_ticket) ||
           ens_report_error(source->report, "not-allowed", NULL,
                            "only the host settles requests, and only those that it was given");
}

static bool apply_all(ens_hub *hub, ens_staged_write *write, const ens_json_source *source) {
    const ens_json *json = &source->doc->root;
    ens_room_change_list changes;
    if (!read_heading(source, write) ||
        !ens_room_read_changes(source, hub->world, ens_json_get(json, "changes"), &changes)) {
        return false;
    }
    size_t size_before = write->writer->room->state_size;
    for (size_t i = 0; i < changes.count; i++) {
        if (!apply(hub, write, &changes.items[i], source)) return false;
    }
    if (!is_pose(hub, write) && !(write->id && ens_json_get(json, "epoch")))
        return ens_source_refuse(source, json, "a write that is no pose needs an id and the epoch");
    return fits(hub, write, size_before, source->report) &&
           (ens_array_reserve(&hub->alloc, &hub->writes, hub->writes.count + 1) ||
            ens_report_out_of_memory(source->report));
}

void ens_hub_write(ens_hub *hub, ens_hub_peer *peer, const ens_json_source *source) {
    ens_staged_write write = {.writer = peer, .first_change = hub->changes.count};
    if (!apply_all(hub, &write, source)) {
        take_back(hub, &write);
        forget_changes(hub, write.first_change);
        return;
    }
    /* A pose must not overtake an earlier value of the same component. */
    if (!write.id && !peer->has_staged_values) {
        publish(hub, &write);
        forget_changes(hub, write.first_change);
        return;
    }
    hub->writes.items[hub->writes.count++] = write;
    peer->room->has_staged_writes = true;
    for (size_t i = write.first_change; i < hub->changes.count; i++) {
        if (hub->changes.items[i].holder->player == peer) peer->has_staged_values = true;
    }
}
