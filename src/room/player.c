/* What the others are told of our own player: its pose, and what it wants to use. */
#include "base/math.h"
#include "base/text.h"
#include "physics/sim/sharing.h"
#include "room/client.h"
#include "world/components.h"

/* ---- Poses ---- */

static bool can_move(const ens_world *world, ens_entity entity) {
    for (ens_parent parent;; entity = ens_find_entity(world, parent.parent_id)) {
        ens_rigid_body body;
        bool has_body = ens_get_component(world, entity, ENS_RIGID_BODY, &body);
        if (has_body && body.kind != ENS_BODY_STATIC) return true;
        if (ens_get_component(world, entity, ENS_PLATFORM_ROUTE, NULL)) return true;
        if (!ens_get_component(world, entity, ENS_PARENT, &parent)) return false;
    }
}

/* The frame stays through a jump, so that the player is also seen to land on it. */
static void follow_support(ens_room *room, const ens_player *player) {
    ens_place_membership place;
    if (player->grounded) {
        ens_entity support = ens_find_entity(room->world, player->support_id);
        room->frame = can_move(room->world, support) ? support : (ens_entity){0};
    } else if (!ens_get_component(room->world, room->frame, ENS_PLACE_MEMBERSHIP, &place) ||
               !ens_same(place.place_id, player->place)) {
        room->frame = (ens_entity){0};
    }
}

/* False leaves the position as it is. */
static bool make_local(const ens_room *room, ens_vec3 *position) {
    ens_mat4 matrix, inverse;
    if (!ens_entity_matrix(room->world, room->frame, &matrix) ||
        !ens_mat4_invert_affine(&matrix, &inverse)) {
        return false;
    }
    ens_vec3 local = ens_mat4_point(&inverse, *position);
    if (!(ens_vec3_length(local) <= ENS_MAX_POSITION)) return false;
    *position = local;
    return true;
}

static bool send_pose(ens_room *room) {
    ens_player player = ens_sim_player(room->sim);
    ens_quat turn = ens_quat_about((ens_vec3){0, 1, 0}, player.yaw * (180 / ENS_PI));
    ens_pose pose = {player.position, turn, {1, 1, 1}};
    ens_place_membership place = {player.place};
    ens_character_motor motor = {player.velocity, player.grounded, player.crouched, ""};
    if (make_local(room, &pose.at)) motor.support_id = ens_entity_id(room->world, room->frame);
    ens_animation_state clock = {.clip = "", .time = (double)room->tick / 60, .speed = 1};

    room->posed_tick = room->tick;
    ens_json_writer write = ens_uplink_begin(room, "write");
    ens_change_writer changes = ens_begin_changes(&write, "changes", room->world);
    ens_write_change(&changes, room->id.text, ENS_PLACE_MEMBERSHIP, &place);
    ens_write_change(&changes, room->id.text, ENS_TRANSFORM, &pose);
    ens_write_change(&changes, room->id.text, ENS_CHARACTER_MOTOR, &motor);
    ens_write_change(&changes, room->id.text, ENS_ANIMATION_STATE, &clock);
    ens_end_changes(&changes);
    return ens_uplink_send(room, &write);
}

/* ---- Requests ---- */

static bool send_request(ens_room *room, ens_request *request) {
    const char *target = ens_entity_id(room->world, request->target);
    if (request->id == 0) request->id = ++room->last_request;
    ens_json_writer message = ens_uplink_begin(room, "request");
    ens_write_number(&message, "id", (double)request->id);
    ens_write_string(&message, "entity", target ? target : "");
    return ens_uplink_send(room, &message);
}

void ens_forget_request(ens_room *room, uint64_t id) {
    size_t kept = 0;
    for (size_t i = 0; i < room->requests.count; i++) {
        ens_request request = room->requests.items[i];
        if (request.id != id || id == 0) room->requests.items[kept++] = request;
    }
    room->requests.count = kept;
}

bool ens_resume_player(ens_room *room, uint64_t last_request) {
    if (last_request > room->last_request) room->last_request = last_request;
    size_t kept = 0;
    for (size_t i = 0; i < room->requests.count; i++) {
        ens_request request = room->requests.items[i];
        if (request.id == 0 || request.id > last_request) room->requests.items[kept++] = request;
    }
    room->requests.count = kept;

    if (!send_pose(room)) return false;
    for (size_t i = 0; i < kept; i++) {
        if (!send_request(room, &room->requests.items[i])) return false;
    }
    return true;
}

bool ens_share_player(ens_room *room) {
    bool is_joined = room->link.phase == ENS_UPLINK_JOINED;
    if (room->ticks_passed > 0) {
        ens_player player = ens_sim_player(room->sim);
        follow_support(room, &player);
    }
    ens_entity target = room->ticks_passed > 0 ? ens_sim_request(room->sim) : (ens_entity){0};
    if (target.slot != 0 && room->requests.count < ENS_MAX_OPEN_REQUESTS) {
        ens_request *request = &room->requests.items[room->requests.count++];
        *request = (ens_request){.target = target};
        if (is_joined && !(send_pose(room) && send_request(room, request))) return false;
    }
    if (!is_joined || room->posed_tick == room->tick) return true;
    return !ens_is_time_for(room, &room->next_pose, ENS_POSE_SECONDS) || send_pose(room);
}
