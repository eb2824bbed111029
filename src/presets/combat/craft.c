/* Craft: those that a scenario brings in, and those that pads launch. */
#include "combat.h"

static const double USUAL_HP = 12, LAUNCH_SPEED = 12;
static const ens_vec3 PLAIN_CRAFT = {3, 0.6, 2.5}; /* the box that stands in for a missing mesh */

double ens_combat_trait(const craft *flier, const char *name, double usual) {
    return clamp(ens_get_number(flier->actor ? flier->actor->values : NULL, name, usual), 0, 1e9);
}

double ens_combat_first_hp(const ens_actor *actor) {
    return clamp(ens_get_number(actor->values, "hp", USUAL_HP), 1e-9, 1e9);
}

/* Half of the longest edge of its box, and at least a metre. */
static double radius_of(const ens_mesh *mesh) {
    ens_vec3 size = mesh && mesh->model ? minus(mesh->bounds.max, mesh->bounds.min) : PLAIN_CRAFT;
    return most(most(size.x, size.y), most(size.z, 2)) / 2;
}

static bool arm(arena *self, ens_entity entity, double hp) {
    health_record health = {.hp = hp};
    weapon_record unused = {.aim = FORWARD};
    const ens_op ops[] = {
        {ENS_OP_SET, self->components[HEALTH_RECORD], .entity = entity, .value = &health},
        {ENS_OP_SET, self->components[TURRET_RECORD], .entity = entity, .value = &unused},
        {ENS_OP_SET, self->components[LAUNCHER_RECORD], .entity = entity, .value = &unused},
    };
    return ens_combat_transact(self, ops, COUNT(ops));
}

/* ---- The survey ---- */

static void check_value(const arena *self, const ens_actor *actor, const char *key,
                        ens_json_type type) {
    const ens_json *value = ens_json_get(actor->values, key);
    if (!value || ens_json_type_of(value) == type) return;
    label subject = ens_combat_join(key, " of ", actor->id);
    label line = ens_combat_join(subject.text, " must be ",
                                 type == ENS_JSON_NUMBER ? "a number, with no quotes" : "a name");
    ens_run_fail(ens_scene_run(self->scene), line.text);
}

/* With the usual figure in place of a wrong one, the run would try another fight than was meant. */
static void check_values(const arena *self, const ens_actor *actor) {
    static const char *const figures[] = {"hp",    "armor",    "profile", "speed",
                                          "range", "fireRate", "damage",  "missiles"};
    for (size_t i = 0; i < COUNT(figures); i++)
        check_value(self, actor, figures[i], ENS_JSON_NUMBER);
    check_value(self, actor, "faction", ENS_JSON_STRING);
}

/* What is spawned is on the level's side, and what flies by is against that. */
static void enlist(arena *self, ens_actor *actor, size_t index) {
    const char *other = strcmp(self->faction.text, "friendly") == 0 ? "hostile" : "friendly";
    const char *usual = actor->is_passing ? other : self->faction.text;
    label faction = ens_combat_label(ens_get_string(actor->values, "faction", usual));
    label name = ens_combat_label(actor->id);
    ens_entity entity = ens_node_entity(actor->node);
    craft_record record = {.name = name.text,
                           .faction = faction.text,
                           .radius =
                               radius_of(actor->mesh) * length_of(ens_combat_frame(self, entity).x),
                           .duty = actor->is_passing ? DUTY_PASSING : DUTY_IDLE,
                           .berth = (uint32_t)index};
    check_values(self, actor);
    if (arm(self, entity, ens_combat_first_hp(actor)))
        ens_combat_write(self, entity, CRAFT_RECORD, &record);
}

static void survey(arena *self, ens_entity entity, ens_actor *actor, size_t actor_index) {
    craft found = {.actor = actor, .actor_index = actor_index};
    health_record health;
    if (!ens_combat_read(self, entity, CRAFT_RECORD, &found.record) ||
        !ens_combat_read(self, entity, HEALTH_RECORD, &health)) {
        return;
    }
    found.body = (body){.entity = entity,
                        .name = ens_combat_label(found.record.name),
                        .at = actor ? actor->at : found.record.at,
                        .velocity = actor ? actor->velocity : found.record.velocity,
                        .radius = found.record.radius,
                        .armor = ens_combat_trait(&found, "armor", 0),
                        .profile = ens_get_number(actor ? actor->values : NULL, "profile", 1),
                        .is_craft = true,
                        .is_alive = health.hp > 0,
                        .is_destroyable = true,
                        .is_solid = true,
                        .explodes = true};
    ens_combat_set_faction(&found.body, found.record.faction);
    slot_hint *hint = ens_combat_hint(self, entity);
    craft *room = hint ? APPEND(&self->memory, &self->craft) : NULL;
    if (!room) return;
    *room = found;
    hint->craft = self->craft.count - 1;

    unit *pad = ens_combat_unit(self, ens_find_entity(self->world, found.record.home));
    if (pad && found.body.is_alive) pad->craft_alive++;
}

void ens_combat_survey_craft(arena *self) {
    self->craft.count = 0;
    ens_run *run = ens_scene_run(self->scene);
    for (size_t i = 0; i < ens_actor_count(run); i++) {
        ens_actor *actor = ens_actor_at(run, i);
        ens_entity entity = ens_node_entity(actor->node);
        if (actor->is_gone || !entity.slot) continue;
        if (!ens_combat_read(self, entity, CRAFT_RECORD, NULL)) enlist(self, actor, i);
        survey(self, entity, actor, i);
    }
    ens_combat_list(self, CRAFT_RECORD);
    for (size_t i = 0; i < self->found.count; i++) survey(self, self->found.items[i], NULL, 0);
}

