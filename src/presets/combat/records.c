/* The preset's components, and the entities that it makes. */
#include "combat.h"

#include <inttypes.h>
#include <stdio.h>

// clang-format off
#define FIELD(name, type, bounds) "{\"name\": \"" name "\", \"type\": \"" type "\"" bounds "}"
#define BOOL(name) FIELD(name, "bool", "")
#define WHOLE(name) FIELD(name, "uint32", ", \"min\": 0, \"max\": 4294967295")
#define NUMBER(name) FIELD(name, "number", ", \"min\": 0, \"max\": 1e15")
#define VEC3(name) FIELD(name, "vec3", ", \"min\": -1e15, \"max\": 1e15")
#define TEXT(name) FIELD(name, "string", ", \"minLength\": 0, \"maxLength\": 256")
#define CHOICE(name, ...) FIELD(name, "choice", ", \"choices\": [" #__VA_ARGS__ "]")
#define AND ", "
#define RECORD(name, type, fields) {                                                               \
    .json = "{\"name\": \"" name "\", \"version\": 1, \"persistence\": \"durable\", "              \
            "\"visibility\": \"all\", \"authority\": \"host\", \"prediction\": \"held\", "         \
            "\"fields\": [" fields "]}",                                                           \
    .size = sizeof(type)}
#define WEAPON_FIELDS                                                                              \
    VEC3("aim") AND NUMBER("wait") AND WHOLE("fired") AND TEXT("target") AND BOOL("hasFired")

static const ens_component_desc descriptions[RECORD_KINDS] = {
    [ARENA_RECORD] = RECORD("CombatArena", arena_record, FIELD("made", "uint64", "")),
    [HEALTH_RECORD] = RECORD("CombatHealth", health_record,
        NUMBER("hp") AND WHOLE("hits") AND VEC3("at")),
    [WRECK_RECORD] = RECORD("CombatWreck", wreck_record,
        BOOL("wasVisible") AND BOOL("wasSolid") AND BOOL("wasUsable") AND NUMBER("intensity")),
    [TURRET_RECORD] = RECORD("CombatTurret", weapon_record, WEAPON_FIELDS),
    [LAUNCHER_RECORD] = RECORD("CombatLauncher", weapon_record, WEAPON_FIELDS),
    [PAD_RECORD] = RECORD("CombatPad", pad_record, WHOLE("waited") AND WHOLE("launched")),
    [CONDUIT_RECORD] = RECORD("CombatConduit", conduit_record,
        CHOICE("state", "live", "failing", "dark") AND WHOLE("wait")),
    [CRAFT_RECORD] = RECORD("CombatCraft", craft_record,
        TEXT("name") AND TEXT("faction") AND TEXT("home") AND VEC3("at") AND VEC3("velocity") AND
        NUMBER("radius") AND
        CHOICE("duty", "idle", "passing", "joining", "escorting", "attacking", "leaving") AND
        TEXT("zone") AND WHOLE("berth") AND TEXT("order") AND WHOLE("wait")),
    [SHOT_RECORD] = RECORD("CombatShot", shot_record,
        TEXT("shooter") AND TEXT("faction") AND BOOL("isMissile") AND TEXT("target") AND
        VEC3("at") AND VEC3("velocity") AND NUMBER("damage") AND WHOLE("age") AND WHOLE("life")),
    [EFFECT_RECORD] = RECORD("CombatEffect", effect_record,
        CHOICE("kind", "flash", "fire", "smoke", "debris", "trail", "splash", "shimmer", "blaze") AND
        WHOLE("age") AND VEC3("at") AND VEC3("velocity") AND NUMBER("size")),
};
// clang-format on

ens_report ens_combat_report(const arena *self) {
    return (ens_report){.alloc = self->memory.alloc};
}

bool ens_combat_settle(arena *self, ens_report *report, bool result) {
    self->memory.ran_out |= report->out_of_memory;
    ens_report_free(report);
    return result;
}

bool ens_combat_register_records(arena *self) {
    for (size_t i = 0; i < RECORD_KINDS; i++) {
        ens_report report = ens_combat_report(self);
        self->components[i] = ens_register_component(self->world, &descriptions[i], &report);
        if (!ens_combat_settle(self, &report, self->components[i] != ENS_NO_COMPONENT))
            return false;
    }
    return true;
}

/* ---- Reading and writing ---- */

bool ens_combat_transact(arena *self, const ens_op *ops, size_t count) {
    ens_report report = ens_combat_report(self);
    return ens_combat_settle(self, &report, ens_transact(self->world, ops, count, &report));
}

bool ens_combat_set(arena *self, ens_entity entity, ens_component component, const void *value) {
    ens_op op = {ENS_OP_SET, component, .entity = entity, .value = value};
    return ens_combat_transact(self, &op, 1);
}

bool ens_combat_read(const arena *self, ens_entity entity, record_kind kind, void *record) {
    return ens_get_component(self->world, entity, self->components[kind], record);
}

bool ens_combat_write(arena *self, ens_entity entity, record_kind kind, const void *record) {
    return ens_combat_set(self, entity, self->components[kind], record);
}

