ensemble_program(bench_load load/ours.c)
target_link_libraries(bench_load PRIVATE ensemble::kit)

ensemble_program(bench_hierarchy hierarchy/ours.c)
target_link_libraries(bench_hierarchy PRIVATE ensemble::world)
