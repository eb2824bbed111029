ensemble_program(placements placements.c)
target_link_libraries(placements PRIVATE ensemble::core)

ensemble_program(garden garden/garden.c)
target_link_libraries(garden PRIVATE ensemble::core)

ensemble_program(beacons raylib/game.c raylib/main_text.c)
target_link_libraries(beacons PRIVATE ensemble::core)

ensemble_program(editor_host editor_host.c)
target_link_libraries(editor_host PRIVATE ensemble::editor ensemble::platform)

ensemble_program(stroller stroller.c)
target_link_libraries(stroller PRIVATE ensemble::room ensemble::websocket ensemble::preset_scene
  ensemble::preset_interactive)

set(scene  ${CMAKE_CURRENT_SOURCE_DIR}/standard-scene/scene.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scene})
file(READ ${scene} bytes HEX)
string(REGEX REPLACE ".." "0x\\0," bytes ${bytes})
file(CONFIGURE OUTPUT scene.json.inc CONTENT "${bytes}\n")
ensemble_program(standard_scene standard-scene/standard_scene.c)
target_include_directories(standard_scene PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(standard_scene PRIVATE ensemble::vocab_scene)

# These levels look for the kit at ../kits/starter, so they go beside it and the harbour.
foreach(example botanic-garden crypt dungeon fortress museum ocean-rig standard-scene village)
  ensemble_glob(documents ${CMAKE_CURRENT_SOURCE_DIR} RECURSE ${example}/*.json)
  foreach(document ${documents})
    configure_file(${document} ${PROJECT_BINARY_DIR}/starter/${document} COPYONLY)
  endforeach()
endforeach()

# No library of ours links SDL2 or GL, so only a build with tests insists on them.
if(NOT ENSEMBLE_BUILD_TESTS)
  set(ENSEMBLE_REQUIRE_ALL OFF)
endif()
find_library(ENSEMBLE_SDL2_LIBRARY SDL2)
if(TARGET ensemble_with_SDL2 AND ENSEMBLE_SDL2_LIBRARY)
  ensemble_optional(GLESV2 "sdl_viewer example" HEADER GLES3/gl3.h LIBRARY GLESv2)
endif()
if(TARGET ensemble_with_GLESV2)
  ensemble_program(sdl_viewer sdl_viewer.c)
  target_link_libraries(sdl_viewer PRIVATE ensemble_with_SDL2 ${ENSEMBLE_SDL2_LIBRARY}
    ensemble_with_GLESV2 ensemble::kit ensemble::vocab_scene ensemble::vocab_interactive)
endif()
