#include "presets.h"

#include "base/memory.h"
#include "ensemble/kit.h"
#include "ensemble/preset_interactive.h"
#include "ensemble/preset_scene.h"
#include "ensemble/vocab_combat.h"
#include "platform/page/page.h"

static const ens_preset presets[] = {
    {"scene", ens_add_scene_preset, ENS_PRESET_DEFAULT},
    {"interactive", ens_add_interactive_preset, ENS_PRESET_DEFAULT},
    {"combat", ens_add_combat_vocab, ENS_PRESET_OPTIONAL},
};

ens_load_desc web_load_desc(const char *path) {
    return (ens_load_desc){.path = path,
                           .models = ens_kit_loader(),
                           .presets = presets,
                           .preset_count = ENS_COUNT(presets),
                           .env = ens_page_env()};
}
