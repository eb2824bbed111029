enable_language(CXX)

ensemble_library(draco draco.cpp)
set_target_properties(ensemble_draco PROPERTIES CXX_STANDARD 17)
target_link_libraries(ensemble_draco PRIVATE ensemble_with_DRACO)

set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "c\\+\\+")
set(cxx_runtime ${cxx_runtime} PARENT_SCOPE)

if(ENSEMBLE_SANITIZE)
  # Programs are linked as C, and clang then leaves out the runtime of this one C++ check.
  target_compile_options(ensemble_draco PRIVATE -fno-sanitize=vptr)
endif()
