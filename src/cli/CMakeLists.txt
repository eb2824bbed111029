if(NOT ENSEMBLE_BUILD_CLI)
  return()
endif()

find_package(Threads REQUIRED)

ensemble_program(ensemble backdrop.c level.c main.c options.c output.c progress.c)
set_target_properties(ensemble PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(ensemble PRIVATE Threads::Threads
  ensemble::physics ensemble::preset_scene ensemble::preset_interactive ensemble::vocab_combat)

target_sources(ensemble PRIVATE new.c)
target_link_libraries(ensemble PRIVATE ensemble::starter)

target_sources(ensemble PRIVATE check.c flatten.c inspect.c)

target_sources(ensemble PRIVATE fmt.c schema.c)

target_sources(ensemble PRIVATE export.c kit.c)

include(pictures.cmake)

target_sources(ensemble PRIVATE fetch.c)
target_link_libraries(ensemble PRIVATE ensemble::platform)