/* A write ends the life of the old strings, so it reads the record back. */
void ens_combat_save_craft(arena *self, craft *saved) {
    ens_combat_write(self, saved->body.entity, CRAFT_RECORD, &saved->record);
    ens_combat_read(self, saved->body.entity, CRAFT_RECORD, &saved->record);
}

/* ---- Launching ---- */

static appearance look_of(const craft_record *record, bool has_model) {
    return (appearance){.at = record->at,
                        .heading = record->velocity,
                        .size = has_model ? (ens_vec3){1, 1, 1} : PLAIN_CRAFT,
                        .is_upright = true};
}

static void launch(arena *self, const unit *pad, uint32_t number) {
    const ens_mesh *mesh = pad->fittings[LAUNCHPAD]->craft_mesh;
    ens_vec3 at = ens_combat_follow(self, pad->launch_point);
    ens_vec3 heading = direction_or(minus(ens_combat_follow(self, pad->launch_aim), at), FORWARD);
    label digits = ens_combat_number(number);
    label name = ens_combat_join(pad->body.name.text, "#", digits.text);
    craft_record record = {.name = name.text,
                           .faction = pad->body.faction.text,
                           .home = ens_entity_id(self->world, pad->body.entity),
                           .at = at,
                           .velocity = times(heading, LAUNCH_SPEED),
                           .radius = radius_of(mesh),
                           .berth = number};
    label mesh_name = ens_combat_craft_look(self, mesh);
    appearance look = look_of(&record, mesh && mesh->model);
    look.mesh = mesh_name.text;
    ens_entity entity = ens_combat_make(self, CRAFT_RECORD, &record, look);
    if (!entity.slot) return;
    if (arm(self, entity, USUAL_HP)) {
        LOG(self, "% launches %", pad->body.name.text, name.text);
    } else {
        ens_combat_destroy(self, entity);
    }
}

void ens_combat_run_pads(arena *self) {
    for (size_t i = 0; i < self->units.count; i++) {
        const unit *pad = &self->units.items[i];
        const ens_json *settings = settings_of(pad, LAUNCHPAD);
        pad_record record;
        if (!settings || !pad->body.is_alive ||
            (double)pad->craft_alive >= ens_get_number(settings, "maxAlive", 4) ||
            !ens_combat_read(self, pad->body.entity, PAD_RECORD, &record)) {
            continue;
        }
        if (++record.waited >= ticks_in(ens_get_number(settings, "interval", 20))) {
            record.waited = 0;
            launch(self, pad, ++record.launched);
        }
        ens_combat_write(self, pad->body.entity, PAD_RECORD, &record);
    }
}

/* ---- Moving ---- */

/* One that steers finds its way round its own side. Its hull is slimmer than its ball. */
static void check_for_crash(arena *self, craft *flier) {
    body *own = &flier->body;
    flight flown = {own->at, own->velocity, own->radius / 3,
                    flier->record.duty == DUTY_PASSING ? 0 : own->side, true};
    double share;
    body *hit = ens_combat_first_hit(self, &flown, &share);
    health_record health;
    if (!hit || !ens_combat_read(self, own->entity, HEALTH_RECORD, &health)) return;
    LOG(self, "% crashes into %", own->name.text, hit->name.text);
    ens_combat_kill(self, own->entity);
    ens_combat_hurt(self, hit, health.hp, own->name.text);
}

static void move_launched(arena *self, craft *flier) {
    craft_record *record = &flier->record;
    bool has_left = record->duty == DUTY_LEAVING && record->wait == 0;
    if (!flier->body.is_alive || has_left || !is_in_world(record->at)) {
        ens_combat_destroy(self, flier->body.entity);
        return;
    }
    ens_render_mesh mesh = {.asset_id = ""};
    ens_get_component(self->world, flier->body.entity, ENS_RENDER_MESH, &mesh);
    label plain = ens_combat_mesh_id(self, "chunk");
    ens_combat_place(self, flier->body.entity,
                     look_of(record, strcmp(mesh.asset_id, plain.text) != 0));
    ens_combat_save_craft(self, flier);
}

static void keep_tally(arena *self, const craft *flier) {
    health_record health = {0};
    weapon_record gun = {0}, rack = {0};
    ens_combat_read(self, flier->body.entity, HEALTH_RECORD, &health);
    ens_combat_read(self, flier->body.entity, TURRET_RECORD, &gun);
    ens_combat_read(self, flier->body.entity, LAUNCHER_RECORD, &rack);
    if (!RESERVE(&self->memory, &self->tallies, flier->actor_index + 1)) return;
    self->tallies.items[flier->actor_index] =
        (actor_tally){flier->actor, health.hp, health.hits, (double)gun.fired + rack.fired};
}

void ens_combat_move_craft(arena *self) {
    for (size_t i = 0; i < self->craft.count; i++) {
        if (self->craft.items[i].body.is_alive) check_for_crash(self, &self->craft.items[i]);
    }
    for (size_t i = 0; i < self->craft.count; i++) {
        craft *flier = &self->craft.items[i];
        flier->record.velocity = flier->body.velocity;
        flier->record.at = along(flier->body.at, flier->body.velocity, STEP);
        if (!flier->actor) {
            move_launched(self, flier);
        } else {
            keep_tally(self, flier);
            flier->actor->velocity = flier->body.velocity; /* the runner moves it */
            ens_combat_save_craft(self, flier);
        }
    }
}
