/* What players share, as it lies in Tags: doors' wishes and locks, and who took each item. And what
 * vanishes because of those. */
#include "physics/sim/sim.h"

#include "base/report.h"
#include "base/text.h"

#include <stdio.h>

#define TAKEN_BY "taken-by:"

static ens_string_list tags_of(const ens_sim *sim, ens_entity entity) {
    ens_tags tags = {0};
    ens_get_component(sim->world, entity, ENS_TAGS, &tags);
    return (ens_string_list){(const char *const *)tags.tags.items, tags.tags.count};
}

static bool set_tags(ens_sim *sim, ens_entity entity, const char *const *names, size_t count,
                     ens_report *report) {
    ens_tags tags = {{(const void *)names, count}};
    return !ens_entity_id(sim->world, entity) ||
           ens_set_component(sim->world, entity, ENS_TAGS, &tags, report);
}

/* ---- Doors ---- */

ens_door_state ens_sim_door_state(const ens_sim *sim, const ens_door *door) {
    ens_string_list tags = tags_of(sim, door->state.entity);
    return (ens_door_state){ens_is_among(ENS_TAG_OPEN, tags.items, tags.count),
                            ens_is_among(ENS_TAG_LOCKED, tags.items, tags.count),
                            ens_is_among(ENS_TAG_APPROACHED, tags.items, tags.count)};
}

bool ens_sim_set_door_state(ens_sim *sim, const ens_door *door, ens_door_state state,
                            ens_report *report) {
    const char *tags[3] = {0};
    size_t count = 0;
    if (state.is_open) tags[count++] = ENS_TAG_OPEN;
    if (state.is_locked) tags[count++] = ENS_TAG_LOCKED;
    if (state.is_approached) tags[count++] = ENS_TAG_APPROACHED;
    return set_tags(sim, door->state.entity, tags, count, report);
}

static bool is_present(const ens_sim *sim, const char *player_id) {
    for (size_t i = 0; i < sim->people.count; i++) {
        if (ens_same(sim->people.items[i].player_id, player_id)) return true;
    }
    return false;
}

bool ens_sim_can_pass(const ens_sim *sim, const ens_door *door, const ens_person *person) {
    if (!ens_sim_door_state(sim, door).is_locked) return true;
    const ens_mechanism_list *sources = &sim->live->mechanisms.sources;
    for (size_t i = 0; i < sources->count; i++) {
        const ens_item_source *source = sources->items[i]->source;
        const char *holder =
            ens_same(source->item, door->hinge.key) ? ens_sim_holder(sim, source) : NULL;
        /* A key that has left the room with its holder would shut everybody out for good. */
        if (holder && (ens_same(holder, person->player_id) || !is_present(sim, holder)))
            return true;
    }
    return false;
}

/* ---- Items ---- */

const char *ens_sim_holder(const ens_sim *sim, const ens_item_source *source) {
    ens_string_list tags = tags_of(sim, source->state.entity);
    if (tags.count == 0 || !ens_starts_with(tags.items[0], TAKEN_BY)) return NULL;
    return tags.items[0] + sizeof TAKEN_BY - 1;
}

bool ens_sim_give(ens_sim *sim, const ens_item_source *source, const ens_person *person,
                  ens_report *report) {
    char text[ENS_MAX_ID_LENGTH + 1];
    snprintf(text, sizeof text, TAKEN_BY "%s", person->player_id);
    const char *tag = text;
    return set_tags(sim, source->state.entity, &tag, 1, report);
}

static void list_items(ens_sim *sim) {
    const ens_mechanism_list *sources = &sim->live->mechanisms.sources;
    for (size_t i = 0; i < sources->count; i++)
        ens_map_remove(&sim->taken_items, sources->items[i]->source->item);
    sim->item_count = 0;
    for (size_t i = 0; i < sources->count; i++) {
        const char *item = sources->items[i]->source->item;
        if (sim->holdings[i] != ENS_UNTAKEN) ens_map_put(&sim->taken_items, item, 0);
        if (sim->holdings[i] == ENS_TAKEN_BY_PLAYER) sim->items[sim->item_count++] = item;
    }
    ens_sort((void *)sim->items, sim->item_count, sizeof(const char *), ens_compare_strings);
}

static bool should_be_gone(const ens_sim *sim, const ens_vanishing *thing) {
    const ens_mechanism *own = thing->mechanism;
    if (thing->above != ENS_NONE && sim->is_gone[thing->above]) return true;
    if (!own) return false;
    if (own->source && own->source->vanishes && ens_sim_holder(sim, own->source)) return true;
    return own->hide_with_item && ens_map_get(&sim->taken_items, own->hide_with_item) != ENS_NONE;
}

