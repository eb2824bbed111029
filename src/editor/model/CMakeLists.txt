ensemble_library(editor_model
  backdrop.c building.c change.c contexts.c documents.c edit_tree.c flags.c history.c id_tag.c
  items.c journal.c member_order.c merging.c models.c open.c overrides.c patch.c problems.c
  recovery.c relocation.c request.c save.c selection.c space.c trial.c watch.c workspace.c)
target_link_libraries(ensemble_editor_model PUBLIC ensemble::world ensemble::preset_scene)
add_subdirectory(commands)
