#include "base/memory.h"
#include "ensemble/preset_interactive.h"
#include "ensemble/vocab_interactive.h"
#include "presets/interactive/features.h"
#include "world/live/simulated.h"

/* A live world reads these features' settings, and a simulation runs them. Alone they do nothing.
 */
static void *leave_to_simulation(ens_context *context) {
    (void)context;
    return NULL;
}

bool ens_add_interactive_preset(ens_registry *registry, ens_report *report) {
    static const ens_feature_desc features[] = {
        {"animation", .behaviour = {.bind = ens_bind_animation, .update = ens_update_animation}},
        {"spin", .behaviour = {.bind = ens_bind_spin, .update = ens_update_spin}},
        {"collidable", .behaviour.bind = leave_to_simulation},
        {"door", .behaviour.bind = leave_to_simulation},
        {"lockable", .behaviour.bind = leave_to_simulation},
        {"platform", .behaviour.bind = leave_to_simulation},
        {"pickup", .behaviour.bind = leave_to_simulation},
        {"portal", .behaviour.bind = leave_to_simulation},
    };
    if (!ens_add_interactive_vocab(registry, report)) return false;
    for (size_t i = 0; i < ENS_COUNT(features); i++) {
        ens_feature_desc feature = features[i];
        feature.behaviour.user = (void *)&ens_simulated_mark;
        if (!ens_register_feature(registry, &feature, report)) return false;
    }
    return true;
}
