target_sources(ensemble_core PRIVATE
  check_document.c check_features.c check_libraries.c check_markers.c check_meshes.c check_pieces.c check_subsystems.c checker.c
  content.c library.c project.c public_name.c registry.c shapes.c shelf.c)

target_sources(ensemble_core PRIVATE schema_export.c schema_frames.c)
