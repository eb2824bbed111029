/* A room's components, kept as the JSON text that goes out, and read back from the store. */
#include "relay/hub.h"

#include "base/report.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

ens_holder *ens_hub_claim_holder(ens_hub *hub, ens_hub_room *room, const char *id) {
    uint32_t index = ens_map_get(&room->holder_index, id);
    if (index != ENS_NONE) return room->holders.items[index];
    ens_holder *holder = ens_alloc_zeroed(&hub->alloc, 1, sizeof *holder);
    if (!holder || !ens_array_reserve(&hub->alloc, &room->holders, room->holders.count + 1) ||
        !ens_map_put(&room->holder_index, id, (uint32_t)room->holders.count)) {
        ens_free(&hub->alloc, holder);
        return NULL;
    }
    holder->id = id;
    room->holders.items[room->holders.count++] = holder;
    return holder;
}

void ens_hub_empty_holder(ens_hub *hub, ens_holder *holder) {
    for (size_t i = 0; i < holder->values.count; i++) {
        ens_free(&hub->alloc, holder->values.items[i].json);
    }
    ens_array_free(&hub->alloc, &holder->values);
}

static ens_held_value *find_value(const ens_holder *holder, ens_component component) {
    for (size_t i = 0; i < holder->values.count; i++) {
        if (holder->values.items[i].component == component) return &holder->values.items[i];
    }
    return NULL;
}

bool ens_hub_claim_value(ens_hub *hub, ens_holder *holder, ens_component component) {
    return find_value(holder, component) ||
           ens_array_push(&hub->alloc, &holder->values, (ens_held_value){.component = component});
}

/* Its share of a `state`, if it were alone on its entity. */
static size_t size_of(const ens_hub *hub, const ens_holder *holder, ens_component component,
                      const char *json) {
    if (!json) return 0;
    const char *name = ens_descriptor_of(hub->world, component)->name;
    return strlen(holder->id) + strlen(name) + strlen(json) + strlen("\"\":{\"\":},");
}

void ens_hub_exchange(const ens_hub *hub, ens_hub_room *room, ens_holder *holder,
                      ens_component component, char **json) {
    ens_held_value *value = find_value(holder, component);
    size_t *size = holder->player ? &holder->player->entity_size : &room->state_size;
    *size += size_of(hub, holder, component, *json);
    *size -= size_of(hub, holder, component, value->json);
    char *old = value->json;
    value->json = *json;
    *json = old;
}

bool ens_hub_is_private(const ens_hub *hub, ens_component component) {
    return ens_descriptor_of(hub->world, component)->visibility != ENS_SEEN_BY_ALL;
}

const ens_hub_peer *ens_hub_owner(const ens_hub_room *room, const ens_holder *holder) {
    return holder->player ? holder->player : room->host;
}

size_t ens_hub_write_holder(const ens_hub *hub, ens_change_writer *writer, const ens_holder *holder,
                            unsigned parts) {
    size_t written = 0;
    for (size_t i = 0; i < holder->values.count; i++) {
        ens_held_value value = holder->values.items[i];
        bool is_private = ens_hub_is_private(hub, value.component);
        if (!value.json || !(parts & (is_private ? ENS_PRIVATE_PART : ENS_PUBLIC_PART))) continue;
        ens_write_change_text(writer, holder->id, value.component, value.json);
        written++;
    }
    return written;
}

/* ---- From the store ---- */

static bool refuse_stored(const ens_stored_value *stored, const char *code, const char *reason,
                          ens_report *report) {
    return ens_report_error(
        report, code, NULL, "in the store, room \"%s\" has %s %" PRIu32 " on \"%s\", %s",
        stored->room, stored->component, stored->version, stored->entity, reason);
}

/* Leaves the value in the hub's `text`, as today's version of its component has it. */
static bool read_value(ens_hub *hub, const ens_stored_value *stored,
                       const ens_descriptor *descriptor, const ens_json_source *source) {
    const ens_json *json = &source->doc->root;
    void *value = ens_arena_zeroed(&source->doc->arena, 1, descriptor->value.size);
    if (!value) return ens_report_out_of_memory(source->report);
    bool is_removed = ens_json_is(json, ENS_JSON_NULL);
    if (is_removed || stored->version == descriptor->version) {
        ens_buffer_add_string(&hub->text, stored->json);
        return is_removed || ens_value_from_json(source, descriptor, json, value);
    }
    if (stored->version > descriptor->version || !descriptor->migrate ||
        !descriptor->migrate(descriptor->user, stored->version, json, value) ||
        !ens_check_value(descriptor, value, source->report)) {
        return false;
    }
    ens_value_to_json(&(ens_json_writer){.out = &hub->text}, NULL, &descriptor->value, value);
    return true;
}

