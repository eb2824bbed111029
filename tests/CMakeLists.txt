find_library(CMOCKA_LIBRARY cmocka REQUIRED)
set(ENSEMBLE_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data
  CACHE PATH "Real kits and public test suites; tests that need them are skipped without")

# A locale that writes 1,5 for 1.5, made here so that the system's own need not change.
set(comma_locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${comma_locales}/de_DE.UTF-8/LC_NUMERIC)
  file(MAKE_DIRECTORY ${comma_locales})
  execute_process(COMMAND localedef -i de_DE -f UTF-8 ${comma_locales}/de_DE.UTF-8
    RESULT_VARIABLE failure ERROR_QUIET)
  if(failure)
    message(STATUS "Ensemble: localedef could not make de_DE.UTF-8, so tests need the system's")
  endif()
endif()
configure_file(environment.cmake.in environment.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/environment.cmake)

add_library(test_support STATIC support/levels.c support/support.c)
ensemble_configure(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC _XOPEN_SOURCE=700
  TEST_DATA="${ENSEMBLE_TEST_DATA}" TEST_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC ensemble::core ${CMOCKA_LIBRARY})

# ensemble_test(reader ensemble::kit) in tests/json/ runs reader_test.c as the test json.reader.
function(ensemble_test name)
  get_filename_component(module ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(target test_${module}_${name})
  add_executable(${target} ${name}_test.c)
  ensemble_configure(${target})
  target_link_libraries(${target} PRIVATE ${ARGN} test_support)
  add_test(NAME ${module}.${name} COMMAND ${target})
endfunction()

# ensemble_node_test(fetch.test.mjs) in tests/e2e/ is the test e2e.fetch. These need `npm ci`.
find_program(NODE_PROGRAM node)
function(ensemble_node_test script)
  get_filename_component(module ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${module}.${name} COMMAND ${NODE_PROGRAM} ${script}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${module}.${name} PROPERTIES ENVIRONMENT
    "ENSEMBLE=${PROJECT_BINARY_DIR}/ensemble;ENSEMBLE_TEST_DATA=${ENSEMBLE_TEST_DATA}")
  if(NOT NODE_PROGRAM OR NOT ENSEMBLE_BUILD_CLI)
    set_tests_properties(${module}.${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

foreach(module base json format build vocab kit world physics presets render room relay ui play
    editor/model editor/tools editor/panels platform starter cli api stored linking fuzz e2e)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${module}/CMakeLists.txt)
    add_subdirectory(${module})
  endif()
endforeach()
