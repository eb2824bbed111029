/* A piece's entity belongs to its scene, so a dead one stays, with all below it, and is switched
 * off: unseen, unlit, and neither solid nor usable. */
#include "combat.h"

bool ens_combat_is_dead(const arena *self, ens_entity entity) {
    return ens_combat_read(self, entity, WRECK_RECORD, NULL);
}

/* Into `self->subtree`: the entity, and all below it, parents first. */
static void list_subtree(arena *self, ens_entity top) {
    entity_list *list = &self->subtree;
    list->count = 0;
    if (!RESERVE(&self->memory, list, 1)) return;
    list->items[list->count++] = top;
    for (size_t i = 0; i < list->count; i++) {
        ens_entity_query children = {.parent = list->items[i]};
        size_t count = ens_find_entities(self->world, &children, NULL, 0);
        if (!RESERVE(&self->memory, list, list->count + count)) return;
        list->count += ens_find_entities(self->world, &children, list->items + list->count, count);
    }
}

/* Sets its switches as given, and returns how they were. */
static wreck_record swap_switches(arena *self, ens_entity entity, wreck_record wanted) {
    wreck_record old = {0};
    ens_render_mesh mesh;
    if (ens_get_component(self->world, entity, ENS_RENDER_MESH, &mesh)) {
        old.was_visible = mesh.visible;
        mesh.visible = wanted.was_visible;
        if (mesh.visible != old.was_visible) ens_combat_set(self, entity, ENS_RENDER_MESH, &mesh);
    }
    ens_collider collider;
    if (ens_get_component(self->world, entity, ENS_COLLIDER, &collider)) {
        old.was_solid = collider.enabled;
        collider.enabled = wanted.was_solid;
        if (collider.enabled != old.was_solid)
            ens_combat_set(self, entity, ENS_COLLIDER, &collider);
    }
    ens_interaction use;
    if (ens_get_component(self->world, entity, ENS_INTERACTION, &use)) {
        old.was_usable = use.enabled;
        use.enabled = wanted.was_usable;
        if (use.enabled != old.was_usable) ens_combat_set(self, entity, ENS_INTERACTION, &use);
    }
    ens_light_source light;
    if (ens_get_component(self->world, entity, ENS_LIGHT, &light)) {
        old.intensity = light.intensity;
        light.intensity = wanted.intensity;
        if (light.intensity != old.intensity) ens_combat_set(self, entity, ENS_LIGHT, &light);
    }
    return old;
}

void ens_combat_vanish(arena *self, ens_entity entity) {
    list_subtree(self, entity);
    for (size_t i = 0; i < self->subtree.count; i++) {
        ens_entity each = self->subtree.items[i];
        wreck_record old = swap_switches(self, each, (wreck_record){0});
        if (!ens_combat_is_dead(self, each)) ens_combat_write(self, each, WRECK_RECORD, &old);
    }
}

void ens_combat_reappear(arena *self, ens_entity entity) {
    if (!ens_combat_is_dead(self, entity)) return;
    list_subtree(self, entity);
    for (size_t i = 0; i < self->subtree.count; i++) {
        ens_entity each = self->subtree.items[i];
        wreck_record old;
        if (!ens_combat_read(self, each, WRECK_RECORD, &old)) continue;
        swap_switches(self, each, old);
        ens_op op = {ENS_OP_REMOVE, self->components[WRECK_RECORD], .entity = each};
        ens_combat_transact(self, &op, 1);
    }
}

void ens_combat_tend_wrecks(arena *self) {
    bool has_wrecks = false;
    for (size_t i = 0; i < self->units.count; i++) {
        unit *each = &self->units.items[i];
        bool is_dead = !each->body.is_alive;
        has_wrecks |= is_dead;
        if (!each->part || each->shown_life == (is_dead ? SHOWN_DEAD : SHOWN_ALIVE)) continue;
        ens_report report = ens_combat_report(self);
        bool is_shown = ens_hide_part(self->world, each->piece, each->part->node, is_dead, &report);
        if (ens_combat_settle(self, &report, is_shown))
            each->shown_life = is_dead ? SHOWN_DEAD : SHOWN_ALIVE;
    }
    if (!has_wrecks) return;
    ens_entity_query lit = {.with = {ENS_LIGHT, self->components[WRECK_RECORD]}};
    ens_combat_query(self, &lit, &self->found);
    for (size_t i = 0; i < self->found.count; i++)
        swap_switches(self, self->found.items[i], (wreck_record){0});
}
