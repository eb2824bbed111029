if(NOT TARGET ensemble)
  return()
endif()

set(project ${CMAKE_CURRENT_SOURCE_DIR}/typed/ensemble.project.json)
add_custom_command(OUTPUT typed.inc DEPENDS ensemble ${project}
  COMMAND ensemble schema --c --project ${project} > typed.inc)
ensemble_test(c_header ensemble::vocab_scene ensemble::vocab_interactive ensemble::vocab_combat)
set(generator c_header.c c_text.c c_types.c)
list(TRANSFORM generator PREPEND ${PROJECT_SOURCE_DIR}/src/cli/)
target_sources(test_cli_c_header PRIVATE typed.inc ${generator})
target_include_directories(test_cli_c_header PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
