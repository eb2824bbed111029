if(NOT TARGET ensemble_ui_present OR NOT ENSEMBLE_HAVE_WIDGETS)
  return()
endif()

add_library(test_editor_seat STATIC seat.c)
ensemble_configure(test_editor_seat)
target_link_libraries(test_editor_seat PUBLIC ensemble::editor ensemble::editor_tools
  ensemble::ui_present test_editor_desk)

foreach(name dialogs inspector memory monkey newcomer walk window wrong_values)
  ensemble_test(${name} test_editor_seat)
endforeach()
if(TARGET test_stage)
  ensemble_test(endurance test_editor_seat test_stage)
endif()
ensemble_test(scenarios test_editor_seat)
if(TARGET test_stage)
  ensemble_test(reruns test_editor_seat test_stage ensemble::preset_combat)
endif()
