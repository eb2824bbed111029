ensemble_library(physics bvh.c shape.c solids.c)
target_link_libraries(ensemble_physics PUBLIC ensemble::kit)
