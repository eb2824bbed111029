# The room's target needs the relay's rules.
if(NOT TARGET ensemble_with_WEBSOCKETS OR NOT TARGET ensemble_with_SQLITE)
  return()
endif()

add_library(test_fuzz_targets STATIC checkpoint.c common.c ensemble.c gltf.c json.c room.c schema.c
  snapshot.c targets.c world.c)
ensemble_configure(test_fuzz_targets)
target_link_libraries(test_fuzz_targets PUBLIC ensemble::room ensemble::relay ensemble::preset_scene
  ensemble::preset_interactive ensemble::preset_combat test_support)

ensemble_test(samples test_fuzz_targets)

# Any compiler builds this much of the fuzzer, so that the linter sees it.
add_library(test_fuzz_driver OBJECT main.c mutate.c)
ensemble_configure(test_fuzz_driver)
target_link_libraries(test_fuzz_driver PUBLIC test_fuzz_targets)

# One build serves the tests and the fuzzer, since counting branches costs next to nothing. Tracing
# comparisons would take a third of the time, and the dictionaries do that job.
if(ENSEMBLE_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL Clang)
  foreach(name core vocab_scene vocab_interactive vocab_combat kit world physics preset_scene
      preset_interactive preset_combat room_protocol room relay)
    target_compile_options(ensemble_${name} PRIVATE
      -fsanitize-coverage=inline-8bit-counters,pc-table)
  endforeach()
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE test_fuzz_driver -fsanitize=fuzzer)
endif()
