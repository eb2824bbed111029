ensemble_library(preset_scene
  scene/biome.c scene/lamp.c scene/preset.c scene/scenery.c scene/terrain.c)
target_link_libraries(ensemble_preset_scene PUBLIC ensemble::world ensemble::vocab_scene)

ensemble_library(preset_interactive interactive/animation.c interactive/preset.c interactive/spin.c)
target_link_libraries(ensemble_preset_interactive PUBLIC ensemble::world ensemble::vocab_interactive)
