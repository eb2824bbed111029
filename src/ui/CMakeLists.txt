ensemble_library(ui theme.c)
target_link_libraries(ensemble_ui PUBLIC ensemble::core)

target_sources(ensemble_ui PRIVATE board.c)
if(TARGET ensemble_render)
  ensemble_library(ui_present present.c)
  target_link_libraries(ensemble_ui_present PUBLIC ensemble::ui ensemble::render)
endif()
