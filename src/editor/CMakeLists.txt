add_subdirectory(model)
add_subdirectory(tools)

if(NOT TARGET ensemble_ui_present OR NOT ENSEMBLE_HAVE_WIDGETS)
  ensemble_library(editor no_editor.c)
  target_link_libraries(ensemble_editor PUBLIC ensemble::core)
  return()
endif()

set(panels
  actions.c animation.c bars.c breadcrumb.c captions.c compass.c conflicts.c dialogs.c documents.c
  field_choices.c field_schemas.c inspect_features.c inspect_parts.c inspection.c inspector.c log.c
  notices.c outline.c outliner.c pages.c palette.c problems.c scenarios.c symbols.c verbs.c
  viewport.c walking.c window.c)
list(TRANSFORM panels PREPEND panels/)
set(studio contents.c describe.c input.c picture.c places.c studio.c)
list(TRANSFORM studio PREPEND studio/)
set(headset cards.c hands.c headset.c marks.c travel.c)
list(TRANSFORM headset PREPEND headset/)
ensemble_library(editor editor.c painter.c preferences.c thumbnails.c ${panels} ${studio}
  ${headset})
target_link_libraries(ensemble_editor PUBLIC ensemble::core
  PRIVATE ensemble::editor_model ensemble::editor_tools ensemble::ui_present ensemble::play)
