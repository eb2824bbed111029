#include "world/invariants.h"

#include "base/report.h"
#include "base/text.h"

#include <string.h>

static bool check_pins(void *user, const ens_store *store, ens_report *report) {
    const ens_world *world = user;
    for (size_t i = 0; i < store->steps.count; i++) {
        const ens_step *step = &store->steps.items[i];
        if (step->kind != ENS_STEP_DESTROYED || !ens_world_is_pinned(world, step->slot)) continue;
        return ens_report_error(report, "scene-owned", NULL,
                                "\"%s\" belongs to a scene, and only that can destroy it",
                                store->slots.items[step->slot].id);
    }
    return true;
}

static void forget_destroyed(void *user, ens_store *store) {
    for (size_t i = 0; i < store->steps.count; i++) {
        const ens_step *step = &store->steps.items[i];
        if (step->kind == ENS_STEP_DESTROYED) ens_world_clear_hosted(user, step->slot);
    }
}

static bool check_light_cones(void *user, const ens_store *store, ens_report *report) {
    (void)user;
    for (size_t i = 0; i < store->steps.count; i++) {
        const ens_step *step = &store->steps.items[i];
        ens_light_source light;
        if (step->component == ENS_LIGHT &&
            ens_store_get(store, ens_store_at(store, step->slot), ENS_LIGHT, &light) &&
            light.inner_cone > light.outer_cone) {
            return ens_report_error(report, "invalid-value", NULL,
                                    "the innerCone of \"%s\" must not be wider than its outerCone",
                                    store->slots.items[step->slot].id);
        }
    }
    return true;
}

static bool ask(const ens_world *world, const char *code, ens_entity_check *check, void *user,
                uint32_t slot, ens_report *report) {
    const ens_entity_slot *asked = &world->store.slots.items[slot];
    const char *reason = check(world, (ens_entity){slot, asked->generation}, user);
    return !reason || ens_report_error(report, code, NULL, "\"%s\": %s", asked->id, reason);
}

static bool ask_all(const ens_world *world, uint32_t slot, ens_report *report) {
    for (size_t i = 0; i < world->own_invariants.count; i++) {
        const ens_own_invariant *own = &world->own_invariants.items[i];
        if (!ask(world, own->code, own->check, own->user, slot, report)) return false;
    }
    return true;
}

static bool check_own(void *user, const ens_store *store, ens_report *report) {
    const ens_world *world = user;
    if (world->own_invariants.count == 0 || world->host_is_removing) return true;
    for (size_t i = 0; i < store->steps.count; i++) {
        uint32_t slot = store->steps.items[i].slot;
        if (i > 0 && slot == store->steps.items[i - 1].slot) continue;
        if (!ask_all(world, slot, report)) return false;
    }
    for (size_t i = 0; i < world->hierarchy.resolved.count; i++) {
        if (!ask_all(world, world->hierarchy.resolved.items[i], report)) return false;
    }
    return true;
}

bool ens_install_invariants(ens_world *world) {
    ens_store *store = &world->store;
    ens_invariant pins = {.check = check_pins, .publish = forget_destroyed, .user = world};
    if (!ens_store_install(store, pins)) return false;
    if (world->has_hierarchy &&
        (!ens_store_install(store, (ens_invariant){.check = check_light_cones}) ||
         !ens_store_install(store, ens_spatial_invariant(&world->hierarchy)))) {
        return false;
    }
    /* Last, so that a game's checks see the new matrices. */
    return ens_store_install(store, (ens_invariant){.check = check_own, .user = world});
}

static bool holds_for_all(ens_world *world, const char *code, ens_entity_check *check, void *user,
                          ens_report *report) {
    ens_store *store = &world->store;
    if (!ens_store_begin(store, report)) return false;
    bool holds = true;
    for (uint32_t slot = 1; holds && slot < store->slots.count; slot++) {
        holds = !store->slots.items[slot].alive || ask(world, code, check, user, slot, report);
    }
    ens_store_end(store, false);
    return holds;
}

bool ens_add_invariant(ens_world *world, const char *code, ens_entity_check *check, void *user,
                       ens_report *report) {
    if (!world) return ens_report_out_of_memory(report);
    if (!code || !*code || !check) {
        return ens_report_error(report, "invalid-value", NULL,
                                "an invariant needs a code and a check");
    }
    if (!holds_for_all(world, code, check, user, report)) return false;
    size_t count = world->own_invariants.count;
    char *copy = ens_array_reserve(&world->alloc, &world->own_invariants, count + 1)
                     ? ens_copy_string(&world->alloc, code)
                     : NULL;
    if (!copy) return ens_report_out_of_memory(report);
    ens_remove_invariant(world, copy);
    world->own_invariants.items[world->own_invariants.count++] =
        (ens_own_invariant){copy, check, user};
    return true;
}

void ens_remove_invariant(ens_world *world, const char *code) {
    if (!world || !ens_store_is_idle(&world->store, NULL)) return;
    for (size_t i = 0; i < world->own_invariants.count; i++) {
        ens_own_invariant *own = &world->own_invariants.items[i];
        if (!ens_same(own->code, code)) continue;
        ens_free(&world->alloc, own->code);
        memmove(own, own + 1, (--world->own_invariants.count - i) * sizeof *own);
        return;
    }
}
