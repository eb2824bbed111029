if(NOT ENSEMBLE_BUILD_CLI)
  return()
endif()

find_package(Threads REQUIRED)

ensemble_program(ensemble
  backdrop.c c_header.c c_text.c c_types.c check.c completion.c diff.c edit.c edit_browser.c
  examples.c export.c fetch.c flatten.c fmt.c inspect.c kit.c level.c main.c man_page.c manual.c
  merge.c new.c options.c output.c pack.c play.c progress.c relay.c run.c schema.c web.c web_needs.c
  web_output.c web_package.c web_paths.c world.c world_apply.c world_attach_model.c world_catalog.c
  world_compile.c world_export.c world_files.c world_import_model.c world_prepare.c world_raycast.c
  world_simulate.c world_transforms.c)
set_target_properties(ensemble PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(ensemble PRIVATE
  Threads::Threads ensemble::download ensemble::editor ensemble::local_server ensemble::physics
  ensemble::play ensemble::preset_combat ensemble::preset_interactive ensemble::preset_scene
  ensemble::relay ensemble::room_protocol ensemble::starter ensemble::websocket)

include(pictures.cmake)

if(WIN32)
  target_sources(ensemble PRIVATE system_windows.c)
  # It starts at wmain, and has as deep a stack as on Linux.
  target_link_options(ensemble PRIVATE -municode -Wl,--stack,8388608)
else()
  target_sources(ensemble PRIVATE system_posix.c system_windows.c) # the second, for the linters
endif()
