#include "base/memory.h"
#include "ensemble/preset_interactive.h"
#include "ensemble/vocab_interactive.h"
#include "presets/interactive/features.h"

bool ens_add_interactive_preset(ens_registry *registry, ens_report *report) {
    static const ens_feature_desc features[] = {
        {"animation", .behaviour = {.bind = ens_bind_animation, .update = ens_update_animation}},
        {"spin", .behaviour = {.bind = ens_bind_spin, .update = ens_update_spin}},
    };
    if (!ens_add_interactive_vocab(registry, report)) return false;
    for (size_t i = 0; i < ENS_COUNT(features); i++) {
        if (!ens_register_feature(registry, &features[i], report)) return false;
    }
    return true;
}
