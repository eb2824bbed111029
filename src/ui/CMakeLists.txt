ensemble_library(ui
  arithmetic.c atlas.c board.c buttons.c canvas.c choice.c color.c dock.c dock_layout.c drag.c
  draw.c drawers.c entries.c fields.c file_dialog.c focus.c font.c font_files.c form.c
  form_controls.c form_edit.c form_groups.c form_problems.c form_schema.c frame.c geometry.c grid.c
  ids.c input.c keyboard.c labels.c layers.c layout.c list.c list_items.c menus.c scroll.c shape.c
  shape_points.c splitter.c state.c text.c theme.c tooltip.c typing.c typist.c)
include(fonts.cmake)
target_link_libraries(ensemble_ui PUBLIC ensemble::core)

if(TARGET ensemble_render)
  ensemble_library(ui_present present.c)
  target_link_libraries(ensemble_ui_present PUBLIC ensemble::ui ensemble::render)
endif()
