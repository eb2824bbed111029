/* What scenarios can do to a fight, and ask about it. */
#include "combat.h"

#include <stdio.h>

#define JSON(...) #__VA_ARGS__

/* NULL where nothing fights. */
static arena *arena_of(const ens_run *run) {
    arena *self = ens_find_system(ens_run_scene(run), "combat");
    return ens_combat_survey(self) ? self : NULL;
}

/* The units of a piece, or those of one of its subsystems, lie in a row. */
static unit *next_unit(const arena *self, const char *id, const char *subsystem, const unit *last) {
    size_t low = last ? (size_t)(last - self->units.items) + 1 : 0;
    for (size_t high = self && !last ? self->units.count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(self->units.items[middle].id, id) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; self && low < self->units.count && strcmp(self->units.items[low].id, id) == 0; low++) {
        unit *each = &self->units.items[low];
        if (subsystem ? each->part && strcmp(each->subsystem, subsystem) == 0 : !each->part)
            return each;
    }
    return NULL;
}

/* ---- Actions ---- */

static void fail(ens_run *run, const char *name, const char *fault) {
    const arena *self = ens_find_system(ens_run_scene(run), "combat");
    if (!self || !self->world) {
        ens_run_fail(run, "combat needs a level that is built into a world");
        return;
    }
    char line[2 * sizeof(label)];
    label cut = ens_combat_label(name);
    snprintf(line, sizeof line, "\"%s\"%s", cut.text, fault);
    ens_run_fail(run, line);
}

/* False if there is nothing there to hurt. */
static bool hurt_piece(arena *self, const char *id, const char *subsystem, double amount) {
    bool is_found = false;
    for (unit *each = NULL; (each = next_unit(self, id, subsystem, each));) {
        is_found |= each->body.is_destroyable;
        ens_combat_hurt(self, &each->body, amount, "the scenario");
    }
    return is_found;
}

static void damage(ens_run *run, const ens_json *step, void *user) {
    (void)user;
    arena *self = arena_of(run);
    const char *id = ens_get_string(step, "piece", "");
    const char *subsystem = ens_get_string(step, "subsystem", NULL);
    if (!hurt_piece(self, id, subsystem, ens_get_number(step, "amount", 0))) {
        label name = ens_combat_join(id, subsystem ? ": " : "", subsystem ? subsystem : "");
        fail(run, name.text, " is not destroyable, so it takes no damage");
    }
    ens_combat_finish(self);
}

static void damage_role(ens_run *run, const ens_json *step, void *user) {
    (void)user;
    arena *self = arena_of(run);
    const char *role = ens_get_string(step, "role", "");
    bool is_found = false;
    for (size_t i = 0; self && i < self->units.count; i++) {
        unit *each = &self->units.items[i];
        if (each->part || !each->body.is_destroyable) continue;
        const char *own =
            ens_describe(self->scene, each->fittings[DESTROYABLE]->context->piece).role;
        if (!own || strcmp(own, role) != 0) continue;
        ens_combat_hurt(self, &each->body, ens_get_number(step, "amount", 0), "the scenario");
        is_found = true;
    }
    if (!is_found) fail(run, role, " is the role of no destroyable piece");
    ens_combat_finish(self);
}

static bool is_called(const arena *self, const craft *flier, const ens_json *step) {
    const char *name = ens_get_string(step, "craft", NULL);
    const char *faction = ens_get_string(step, "faction", NULL);
    if (name && strncmp(flier->body.name.text, name, strlen(name)) != 0) return false;
    if (faction) return strcmp(flier->body.faction.text, faction) == 0;
    return name || flier->body.side != ens_combat_side(self->faction.text);
}

/* Whether any craft, past or to come from a pad, could have an id that begins so. */
static bool could_name_craft(const arena *self, ens_run *run, const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < ens_actor_count(run); i++) {
        if (strncmp(ens_actor_at(run, i)->id, name, length) == 0) return true;
    }
    for (size_t i = 0; self && i < self->units.count; i++) {
        const unit *pad = &self->units.items[i];
        label start = ens_combat_join(pad->body.name.text, "#", "");
        size_t shared = strlen(start.text) < length ? strlen(start.text) : length;
        if (pad->fittings[LAUNCHPAD] && strncmp(start.text, name, shared) == 0) return true;
    }
    return false;
}

