/* The system that each scene has, and the order of a tick. */
#include "combat.h"

#include <ensemble/preset_combat.h>
#include <ensemble/vocab_combat.h>

static bool start(const ens_system_context *context, void **state) {
    heap memory = {context->alloc, false};
    arena *self = resize(&memory, NULL, sizeof *self);
    if (!self) return false;
    *self = (arena){memory, context->scene, .world = ens_world_of(context->host)};
    *state = self;
    return true;
}

static void stop(void *state) {
    arena *self = state;
    heap memory = self->memory;
    ens_combat_forget_looks(self); /* its entities go with the scene's root */
    tree *trees[] = {&self->blips, &self->solids, &self->radars, &self->shields, &self->open_zones};
    for (size_t i = 0; i < COUNT(trees); i++) ens_combat_free_tree(&memory, trees[i]);
    void *blocks[] = {self->craft_models.items, self->fittings.items, self->units.items,
                      self->conduits.items,     self->zones.items,    self->craft.items,
                      self->hints.items,        self->found.items,    self->doomed.items,
                      self->subtree.items,      self->tallies.items,  self};
    for (size_t i = 0; i < COUNT(blocks); i++) release(&memory, blocks[i]);
}

static void built(void *state) {
    arena *self = state;
    if (self->world) ens_combat_make_rosters(self);
}

/* What could not be made is missing from the fight, so a run cannot be trusted after that. */
static void tell_of_memory(arena *self) {
    ens_run *run = ens_scene_run(self->scene);
    if (!run || !self->memory.ran_out) return;
    self->memory.ran_out = false;
    ens_run_fail(run, "combat ran out of memory");
}

void ens_combat_finish(arena *self) {
    if (!self) return;
    ens_combat_tend_wrecks(self);
    tell_of_memory(self);
}

static void update(void *state) {
    arena *self = state;
    if (!ens_combat_survey(self)) {
        tell_of_memory(self);
        return;
    }
    ens_combat_track_pieces(self);
    ens_combat_run_power(self);
    ens_combat_assign_escorts(self);
    ens_combat_steer_craft(self);
    ens_combat_run_weapons(self);
    ens_combat_fly_shots(self);
    ens_combat_move_craft(self);
    ens_combat_run_pads(self);
    ens_combat_run_effects(self);
    ens_combat_finish(self);
}

bool ens_add_combat_preset(ens_registry *registry, ens_report *report) {
    ens_system_desc system = {"combat", start, built, update, stop, NULL};
    return ens_add_combat_vocab(registry, report) &&
           ens_register_system(registry, &system, report) &&
           ens_combat_add_features(registry, report) && ens_combat_add_script(registry, report);
}
