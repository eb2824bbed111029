/* A game with its own engine that takes our words of combat, and no world. */
#include "game.h"

#include <ensemble/vocab_combat.h>

int main(void) {
    ens_registry *registry = ens_registry_make(NULL);
    int status = 1;
    if (ens_add_combat_vocab(registry, NULL)) {
        status = play(&(ens_load_desc){.path = "level.json", .registry = registry}, NULL);
    }
    ens_registry_free(registry);
    return status;
}
