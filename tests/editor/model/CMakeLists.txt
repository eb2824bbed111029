add_library(test_editor_desk STATIC desk.c)
ensemble_configure(test_editor_desk)
target_link_libraries(test_editor_desk PUBLIC ensemble::editor_model ensemble::preset_interactive
  test_support)

add_subdirectory(commands)
foreach(name change files items memory merging nesting recovery surroundings)
  ensemble_test(${name} test_editor_desk)
endforeach()
