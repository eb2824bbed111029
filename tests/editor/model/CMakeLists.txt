add_library(test_editor_desk STATIC desk.c)
ensemble_configure(test_editor_desk)
target_link_libraries(test_editor_desk PUBLIC ensemble::editor_model ensemble::preset_interactive
  test_support)

ensemble_test(change test_editor_desk)
add_subdirectory(commands)
