ensemble_program(placements placements.c)
target_link_libraries(placements PRIVATE ensemble::core)

ensemble_program(garden garden/garden.c)
target_link_libraries(garden PRIVATE ensemble::core)

# No library of ours needs SDL2, so only a build with tests insists on it.
if(NOT ENSEMBLE_BUILD_TESTS)
  set(ENSEMBLE_REQUIRE_ALL OFF)
endif()
ensemble_optional(SDL2 "sdl_viewer example" HEADER SDL2/SDL.h LIBRARY SDL2)
if(TARGET ensemble_with_SDL2)
  ensemble_optional(GLESV2 "sdl_viewer example" HEADER GLES3/gl3.h LIBRARY GLESv2)
endif()
if(TARGET ensemble_with_GLESV2)
  ensemble_program(sdl_viewer sdl_viewer.c)
  target_link_libraries(sdl_viewer PRIVATE ensemble_with_SDL2 ensemble_with_GLESV2
    ensemble::kit ensemble::vocab_scene ensemble::vocab_interactive)
endif()
