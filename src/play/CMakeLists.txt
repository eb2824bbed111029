if(NOT TARGET ensemble_ui_present OR NOT ENSEMBLE_HAVE_WIDGETS)
  ensemble_library(play no_play.c outlook.c source.c)
  target_link_libraries(ensemble_play PUBLIC ensemble::physics)
  return()
endif()

ensemble_library(play
  app.c controls.c eye.c figure.c hud.c identity.c labels.c outlook.c play.c saves.c source.c
  stage.c visit.c walk.c)
target_link_libraries(ensemble_play PUBLIC ensemble::physics
  PRIVATE ensemble::room ensemble::room_protocol ensemble::ui_present)
