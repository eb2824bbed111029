ensemble_program(bench_load load/ours.c)
target_link_libraries(bench_load PRIVATE ensemble::kit)

ensemble_program(bench_edit edit/edit.c)
target_link_libraries(bench_edit PRIVATE ensemble::kit)
