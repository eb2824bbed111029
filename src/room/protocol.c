#include "room/protocol.h"

#include "base/report.h"
#include "base/sha256.h"
#include "base/text.h"
#include "world/state.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

bool ens_is_room_name(const char *name) {
    size_t length = 0;
    for (; name[length]; length++) {
        char character = name[length];
        bool is_plain = ens_is_letter(character) || ens_is_digit(character);
        if (!is_plain && character != '_' && character != '-') return false;
    }
    return length > 0 && length <= ENS_MAX_ROOM_NAME;
}

bool ens_is_player_name(const char *name) {
    size_t size = strlen(name);
    for (size_t at = 0; at < size;) {
        uint32_t code_point = 0;
        at += ens_utf8_decode(name + at, size - at, &code_point);
        if (code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0)) return false;
    }
    return size <= ENS_MAX_PLAYER_NAME;
}

bool ens_is_room_secret(const char *secret) {
    return strspn(secret, "0123456789abcdef") == ENS_SECRET_LENGTH && !secret[ENS_SECRET_LENGTH];
}

ens_player_id ens_player_id_of(const char *secret) {
    ens_player_id id = {"p-"};
    ens_digest digest = ens_sha256_of(secret, strlen(secret));
    memcpy(id.text + 2, digest.hex, ENS_PLAYER_ID_LENGTH - 2);
    return id;
}

uint64_t ens_as_serial(const ens_json *value) {
    double number = ens_as_number(value, 0);
    return number >= 1 && number < 0x1p53 && number == floor(number) ? (uint64_t)number : 0;
}

uint64_t ens_as_epoch(const ens_json *value) {
    uint64_t epoch;
    return ens_read_uint64(ens_as_string(value, NULL), &epoch) ? epoch : 0;
}

void ens_write_epoch(ens_json_writer *writer, const char *key, uint64_t epoch) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, epoch);
    ens_write_string(writer, key, digits);
}

const ens_descriptor *ens_descriptor_of(const ens_world *world, ens_component component) {
    return world->store.tables.items[component].descriptor;
}

/* ---- Reading changes ---- */

static bool is_placed_well(const ens_json_source *source, const ens_world *world,
                           const ens_room_change *change) {
    if (change->component != ENS_TRANSFORM && change->component != ENS_PLACE_MEMBERSHIP)
        return true;
    if (!change->value)
        return ens_source_refuse(source, change->json, "%s cannot be removed", change->json->key);
    if (change->component == ENS_TRANSFORM || !world->places.are_declared) return true;
    const char *place = ((const ens_place_membership *)change->value)->place_id;
    return ens_map_get(&world->places.index, place) != ENS_NONE ||
           ens_source_refuse(source, change->json, "the placeId \"%s\" is no place", place);
}

static bool read_change(ens_json_source source, const ens_world *world, const ens_json *json,
                        ens_room_change *change) {
    change->json = json;
    change->component = ens_find_component(world, json->key);
    if (change->component == ENS_NO_COMPONENT) {
        source.code = "unknown-component";
        return ens_source_refuse(&source, json, "there is no component \"%s\"", json->key);
    }
    source.code = "invalid-value";
    if (!ens_json_is(json, ENS_JSON_NULL)) {
        const ens_descriptor *descriptor = ens_descriptor_of(world, change->component);
        void *value = ens_arena_zeroed(&source.doc->arena, 1, descriptor->value.size);
        if (!value) return ens_report_out_of_memory(source.report);
        if (!ens_value_from_json(&source, descriptor, json, value)) return false;
        change->value = value;
    }
    return is_placed_well(&source, world, change);
}

bool ens_room_read_changes(const ens_json_source *source, const ens_world *world,
                           const ens_json *json, ens_room_change_list *changes) {
    const ens_json_source shape = {source->doc, source->report, "bad-message"};
    *changes = (ens_room_change_list){0};
    if (!ens_json_is(json, ENS_JSON_OBJECT))
        return ens_source_refuse(&shape, json, "changes must be an object of entities");
    size_t count = 0;
    ENS_JSON_EACH (entity, json) {
        if (!ens_json_is(entity, ENS_JSON_OBJECT))
            return ens_source_refuse(&shape, entity, "an entity must be an object of components");
        count += ens_json_count(entity);
    }

    ens_room_change *items = ENS_NEW(&source->doc->arena, ens_room_change, count);
    if (!items) return ens_report_out_of_memory(source->report);
    ens_room_change *next = items;
    ENS_JSON_EACH (entity, json) {
        ENS_JSON_EACH (value, entity) {
            next->entity = entity->key;
            if (!read_change(*source, world, value, next++)) return false;
        }
    }
    *changes = (ens_room_change_list){items, count};
    return true;
}

/* ---- Writing changes ---- */

ens_change_writer ens_begin_changes(ens_json_writer *json, const char *key,
                                    const ens_world *world) {
    ens_write_object(json, key);
    return (ens_change_writer){.json = json, .world = world};
}

void ens_end_changes(ens_change_writer *writer) {
    if (writer->entity) ens_write_object_end(writer->json);
    ens_write_object_end(writer->json);
}

static const ens_descriptor *turn_to(ens_change_writer *writer, const char *entity,
                                     ens_component component) {
    if (!ens_same(writer->entity, entity)) {
        if (writer->entity) ens_write_object_end(writer->json);
        ens_write_object(writer->json, entity);
        writer->entity = entity;
    }
    return ens_descriptor_of(writer->world, component);
}

void ens_write_change(ens_change_writer *writer, const char *entity, ens_component component,
                      const void *value) {
    const ens_descriptor *descriptor = turn_to(writer, entity, component);
    if (value) {
        ens_value_to_json(writer->json, descriptor->name, &descriptor->value, value);
    } else {
        ens_write_null(writer->json, descriptor->name);
    }
}

void ens_write_change_text(ens_change_writer *writer, const char *entity, ens_component component,
                           const char *text) {
    ens_write_raw(writer->json, turn_to(writer, entity, component)->name, text);
}
