add_library(test_sim_course STATIC course.c)
ensemble_configure(test_sim_course)
target_link_libraries(test_sim_course PUBLIC ensemble::physics ensemble::preset_scene
  ensemble::preset_interactive test_support)

foreach(name checkpoint doors parts platforms sharing travel use)
  ensemble_test(${name} test_sim_course)
endforeach()
ensemble_test(fight test_sim_course test_fight)
