target_sources(ensemble_core PRIVATE
  amendment.c amendment_problems.c check_document.c check_encounter.c check_features.c
  check_generators.c check_libraries.c check_markers.c check_meshes.c check_nesting.c
  check_overrides.c check_parents.c check_pieces.c check_subsystems.c checker.c content.c depth.c
  file_settings.c
  flatten.c frame.c instance.c library.c placement.c project.c province.c public_name.c registry.c
  schema_export.c schema_frames.c shapes.c shelf.c)
target_sources(ensemble_core PRIVATE cells.c conflicts.c diff.c diff_words.c merge.c
  merge_plan.c pairing.c)
