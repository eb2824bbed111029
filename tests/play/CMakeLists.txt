ensemble_test(outlook ensemble::play ensemble::preset_scene test_world_stage)

if(NOT TARGET ensemble_ui_present OR NOT ENSEMBLE_HAVE_WIDGETS)
  return()
endif()

add_library(test_play_couch STATIC couch.c)
ensemble_configure(test_play_couch)
target_link_libraries(test_play_couch PUBLIC ensemble::play ensemble::ui_present test_editor_desk)

foreach(name controls eye files)
  ensemble_test(${name} test_play_couch)
endforeach()
if(TARGET test_stage)
  ensemble_test(picture test_play_couch test_stage)
endif()
