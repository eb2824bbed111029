/* Binding. A feature only signs in; the roster then gives it its records. When a rebuild takes it
 * away, so do they go, and its piece starts afresh. */
#include "combat.h"

static const char *const names[FEATURE_KINDS] = {"destroyable", "turret",    "launcher", "radar",
                                                 "launchpad",   "protector", "blip"};
static const feature_kind kinds[FEATURE_KINDS] = {DESTROYABLE, TURRET,    LAUNCHER, RADAR,
                                                  LAUNCHPAD,   PROTECTOR, BLIP};

/* ---- Colliders ---- */

/* The objects of a world document come with the colliders that it gives them. */
static void fit_collider(arena *self, const unit *solid) {
    fitting *fitted = solid->fittings[DESTROYABLE];
    ens_entity entity = solid->piece;
    ens_collider collider = {"bounds", true, .friction = 0.5, .groups = 1, .mask = UINT32_MAX};
    if (ens_get_component(self->world, entity, ENS_COLLIDER, &collider)) {
        if (solid->body.is_solid || !collider.enabled) return;
        collider.enabled = false;
        fitted->disabled_collider = ens_combat_set(self, entity, ENS_COLLIDER, &collider);
    } else if (solid->body.is_solid &&
               ens_get_component(self->world, entity, ENS_RENDER_MESH, NULL) &&
               !ens_get_component(self->world, entity, ENS_PERSISTENT_IDENTITY, NULL)) {
        fitted->added_collider = ens_combat_set(self, entity, ENS_COLLIDER, &collider);
    }
}

static void remove_component(arena *self, ens_entity entity, ens_component component) {
    ens_combat_transact(self, &(ens_op){ENS_OP_REMOVE, component, .entity = entity}, 1);
}

static void unfit_collider(const fitting *fitted) {
    arena *self = fitted->arena;
    ens_collider collider;
    if (fitted->added_collider) remove_component(self, fitted->entity, ENS_COLLIDER);
    if (fitted->disabled_collider &&
        ens_get_component(self->world, fitted->entity, ENS_COLLIDER, &collider)) {
        collider.enabled = true;
        ens_combat_set(self, fitted->entity, ENS_COLLIDER, &collider);
    }
}

/* ---- Records ---- */

static void give(arena *self, const unit *to, feature_kind feature, record_kind kind,
                 const void *record) {
    if (to->fittings[feature] && !ens_combat_read(self, to->body.entity, kind, NULL))
        ens_combat_write(self, to->body.entity, kind, record);
}

void ens_combat_equip(arena *self, unit *equipped) {
    health_record health = {.hp = ens_get_number(settings_of(equipped, DESTROYABLE), "hp", 12),
                            .at = ens_combat_frame(self, equipped->body.entity).origin};
    weapon_record at_rest = {.aim = FORWARD};
    give(self, equipped, DESTROYABLE, HEALTH_RECORD, &health);
    give(self, equipped, TURRET, TURRET_RECORD, &at_rest);
    give(self, equipped, LAUNCHER, LAUNCHER_RECORD, &at_rest);
    give(self, equipped, LAUNCHPAD, PAD_RECORD, &(pad_record){0});
    if (equipped->fittings[DESTROYABLE] && !equipped->part) fit_collider(self, equipped);
    for (size_t i = 0; i < FEATURE_KINDS; i++) {
        if (equipped->fittings[i]) equipped->fittings[i]->entity = equipped->body.entity;
    }
}

/* A part's records are on an entity of its own. */
static void unequip_part(const fitting *fitted) {
    arena *self = fitted->arena;
    ens_entity piece = ens_node_entity(fitted->context->node);
    int32_t node = fitted->context->part->node;
    ens_hide_part(self->world, piece, node, false, NULL);
    if (fitted->kind == TURRET) {
        ens_turn_part(self->world, piece, node, NULL, NULL);
        ens_turn_part(self->world, piece, fitted->barrel, NULL, NULL);
    }
    if (ens_entity_id(self->world, fitted->entity)) ens_combat_destroy(self, fitted->entity);
}

static void unequip_piece(const fitting *fitted) {
    arena *self = fitted->arena;
    ens_entity entity = fitted->entity;
    ens_pose pose;
    switch (fitted->kind) {
    case DESTROYABLE:
        ens_combat_reappear(self, entity);
        unfit_collider(fitted);
        remove_component(self, entity, self->components[HEALTH_RECORD]);
        break;
    case TURRET:
        /* Only its own turn is undone: a rebuild may have moved the piece already. */
        if (ens_get_component(self->world, entity, ENS_TRANSFORM, &pose) &&
            is_same_turn(pose.rotation, fitted->shown_turn)) {
            pose.rotation = fitted->rest;
            ens_combat_set(self, entity, ENS_TRANSFORM, &pose);
        }
        remove_component(self, entity, self->components[TURRET_RECORD]);
        break;
    case LAUNCHER: remove_component(self, entity, self->components[LAUNCHER_RECORD]); break;
    case LAUNCHPAD: remove_component(self, entity, self->components[PAD_RECORD]); break;
    default: break;
    }
}

/* ---- Binding ---- */

static void unbind(void *handle) {
    fitting *fitted = handle;
    arena *self = fitted->arena;
    if (fitted->entity.slot) (fitted->context->part ? unequip_part : unequip_piece)(fitted);
    fitting *last = self->fittings.items[--self->fittings.count];
    last->index = fitted->index;
    self->fittings.items[last->index] = last;
    self->is_stale = true;
    release(&self->memory, fitted);
}

static void *bind(ens_context *context) {
    arena *self = ens_find_system(context->scene, "combat");
    if (!self || !self->world) return NULL;
    fitting *fitted = RESERVE(&self->memory, &self->fittings, self->fittings.count + 1)
                          ? resize(&self->memory, NULL, sizeof *fitted)
                          : NULL;
    if (!fitted) {
        ens_fail(context, "out of memory");
        return NULL;
    }
    ens_pose pose = {.rotation = UNTURNED};
    ens_get_component(self->world, ens_node_entity(context->node), ENS_TRANSFORM, &pose);
    *fitted = (fitting){self,    self->fittings.count,  *(const feature_kind *)context->user,
                        context, .rest = pose.rotation, .barrel = -1};
    self->fittings.items[self->fittings.count++] = fitted;
    self->is_stale = true;
    if (!ens_on_dispose(context, unbind, fitted)) return NULL;
    if (fitted->kind == LAUNCHPAD) fitted->craft_mesh = ens_setting_mesh(context, "craft");
    return fitted;
}

bool ens_combat_add_features(ens_registry *registry, ens_report *report) {
    for (size_t i = 0; i < FEATURE_KINDS; i++) {
        ens_feature_desc desc = {names[i], .behaviour = {.bind = bind, .user = (void *)&kinds[i]}};
        if (!ens_register_feature(registry, &desc, report)) return false;
    }
    return true;
}