static void attack(ens_run *run, const ens_json *step, void *user) {
    (void)user;
    arena *self = arena_of(run);
    const char *id = ens_get_string(step, "piece", NULL);
    const unit *target =
        id ? next_unit(self, id, ens_get_string(step, "subsystem", NULL), NULL) : NULL;
    if (id && (!target || !target->body.is_solid)) {
        fail(run, id, " is not destroyable and solid, so no shot can hit it");
        return;
    }
    size_t called = 0;
    for (size_t i = 0; self && i < self->craft.count; i++) {
        craft *each = &self->craft.items[i];
        if (!each->body.is_alive || !is_called(self, each, step)) continue;
        each->record.duty = DUTY_ATTACKING;
        each->record.order = target ? ens_entity_id(self->world, target->body.entity) : "";
        each->record.zone = "";
        each->record.wait = 0;
        ens_combat_save_craft(self, each);
        LOG(self, "% attacks%%", each->body.name.text, target ? " " : "",
            target ? target->body.name.text : "");
        called++;
    }
    const char *name = ens_get_string(step, "craft", NULL);
    if (called == 0 && name && !could_name_craft(self, run, name)) {
        fail(run, name, " begins the id of no actor or launch pad");
    } else if (called == 0) {
        ens_run_log(run, "no craft is there to attack");
    }
    ens_combat_finish(self);
}

// clang-format off
static const ens_action_desc actions[] = {
    {"damage", JSON(
        {"type": "object", "required": ["piece", "amount"],
            "description": "One hit on a piece, or on each node of one of its subsystems.",
            "properties": {
                "piece": {"type": "string", "x-widget": "ref"},
                "subsystem": {"type": "string", "x-widget": "subsystem"},
                "amount": {"type": "number", "minimum": 0}}}), damage, NULL},
    {"damageRole", JSON(
        {"type": "object", "required": ["role", "amount"],
            "description": "One hit on each piece with a role.",
            "properties": {
                "role": {"type": "string", "x-widget": "role"},
                "amount": {"type": "number", "minimum": 0}}}), damage_role, NULL},
    {"attack", JSON(
        {"type": "object",
            "description": "Makes craft fight: those that are not on the side of the level, unless it says which.",
            "properties": {
                "craft": {"type": "string", "description": "How their ids begin."},
                "faction": {"type": "string"},
                "piece": {"type": "string", "x-widget": "ref", "description": "Their first target."},
                "subsystem": {"type": "string", "x-widget": "subsystem"}}}), attack, NULL},
};
// clang-format on

/* ---- Facts ---- */

static ens_fact truth(bool value) {
    return (ens_fact){ENS_JSON_BOOL, .boolean = value};
}

static ens_fact number(double value) {
    return (ens_fact){ENS_JSON_NUMBER, .number = value};
}

static ens_fact text(const char *value) {
    return (ens_fact){ENS_JSON_STRING, .string = value};
}

/* An actor is one body until it is gone, and a subsystem is one a node. */
static body *next_body(const arena *self, const ens_subject *subject, const body *last) {
    if (subject->kind == ENS_ABOUT_PIECE)
        return (body *)next_unit(self, subject->id, subject->subsystem, (const unit *)last);
    if (!self || last || subject->actor->is_gone) return NULL;
    return ens_combat_body(self, ens_node_entity(subject->actor->node));
}

static actor_tally last_tally(const arena *self, const ens_actor *actor) {
    for (size_t i = 0; self && i < self->tallies.capacity; i++) {
        if (self->tallies.items[i].actor == actor) return self->tallies.items[i];
    }
    /* It was gone before a tick of the fight had seen it. */
    return (actor_tally){.hp = ens_combat_first_hp(actor)};
}

static ens_fact find_alive(ens_run *run, const ens_subject *subject, void *user) {
    (void)user;
    const arena *self = arena_of(run);
    if (subject->kind == ENS_ABOUT_ACTOR)
        return truth(!subject->actor->is_gone || last_tally(self, subject->actor).hp > 0);
    bool has_body = false, is_alive = false;
    for (body *each = NULL; subject->subsystem && (each = next_body(self, subject, each));) {
        has_body = true;
        is_alive |= each->is_alive;
    }
    if (has_body) return truth(is_alive);
    ens_piece piece = subject->kind == ENS_ABOUT_ZONE ? subject->zone->piece : subject->piece;
    ens_node node = ens_describe(ens_run_scene(run), piece).node;
    return truth(!self || !ens_combat_is_dead(self, ens_node_entity(node)));
}

typedef enum tally { HP, HITS, FIRED, LAUNCHED, CRAFT_ALIVE } tally;

/* NAN if it keeps no such count. */
static double count_of(const arena *self, const body *counted, tally which) {
    health_record health;
    weapon_record gun = {0}, rack = {0};
    pad_record pad;
    if (which == HP || which == HITS) {
        if (!ens_combat_read(self, counted->entity, HEALTH_RECORD, &health)) return NAN;
        return which == HP ? health.hp : health.hits;
    }
    if (which == FIRED) {
        bool has_gun = ens_combat_read(self, counted->entity, TURRET_RECORD, &gun);
        bool has_rack = ens_combat_read(self, counted->entity, LAUNCHER_RECORD, &rack);
        return has_gun || has_rack ? (double)gun.fired + rack.fired : NAN;
    }
    if (!ens_combat_read(self, counted->entity, PAD_RECORD, &pad)) return NAN;
    return which == LAUNCHED ? pad.launched : (double)((const unit *)counted)->craft_alive;
}

