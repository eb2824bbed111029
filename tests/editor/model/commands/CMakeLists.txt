add_library(test_workbench STATIC workbench.c)
ensemble_configure(test_workbench)
target_link_libraries(test_workbench PUBLIC test_editor_desk ensemble::preset_scene)

foreach(name things poses tiles tile_sets editing nesting settle random_runs)
  ensemble_test(${name} test_workbench)
endforeach()