static bool show(ens_sim *sim, const ens_vanishing *thing, bool is_there, ens_report *report) {
    ens_world *world = sim->world;
    ens_entity entity = thing->self.entity;
    if (!ens_entity_id(world, entity)) return true;
    ens_render_mesh mesh;
    ens_collider collider;
    ens_interaction use;
    ens_op ops[4] = {0};
    size_t count = 0;
    if (thing->is_drawn && ens_get_component(world, entity, ENS_RENDER_MESH, &mesh)) {
        mesh.visible = is_there;
        ops[count++] = (ens_op){ENS_OP_SET, ENS_RENDER_MESH, .entity = entity, .value = &mesh};
    }
    if (thing->collides && ens_get_component(world, entity, ENS_COLLIDER, &collider)) {
        collider.enabled = is_there;
        ops[count++] = (ens_op){ENS_OP_SET, ENS_COLLIDER, .entity = entity, .value = &collider};
    }
    if (thing->is_usable && ens_get_component(world, entity, ENS_INTERACTION, &use)) {
        use.enabled = is_there;
        ops[count++] = (ens_op){ENS_OP_SET, ENS_INTERACTION, .entity = entity, .value = &use};
    }
    if (thing->shines) {
        ops[count++] = (ens_op){is_there ? ENS_OP_SET : ENS_OP_REMOVE, ENS_LIGHT, .entity = entity,
                                .value = &thing->light};
    }
    return ens_transact(world, ops, count, report);
}

static bool follow_vanishing(ens_sim *sim, ens_report *report) {
    const ens_mechanisms *mechanisms = &sim->live->mechanisms;
    for (size_t i = 0; i < mechanisms->vanishing.count; i++) {
        const ens_vanishing *thing = &mechanisms->vanishing.items[i];
        bool is_gone = should_be_gone(sim, thing);
        if (is_gone != sim->is_gone[i] && !show(sim, thing, !is_gone, report)) return false;
        sim->is_gone[i] = is_gone;
        ens_loose_part *part = thing->mechanism ? thing->mechanism->part : NULL;
        if (part && part->turn.is_hidden != is_gone) {
            part->turn.is_hidden = is_gone;
            ens_store_touch(&sim->world->store, part->piece.slot);
        }
    }
    sim->vanishing_is_stale = false;
    return true;
}

bool ens_sim_follow_items(ens_sim *sim, bool tells, ens_report *report) {
    const ens_mechanism_list *sources = &sim->live->mechanisms.sources;
    for (size_t i = 0; i < sources->count; i++) {
        const ens_mechanism *mechanism = sources->items[i];
        const char *holder = ens_sim_holder(sim, mechanism->source);
        ens_holding holding = holder ? ENS_TAKEN_BY_OTHER : ENS_UNTAKEN;
        if (ens_same(holder, ens_sim_self(sim)->player_id)) holding = ENS_TAKEN_BY_PLAYER;
        if (holding == sim->holdings[i]) continue;
        if (tells && holding == ENS_TAKEN_BY_PLAYER &&
            !ens_sim_emit(sim, ENS_SIM_TOOK, mechanism->self.id, mechanism->source->item, report)) {
            return false;
        }
        sim->holdings[i] = holding;
        sim->vanishing_is_stale = true;
    }
    if (!sim->vanishing_is_stale) return true;
    list_items(sim);
    return follow_vanishing(sim, report);
}

static bool is_hidden(const ens_world *world, const ens_node_box *box) {
    ens_hosted hosted = ens_hosted_at(world, box->piece.slot);
    for (const ens_part_turn *turn = hosted.turns; turn; turn = turn->next) {
        const ens_model *model = hosted.asset->model;
        if (turn->is_hidden && (size_t)turn->node < model->node_count && box->node >= turn->node &&
            box->node < model->nodes[turn->node].end) {
            return true;
        }
    }
    return false;
}

bool ens_sim_follow_hidden_nodes(ens_sim *sim, ens_report *report) {
    const ens_mechanisms *mechanisms = &sim->live->mechanisms;
    for (size_t i = 0; i < mechanisms->node_boxes.count; i++) {
        const ens_node_box *box = &mechanisms->node_boxes.items[i];
        if (!is_hidden(sim->world, box)) continue;
        ens_entity entity = ens_find_entity(sim->world, box->id);
        ens_collider collider;
        if (!ens_get_component(sim->world, entity, ENS_COLLIDER, &collider) || !collider.enabled)
            continue;
        collider.enabled = false;
        if (!ens_set_component(sim->world, entity, ENS_COLLIDER, &collider, report)) return false;
    }
    return true;
}

bool ens_sim_is_gone(const ens_sim *sim, ens_entity entity) {
    const char *id = ens_entity_id(sim->world, entity);
    uint32_t index = id ? ens_map_get(&sim->live->mechanisms.vanishing_by_id, id) : ENS_NONE;
    return !id || (index != ENS_NONE && sim->is_gone[index]);
}

/* ---- In a room ---- */

ens_sharing ens_sim_sharing(const ens_sim *sim, ens_entity entity, ens_component component) {
    const char *id = sim ? ens_entity_id(sim->world, entity) : NULL;
    const ens_mechanism *mechanism = id ? ens_find_mechanism(&sim->live->mechanisms, id) : NULL;
    if (!mechanism) return ENS_NOT_SHARED;
    if (ens_same(id, mechanism->self.id)) {
        if (component == ENS_MATERIAL_REF && mechanism->is_painted) return ENS_SHARED_FACT;
        return component == ENS_PLATFORM_ROUTE && mechanism->route ? ENS_SHARED_PHASE
                                                                   : ENS_NOT_SHARED;
    }
    if (component == ENS_TAGS) return ENS_SHARED_FACT;
    bool is_door = mechanism->door && ens_same(id, mechanism->door->state.id);
    return component == ENS_PLATFORM_ROUTE && is_door ? ENS_SHARED_PHASE : ENS_NOT_SHARED;
}
