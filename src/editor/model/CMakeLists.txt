ensemble_library(editor_model)
target_link_libraries(ensemble_editor_model PUBLIC ensemble::world)
add_subdirectory(commands)
