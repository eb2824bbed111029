if(NOT ENSEMBLE_BUILD_CLI)
  return()
endif()

find_package(Threads REQUIRED)

ensemble_program(ensemble backdrop.c examples.c level.c main.c options.c output.c progress.c
  check.c edit.c export.c fetch.c flatten.c fmt.c inspect.c kit.c new.c pack.c schema.c)
target_sources(ensemble PRIVATE diff.c merge.c run.c)
set_target_properties(ensemble PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(ensemble PRIVATE Threads::Threads ensemble::physics ensemble::download
  ensemble::editor
  ensemble::preset_scene ensemble::preset_interactive ensemble::starter ensemble::preset_combat)

target_sources(ensemble PRIVATE c_header.c c_text.c c_types.c)

include(pictures.cmake)

if(WIN32)
  target_sources(ensemble PRIVATE system_windows.c)
  # It starts at wmain, and has as deep a stack as on Linux.
  target_link_options(ensemble PRIVATE -municode -Wl,--stack,8388608)
else()
  target_sources(ensemble PRIVATE system_posix.c system_windows.c) # the second, for the linters
endif()

target_sources(ensemble PRIVATE completion.c man_page.c manual.c)

target_sources(ensemble PRIVATE relay.c)
target_link_libraries(ensemble PRIVATE ensemble::play ensemble::relay)

target_sources(ensemble PRIVATE play.c)
target_link_libraries(ensemble PRIVATE ensemble::play ensemble::room_protocol ensemble::websocket)

target_sources(ensemble PRIVATE edit_browser.c web.c web_needs.c web_output.c web_package.c)
target_link_libraries(ensemble PRIVATE ensemble::local_server)

target_sources(ensemble PRIVATE world.c world_catalog.c world_transforms.c)
target_sources(ensemble PRIVATE world_apply.c world_attach_model.c world_compile.c world_export.c
  world_files.c world_import_model.c world_prepare.c world_raycast.c world_simulate.c)
