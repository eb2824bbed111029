get_property(libraries GLOBAL PROPERTY ENSEMBLE_LIBRARIES)
file(CONFIGURE OUTPUT libraries.txt CONTENT "${libraries}")

# Any other build may lack some of what is promised.
if(ENSEMBLE_REQUIRE_ALL AND TARGET ensemble_ui_present)
  ensemble_node_test(promise.test.mjs)
endif()
