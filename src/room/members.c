/* The other players. The simulation has each where it was last heard, and `peers` where it is
 * shown. */
#include "base/math.h"
#include "base/text.h"
#include "physics/sim/sharing.h"
#include "room/client.h"
#include "world/live/live.h"

#include <string.h>

ens_member *ens_find_member(const ens_room *room, const char *id) {
    for (size_t i = 0; i < room->members.count; i++) {
        if (ens_same(room->members.items[i]->id.text, id)) return room->members.items[i];
    }
    return NULL;
}

ens_member *ens_member_of(const ens_room *room, ens_entity visitor) {
    for (size_t i = 0; i < room->members.count; i++) {
        ens_member *member = room->members.items[i];
        if (ens_same_entity(member->visitor, visitor)) return member;
    }
    return NULL;
}

ens_member *ens_add_member(ens_room *room, const char *id, const char *name) {
    size_t count = room->members.count + 1;
    if (!ens_array_reserve(&room->alloc, &room->members, count) ||
        !ens_array_reserve(&room->alloc, &room->peers, count)) {
        return NULL;
    }
    ens_member *member = ens_alloc_zeroed(&room->alloc, 1, sizeof *member);
    if (!member) return NULL;
    memcpy(member->id.text, id, sizeof member->id.text);
    ens_copy_printable(member->name.text, sizeof member->name.text, name[0] ? name : ENS_NO_NAME);

    ens_report found = {.alloc = room->alloc};
    member->visitor = ens_sim_add_visitor(room->sim, id, &found);
    if (!ens_room_pass_on(room, &found)) {
        ens_free(&room->alloc, member);
        return NULL;
    }
    return room->members.items[room->members.count++] = member;
}

void ens_remove_member(ens_room *room, ens_member *member) {
    size_t kept = 0;
    for (size_t i = 0; i < room->members.count; i++) {
        ens_member *other = room->members.items[i];
        if (other != member) room->members.items[kept++] = other;
    }
    room->members.count = kept;
    room->peers.count = 0;
    ens_ledger_forget(&room->ledger, member->visitor);
    ens_sim_remove_visitor(room->sim, member->visitor);
    ens_free(&room->alloc, member);
}

void ens_remove_members(ens_room *room) {
    while (room->members.count > 0) ens_remove_member(room, room->members.items[0]);
}

/* ---- Poses ---- */

static ens_sighting sighting_of(const ens_member *member, double stamp) {
    ens_quat turn = member->pose.rotation;
    return (ens_sighting){
        .stamp = stamp,
        .place = member->place,
        .frame = member->frame,
        .position = member->pose.at,
        .yaw = ens_atan2_degrees(turn.y, turn.w) * (ENS_PI / 90),
        .velocity = member->velocity,
        .crouched = member->crouched,
    };
}

static bool move_visitor(ens_room *room, const ens_member *member) {
    ens_vec3 at = ens_sighting_placed(room->world, sighting_of(member, 0)).position;
    ens_pose pose = {at, member->pose.rotation, {1, 1, 1}};
    ens_place_membership place = {member->place};
    ens_character_motor motor = {member->velocity, member->grounded, member->crouched,
                                 ens_entity_id(room->world, member->frame)};
    if (!member->grounded) motor.support_id = "";
    const ens_op ops[] = {
        {ENS_OP_SET, ENS_TRANSFORM, .entity = member->visitor, .value = &pose},
        {ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .entity = member->visitor, .value = &place},
        {ENS_OP_SET, ENS_CHARACTER_MOTOR, .entity = member->visitor, .value = &motor},
    };
    /* A pose that is out of bounds leaves the visitor where it was. */
    ens_report found = {.alloc = room->alloc};
    ens_transact(room->world, ops, ENS_COUNT(ops), &found);
    bool has_memory = !found.out_of_memory;
    ens_report_free(&found);
    return has_memory;
}

/* The document's own copy, which lasts; NULL for no such place. */
static const char *lasting_place(const ens_room *room, const char *id) {
    const ens_world_doc *doc = ens_sim_live(room->sim)->doc;
    uint32_t index = ens_map_get(&doc->place_by_id, id);
    return index == ENS_NONE ? NULL : doc->places[index].id;
}

static void hear_motor(const ens_room *room, ens_member *member, const ens_character_motor *motor) {
    static const ens_character_motor at_rest = {.support_id = ""};
    if (!motor) motor = &at_rest;
    member->velocity = motor->velocity;
    member->grounded = motor->grounded;
    member->crouched = motor->crouched;
    ens_entity frame = ens_find_entity(room->world, motor->support_id);
    member->frame = ens_is_a_player(room, frame) ? (ens_entity){0} : frame;
}

bool ens_hear_pose(ens_room *room, ens_member *member, ens_room_change_list changes) {
    double stamp = room->now; /* for a client that tells no time */
    bool has_moved = false;
    for (size_t i = 0; i < changes.count; i++) {
        const void *value = changes.items[i].value;
        switch (changes.items[i].component) {
        case ENS_TRANSFORM:
            member->pose = *(const ens_pose *)value;
            member->has_pose = true;
            break;
        case ENS_PLACE_MEMBERSHIP:
            member->place = lasting_place(room, ((const ens_place_membership *)value)->place_id);
            break;
        case ENS_CHARACTER_MOTOR: hear_motor(room, member, value); break;
        case ENS_ANIMATION_STATE:
            if (value) stamp = ((const ens_animation_state *)value)->time;
            break;
        default: continue;
        }
        has_moved = true;
    }
    if (!has_moved || !member->has_pose || !member->place) return true;
    ens_trail_add(&member->trail, sighting_of(member, stamp), room->now);
    return move_visitor(room, member);
}

bool ens_show_members(ens_room *room) {
    room->peers.count = 0;
    for (size_t i = 0; i < room->members.count; i++) {
        ens_member *member = room->members.items[i];
        ens_sighting shown = {.place = ""};
        if (member->trail.count > 0) shown = ens_trail_play(&member->trail, room->world, room->now);
        room->peers.items[room->peers.count++] = (ens_peer){
            .id = member->id.text,
            .name = member->name.text,
            .entity = member->visitor,
            .place = shown.place,
            .position = shown.position,
            .yaw = shown.yaw,
            .speed = ens_vec3_length((ens_vec3){shown.velocity.x, 0, shown.velocity.z}),
            .crouched = shown.crouched,
            .is_host = ens_same(member->id.text, room->host.text),
        };
        bool is_carried = member->trail.count > 0 && member->frame.slot != 0;
        if (is_carried && !move_visitor(room, member)) return false;
    }
    return true;
}

bool ens_add_room_event(ens_room *room, ens_room_event_kind kind, const ens_member *member,
                        ens_entity target) {
    ens_arena *texts = &room->event_texts;
    ens_room_event event = {kind, ens_arena_string(texts, member ? member->id.text : room->id.text),
                            ens_arena_string(texts, member ? member->name.text : room->link.name),
                            target};
    return event.id && event.name && ens_array_push(&room->alloc, &room->events, event);
}