void ens_combat_destroy(arena *self, ens_entity entity) {
    ens_combat_transact(self, &(ens_op){ENS_OP_DESTROY, .entity = entity}, 1);
}

void ens_combat_query(arena *self, const ens_entity_query *query, entity_list *found) {
    size_t count = ens_find_entities(self->world, query, found->items, found->capacity);
    if (count > found->capacity && RESERVE(&self->memory, found, count))
        ens_find_entities(self->world, query, found->items, count);
    found->count = count < found->capacity ? count : found->capacity;
}

void ens_combat_list(arena *self, record_kind kind) {
    ens_entity_query query = {.with = {self->components[kind]}, .parent = self->entity};
    ens_combat_query(self, &query, &self->found);
}

frame ens_combat_frame(const arena *self, ens_entity entity) {
    ens_mat4 matrix;
    return ens_entity_matrix(self->world, entity, &matrix) ? frame_of(&matrix) : WORLD_FRAME;
}

ens_vec3 ens_combat_follow(const arena *self, anchor followed) {
    frame now = ens_combat_frame(self, followed.entity);
    return point_from(&now, followed.local);
}

/* ---- Entities ---- */

label ens_combat_id(const arena *self, const char *kind, uint64_t number) {
    char digits[24];
    snprintf(digits, sizeof digits, "/%016" PRIx64, number);
    return ens_combat_join(self->prefix.text, kind, digits);
}

ens_entity ens_combat_child(arena *self, ens_entity parent, const char *id, ens_vec3 at) {
    ens_entity found = ens_find_entity(self->world, id);
    if (found.slot) return found;
    ens_pose pose = {at, UNTURNED, {1, 1, 1}};
    ens_parent above = {ens_entity_id(self->world, parent)};
    ens_place_membership place = {0};
    ens_get_component(self->world, parent, ENS_PLACE_MEMBERSHIP, &place);
    const ens_op ops[] = {
        {ENS_OP_CREATE, .id = id},
        {ENS_OP_SET, ENS_TRANSFORM, .value = &pose},
        {ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .value = &place},
        {ENS_OP_SET, ENS_PARENT, .value = &above},
    };
    ens_combat_transact(self, ops, COUNT(ops));
    return ens_find_entity(self->world, id);
}

/* It stands under the scene's root, so that it goes where that is carried. */
void ens_combat_place(arena *self, ens_entity entity, appearance look) {
    static const ens_quat laid_forward = {-0.70710678118654752, 0, 0, 0.70710678118654752};
    const frame *root = &self->root_frame;
    ens_vec3 size = times(look.size, 1 / length_of(root->x));
    ens_pose old,
        pose = {point_into(root, look.at),
                facing(direction_or(direction_into(root, look.heading), FORWARD)),
                {clamp(size.x, 1e-4, 1e4), clamp(size.y, 1e-4, 1e4), clamp(size.z, 1e-4, 1e4)}};
    if (!look.is_upright) pose.rotation = turn_after(pose.rotation, laid_forward);
    if (ens_get_component(self->world, entity, ENS_TRANSFORM, &old) && is_equal(old.at, pose.at) &&
        is_same_turn(old.rotation, pose.rotation) && is_equal(old.scale, pose.scale)) {
        return;
    }
    ens_combat_set(self, entity, ENS_TRANSFORM, &pose);
}

void ens_combat_paint(arena *self, ens_entity entity, const char *material) {
    ens_material_ref ref;
    if (ens_get_component(self->world, entity, ENS_MATERIAL_REF, &ref) && ref.slots.count == 1 &&
        strcmp(((const ens_material_slot *)ref.slots.items)->material, material) == 0) {
        return;
    }
    ens_material_slot slot = {"", material};
    ens_combat_set(self, entity, ENS_MATERIAL_REF, &(ens_material_ref){{&slot, 1}});
}

void ens_combat_dress(arena *self, ens_entity entity, appearance look) {
    ens_combat_place(self, entity, look);
    if (look.material) ens_combat_paint(self, entity, look.material);
    if (!look.mesh) return;
    label id = ens_combat_mesh_id(self, look.mesh);
    ens_render_mesh mesh = {id.text, true, look.is_upright, look.is_upright, 0};
    ens_combat_set(self, entity, ENS_RENDER_MESH, &mesh);
}

ens_entity ens_combat_make(arena *self, record_kind kind, const void *record, appearance look) {
    arena_record counter = {0};
    ens_combat_read(self, self->entity, ARENA_RECORD, &counter);
    counter.made++;
    if (!is_in_world(look.at) || !ens_combat_write(self, self->entity, ARENA_RECORD, &counter))
        return (ens_entity){0};
    label id = ens_combat_id(self, "", counter.made);
    ens_entity entity = ens_combat_child(self, self->entity, id.text, NOWHERE);
    if (!entity.slot) return entity;
    if (!ens_combat_write(self, entity, kind, record)) {
        ens_combat_destroy(self, entity);
        return (ens_entity){0};
    }
    ens_combat_dress(self, entity, look);
    return entity;
}
