/* What is shared, by whom, and under which id. */
#include "base/text.h"
#include "physics/sim/sharing.h"
#include "room/client.h"
#include "world/components.h"
#include "world/live/live.h"

bool ens_is_a_player(const ens_room *room, ens_entity entity) {
    return ens_same_entity(entity, room->player) || ens_member_of(room, entity);
}

const char *ens_id_in_room(const ens_room *room, ens_entity entity) {
    if (ens_same_entity(entity, room->player)) return room->id.text;
    const ens_member *member = ens_member_of(room, entity);
    return member ? member->id.text : ens_entity_id(room->world, entity);
}

ens_entity ens_entity_in_room(const ens_room *room, const char *id) {
    if (ens_same(id, room->id.text)) return room->player;
    const ens_member *member = ens_find_member(room, id);
    if (member) return member->visitor;
    ens_entity entity = ens_find_entity(room->world, id);
    return ens_is_a_player(room, entity) ? (ens_entity){0} : entity;
}

/* The relay knows no entity that a game has made. */
static bool is_known_to_all(const ens_room *room, ens_entity entity) {
    const char *id = ens_entity_id(room->world, entity);
    const ens_map *objects = &ens_sim_live(room->sim)->doc->object_by_id;
    return id && (ens_map_get(objects, id) != ENS_NONE || ens_is_a_player(room, entity));
}

ens_pace ens_pace_of(const ens_room *room, ens_cell cell) {
    if (cell.component < ENS_FIRST_OWN_COMPONENT) {
        ens_sharing sharing = ens_sim_sharing(room->sim, cell.entity, cell.component);
        if (sharing == ENS_NOT_SHARED) return ENS_NEVER;
        return sharing == ENS_SHARED_FACT ? ENS_AT_ONCE : ENS_NOW_AND_THEN;
    }
    const ens_descriptor *descriptor = ens_descriptor_of(room->world, cell.component);
    if (descriptor->visibility == ENS_SEEN_LOCALLY || descriptor->authority == ENS_SET_BY_SERVER ||
        !is_known_to_all(room, cell.entity)) {
        return ENS_NEVER;
    }
    if (descriptor->prediction == ENS_HELD) return ENS_AT_ONCE;
    return descriptor->prediction == ENS_INTERPOLATED ? ENS_STEADILY : ENS_NOW_AND_THEN;
}

static bool is_owners(const ens_room *room, ens_component component) {
    return ens_descriptor_of(room->world, component)->authority == ENS_SET_BY_OWNER;
}

bool ens_is_players_own(const ens_room *room, ens_cell cell) {
    return is_owners(room, cell.component) && ens_same_entity(cell.entity, room->player);
}

bool ens_may_write(const ens_room *room, ens_cell cell) {
    if (is_owners(room, cell.component) && ens_is_a_player(room, cell.entity)) {
        return ens_same_entity(cell.entity, room->player);
    }
    return room->is_host;
}
