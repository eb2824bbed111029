add_library(test_world_stage STATIC stage.c)
ensemble_configure(test_world_stage)
target_link_libraries(test_world_stage PUBLIC ensemble::world test_support)

ensemble_test(store ensemble::world)
ensemble_test(hierarchy ensemble::world)
ensemble_test(host test_world_stage)
ensemble_test(feed test_world_stage)
ensemble_test(quadtree ensemble::world)