static ens_fact find_tally(ens_run *run, const ens_subject *subject, void *user) {
    const arena *self = arena_of(run);
    tally which = *(const tally *)user;
    if (subject->kind == ENS_ABOUT_ACTOR && subject->actor->is_gone) {
        actor_tally last = last_tally(self, subject->actor);
        return number(which == HP ? last.hp : which == HITS ? last.hits : last.fired);
    }
    ens_fact sum = {.type = ENS_JSON_ABSENT};
    for (body *each = NULL; (each = next_body(self, subject, each));) {
        double count = count_of(self, each, which);
        if (!isnan(count)) sum = number(sum.number + count);
    }
    return sum;
}

static ens_fact find_shielded(ens_run *run, const ens_subject *subject, void *user) {
    (void)user;
    arena *self = arena_of(run);
    body *covered = next_body(self, subject, NULL);
    return truth(covered && ens_combat_cover(self, covered));
}

static ens_fact find_target(ens_run *run, const ens_subject *subject, void *user) {
    (void)user;
    const arena *self = arena_of(run);
    const body *shooter = next_body(self, subject, NULL);
    weapon_record state;
    if (!shooter || (!ens_combat_read(self, shooter->entity, TURRET_RECORD, &state) &&
                     !ens_combat_read(self, shooter->entity, LAUNCHER_RECORD, &state))) {
        return (ens_fact){.type = ENS_JSON_ABSENT};
    }
    const body *target = shooter->is_alive ? ens_combat_living(self, state.target) : NULL;
    return text(target ? target->name.text : "");
}

static ens_fact find_duty(ens_run *run, const ens_subject *subject, void *user) {
    static const char *const duties[] = {"idle",      "passing",   "joining",
                                         "escorting", "attacking", "leaving"};
    (void)user;
    const craft *flier = (const craft *)next_body(arena_of(run), subject, NULL);
    return text(flier ? duties[flier->record.duty] : "gone");
}

static ens_fact find_escorts(ens_run *run, const ens_subject *subject, void *user) {
    (void)user;
    const arena *self = arena_of(run);
    const escort_zone *zone = self ? ens_combat_zone(self, subject->id) : NULL;
    return number(zone ? (double)zone->arrivals : 0);
}

static const tally tallies[] = {HP, HITS, FIRED, LAUNCHED, CRAFT_ALIVE};
#define TALLY(which) find_tally, (void *)&tallies[which]
#define FIGHTERS (ENS_ABOUT_PIECE | ENS_ABOUT_ACTOR)

static const ens_fact_desc facts[] = {
    {"alive", "It has not been destroyed.", ENS_JSON_BOOL, FIGHTERS | ENS_ABOUT_ZONE, find_alive,
     NULL},
    {"hp", "The hit points that it has left.", ENS_JSON_NUMBER, FIGHTERS, TALLY(HP)},
    {"hits", "How often it has been hit.", ENS_JSON_NUMBER, FIGHTERS, TALLY(HITS)},
    {"fired", "The shots and missiles that it has fired.", ENS_JSON_NUMBER, FIGHTERS, TALLY(FIRED)},
    {"target", "What it aims at, or \"\".", ENS_JSON_STRING, FIGHTERS, find_target, NULL},
    {"shielded", "A shield lowers the hits on it.", ENS_JSON_BOOL, ENS_ABOUT_PIECE, find_shielded,
     NULL},
    {"launched", "The craft that it has launched.", ENS_JSON_NUMBER, ENS_ABOUT_PIECE,
     TALLY(LAUNCHED)},
    {"craft", "How many of its craft live.", ENS_JSON_NUMBER, ENS_ABOUT_PIECE, TALLY(CRAFT_ALIVE)},
    {"duty", "What a craft is doing.", ENS_JSON_STRING, ENS_ABOUT_ACTOR, find_duty, NULL},
    {"escorts", "The craft that have reached it.", ENS_JSON_NUMBER, ENS_ABOUT_ZONE, find_escorts,
     NULL},
};

bool ens_combat_add_script(ens_registry *registry, ens_report *report) {
    for (size_t i = 0; i < COUNT(actions); i++) {
        if (!ens_register_action(registry, &actions[i], report)) return false;
    }
    for (size_t i = 0; i < COUNT(facts); i++) {
        if (!ens_register_fact(registry, &facts[i], report)) return false;
    }
    return true;
}
