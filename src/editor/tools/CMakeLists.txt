ensemble_library(editor_tools
  bounds.c boxes.c canvas.c direction.c faces.c geometry.c grid.c hand.c land.c link.c manipulator.c
  marquee.c move.c outlines.c paint.c path.c pen.c picker.c place.c ranges.c reading.c scale.c
  select.c site.c stand_ins.c tools.c transform.c turn.c unseen.c view.c)
target_link_libraries(ensemble_editor_tools PUBLIC
  ensemble::editor_model ensemble::physics ensemble::world)
