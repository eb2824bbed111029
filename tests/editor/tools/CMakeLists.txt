add_library(test_hand STATIC hand.c)
ensemble_configure(test_hand)
target_link_libraries(test_hand PUBLIC ensemble::editor_tools ensemble::preset_scene test_support)

foreach(name view picking manipulator markers placing monkey)
  ensemble_test(${name} test_hand)
endforeach()
