# Each NAME.test.mjs is the test e2e.NAME. They need `npm ci`, which ./dev test runs.
find_program(NODE_PROGRAM node)
if(NOT NODE_PROGRAM OR NOT ENSEMBLE_BUILD_CLI)
  message(STATUS "Ensemble: no end-to-end tests, as they need Node and the ensemble command")
  return()
endif()

file(GLOB scripts CONFIGURE_DEPENDS *.test.mjs)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME e2e.${name} COMMAND ${NODE_PROGRAM} ${script})
  set_tests_properties(e2e.${name} PROPERTIES ENVIRONMENT
    "ENSEMBLE=${PROJECT_BINARY_DIR}/ensemble;ENSEMBLE_TEST_DATA=${ENSEMBLE_TEST_DATA}")
endforeach()
