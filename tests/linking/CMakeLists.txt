ensemble_program(core_game core_game.c)
target_link_libraries(core_game PRIVATE ensemble::core)

ensemble_program(scene_game scene_game.c)
target_link_libraries(scene_game PRIVATE ensemble::preset_scene ensemble::kit)

ensemble_program(combat_game combat_game.c)
target_link_libraries(combat_game PRIVATE ensemble::vocab_combat)

ensemble_program(play_game play_game.c)
target_link_libraries(play_game PRIVATE ensemble::play ensemble::preset_interactive
  ensemble::platform)

ensemble_program(fighting_game fighting_game.c)
target_link_libraries(fighting_game PRIVATE ensemble::preset_combat)

ensemble_node_test(games.test.mjs)

# The drop-in joins many sources, so a file-scope name that two of them have fails here.
add_test(NAME linking.drop_in COMMAND ${CMAKE_C_COMPILER} -fsyntax-only -std=c11 -Wall -Wextra
  -Wpedantic -Wconversion -Wshadow -Werror ${PROJECT_BINARY_DIR}/drop-in/ensemble.c)

# Only for the linters: the tests beside them build them outside the checkout.
add_library(package_game OBJECT EXCLUDE_FROM_ALL ../package/game.c)
target_include_directories(package_game PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_library(drop_in_game OBJECT EXCLUDE_FROM_ALL ../package/drop-in/game.c)
target_include_directories(drop_in_game PRIVATE ${PROJECT_BINARY_DIR}/drop-in)
