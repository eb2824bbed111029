target_sources(ensemble_editor_model PRIVATE
  arrange.c cells.c clip.c editing.c gather.c insert.c job.c libraries.c make_ensemble.c
  make_tile_set.c mentions.c neighbours.c pose.c references.c settle.c snippet.c things.c tiles.c
  unpack.c)
target_link_libraries(ensemble_editor_model PUBLIC ensemble::physics)
