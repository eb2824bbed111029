/* A game in our world, with the combat preset's behaviour. */
#include "game.h"

#include <ensemble/kit.h>
#include <ensemble/preset_combat.h>
#include <ensemble/world.h>

int main(void) {
    ens_registry *registry = ens_registry_make(NULL);
    ens_world *world = ens_world_make(NULL);
    int status = 1;
    if (world && ens_add_combat_preset(registry, NULL)) {
        ens_load_desc load = {
            .path = "level.json", .registry = registry, .models = ens_kit_loader()};
        status = play(&load, &(ens_build_desc){.host = ens_world_host(world)});
    }
    ens_world_free(world);
    ens_registry_free(registry);
    return status;
}
