target_sources(ensemble_editor_model PRIVATE arrange.c cells.c insert.c job.c libraries.c
  neighbours.c pose.c things.c tiles.c)
target_link_libraries(ensemble_editor_model PUBLIC ensemble::physics)
