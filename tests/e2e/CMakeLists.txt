file(GLOB scripts CONFIGURE_DEPENDS *.test.mjs)
foreach(script ${scripts})
  ensemble_node_test(${script})
endforeach()

add_executable(fetch_without_memory fetch_without_memory.c)
ensemble_configure(fetch_without_memory)
target_link_libraries(fetch_without_memory PRIVATE ensemble::platform test_support)
