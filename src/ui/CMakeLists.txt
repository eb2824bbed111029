ensemble_library(ui arithmetic.c atlas.c buttons.c canvas.c drag.c draw.c entries.c fields.c focus.c font.c
  font_files.c frame.c geometry.c ids.c input.c labels.c layers.c layout.c menus.c scroll.c splitter.c state.c
  text.c theme.c tooltip.c typing.c typist.c)
include(fonts.cmake)
target_link_libraries(ensemble_ui PUBLIC ensemble::core)

target_sources(ensemble_ui PRIVATE board.c)
if(TARGET ensemble_render)
  ensemble_library(ui_present present.c)
  target_link_libraries(ensemble_ui_present PUBLIC ensemble::ui ensemble::render)
endif()

# The compound widgets.
target_sources(ensemble_ui PRIVATE choice.c color.c dock.c dock_layout.c drawers.c
  file_dialog.c form.c form_controls.c form_edit.c form_groups.c form_problems.c form_schema.c
  grid.c keyboard.c list.c list_items.c shape.c shape_points.c)
