if(NOT TARGET ensemble_with_WEBSOCKETS OR NOT TARGET ensemble_with_SQLITE)
  return()
endif()

add_library(test_relay_support STATIC rig.c)
ensemble_configure(test_relay_support)
target_link_libraries(test_relay_support PUBLIC ensemble::relay ensemble::room_protocol
  test_support)

foreach(name rules limits relay)
  ensemble_test(${name} test_relay_support)
endforeach()
