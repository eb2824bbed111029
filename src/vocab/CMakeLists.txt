# A library each, so that a game links only the words that it uses.
foreach(preset scene interactive combat)
  ensemble_library(vocab_${preset} ${preset}/${preset}_vocab.c)
  target_link_libraries(ensemble_vocab_${preset} PUBLIC ensemble::core)
endforeach()
target_sources(ensemble_vocab_scene PRIVATE scene/terrain.c scene/generators.c scene/scatter.c
  scene/area.c scene/tile_set.c scene/tiling.c scene/tiles.c)
target_sources(ensemble_vocab_interactive PRIVATE interactive/checks.c)
