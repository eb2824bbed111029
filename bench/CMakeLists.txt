ensemble_program(bench_load load/ours.c)
target_link_libraries(bench_load PRIVATE ensemble::kit)
