ensemble_glob(scripts ${CMAKE_CURRENT_SOURCE_DIR} *.test.mjs)
foreach(script ${scripts})
  ensemble_node_test(${script})
endforeach()

add_executable(fetch_without_memory fetch_without_memory.c)
ensemble_configure(fetch_without_memory)
target_link_libraries(fetch_without_memory PRIVATE ensemble::download test_support)

add_executable(event_log event_log.c)
ensemble_configure(event_log)
target_link_libraries(event_log PRIVATE ensemble::platform)

add_executable(socket_echo socket_echo.c)
ensemble_configure(socket_echo)
target_link_libraries(socket_echo PRIVATE ensemble::websocket)

add_executable(contracts contracts.c ${PROJECT_SOURCE_DIR}/web/wasm/contracts.c)
ensemble_configure(contracts)
target_link_libraries(contracts PRIVATE ensemble::play ensemble::preset_scene
  ensemble::preset_interactive)
