#include "base/memory.h"
#include "ensemble/preset_scene.h"
#include "ensemble/vocab_scene.h"
#include "presets/scene/features.h"

bool ens_add_scene_preset(ens_registry *registry, ens_report *report) {
    static const ens_feature_desc features[] = {
        {"sun", .behaviour = {.bind = ens_bind_sun}},
        {"light", .behaviour = {.bind = ens_bind_light}},
        {"lamp", .behaviour = {.bind = ens_bind_lamp, .update = ens_update_lamp}},
        {"camera", .behaviour = {.bind = ens_bind_camera}},
        {"skybox", .behaviour = {.bind = ens_bind_skybox}},
        {"ground", .behaviour = {.bind = ens_bind_ground}},
        {"water", .behaviour = {.bind = ens_bind_water, .update = ens_update_time}},
        {"fog", .behaviour = {.bind = ens_bind_fog}},
        {"terrain", .behaviour = {.bind = ens_bind_terrain}},
        {"clouds", .behaviour = {.bind = ens_bind_clouds, .update = ens_update_time}},
        {"cloudDeck", .behaviour = {.bind = ens_bind_clouds, .update = ens_update_time}},
        {"ambient", .behaviour = {.bind = ens_bind_ambient, .update = ens_update_time}},
    };
    if (!ens_add_scene_vocab(registry, report)) return false;
    for (size_t i = 0; i < ENS_COUNT(features); i++) {
        if (!ens_register_feature(registry, &features[i], report)) return false;
    }
    return true;
}
