ensemble_library(preset_scene
  scene/biome.c scene/lamp.c scene/preset.c scene/scenery.c scene/terrain.c)
target_link_libraries(ensemble_preset_scene PUBLIC ensemble::world ensemble::vocab_scene)

ensemble_library(preset_interactive interactive/animation.c interactive/preset.c interactive/spin.c)
target_link_libraries(ensemble_preset_interactive PUBLIC ensemble::world ensemble::vocab_interactive)

ensemble_library(preset_combat
  combat/craft.c combat/damage.c combat/effects.c combat/escorts.c combat/features.c combat/looks.c
  combat/pilots.c combat/power.c combat/preset.c combat/records.c combat/roster.c combat/script.c
  combat/shots.c combat/survey.c combat/tree.c combat/weapons.c combat/words.c combat/wrecks.c)
target_link_libraries(ensemble_preset_combat PUBLIC ensemble::world ensemble::vocab_combat)
# As with a game's own features, only the public headers are on its include path.
set_target_properties(ensemble_preset_combat PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include)