bool ens_hub_check_stored(void *user, const ens_stored_value *stored, ens_report *report) {
    ens_hub *hub = user;
    if (!ens_find_entity(hub->world, stored->entity).slot)
        return refuse_stored(stored, "content-mismatch", "an entity that is not here", report);
    ens_component component = ens_find_component(hub->world, stored->component);
    if (component == ENS_NO_COMPONENT)
        return refuse_stored(stored, "catalog-mismatch", "which the catalog lacks", report);

    ens_hub_scratch(hub);
    ens_report found = {.alloc = hub->alloc};
    ens_json_source source = {.report = &found, .code = "invalid-value"};
    bool fits = ens_source_parse(&source, &hub->alloc, stored->json, strlen(stored->json)) &&
                read_value(hub, stored, ens_descriptor_of(hub->world, component), &source);
    bool out_of_memory = found.out_of_memory || hub->text.failed;
    ens_json_free(source.doc);
    ens_report_free(&found);
    if (out_of_memory) return ens_report_out_of_memory(report);
    return fits || refuse_stored(stored, "catalog-mismatch", "which the catalog refuses", report);
}

typedef struct loader {
    ens_hub *hub;
    ens_hub_room *room;
} loader;

static bool load_value(void *user, const ens_stored_value *stored, ens_report *report) {
    const loader *into = user;
    ens_hub *hub = into->hub;
    if (!ens_hub_check_stored(hub, stored, report)) return false;
    const char *id = ens_entity_id(hub->world, ens_find_entity(hub->world, stored->entity));
    ens_component component = ens_find_component(hub->world, stored->component);
    if (ens_descriptor_of(hub->world, component)->visibility == ENS_SEEN_LOCALLY) return true;

    ens_holder *holder = ens_hub_claim_holder(hub, into->room, id);
    bool has_room = holder && ens_hub_claim_value(hub, holder, component);
    char *json = has_room ? ens_copy_string(&hub->alloc, hub->text.bytes) : NULL;
    if (!json) return ens_report_out_of_memory(report);
    ens_hub_exchange(hub, into->room, holder, component, &json);
    ens_free(&hub->alloc, json);
    return true;
}

ens_hub_room *ens_hub_load_room(ens_hub *hub, const char *name, ens_report *report) {
    ens_hub_room *room = ens_alloc(&hub->alloc, 1, sizeof *room);
    if (!room || !ens_array_push(&hub->alloc, &hub->rooms, room)) {
        ens_free(&hub->alloc, room);
        ens_report_out_of_memory(report);
        return NULL;
    }
    *room = (ens_hub_room){.epoch = hub->spent_epochs, .holder_index.alloc = hub->alloc};
    snprintf(room->name, sizeof room->name, "%s", name);
    ens_storage_reader reader = {load_value, &(loader){hub, room}};
    if (ens_storage_read_room(hub->storage, name, reader, report)) return room;
    ens_hub_free_room(hub, room);
    return NULL;
}

void ens_hub_free_room(ens_hub *hub, ens_hub_room *room) {
    size_t index = 0;
    while (hub->rooms.items[index] != room) index++;
    hub->rooms.items[index] = hub->rooms.items[--hub->rooms.count];
    if (room->epoch > hub->spent_epochs) hub->spent_epochs = room->epoch;

    for (size_t i = 0; i < room->holders.count; i++) {
        ens_hub_empty_holder(hub, room->holders.items[i]);
        ens_free(&hub->alloc, room->holders.items[i]);
    }
    ens_array_free(&hub->alloc, &room->holders);
    ens_map_free(&room->holder_index);
    ens_array_free(&hub->alloc, &room->players);
    ens_array_free(&hub->alloc, &room->requests);
    ens_free(&hub->alloc, room);
}
