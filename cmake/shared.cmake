# The shared libraries, for ELF systems. Modules call each other's private functions, so a library a
# module would have to export those. These two are each whole, and export only what the public
# headers declare. They are linked from the objects of the static libraries.

include(CheckLinkerFlag)
check_linker_flag(C LINKER:--undefined-version ENSEMBLE_HAVE_UNDEFINED_VERSION)

function(ensemble_shared name file)
  cmake_parse_arguments(PARSE_ARGV 2 its "" "" "HEADERS;LIBRARIES")
  set(target ensemble_${name})
  set(exports ${PROJECT_BINARY_DIR}/exports/${file})
  add_custom_command(OUTPUT ${exports}.map ${exports}.flags
    COMMAND ${CMAKE_COMMAND} "-DHEADERS=${its_HEADERS}" -DOUTPUT=${exports}
      -P ${PROJECT_SOURCE_DIR}/cmake/exports.cmake
    DEPENDS ${its_HEADERS} ${PROJECT_SOURCE_DIR}/cmake/exports.cmake
    COMMENT "Listing the functions of lib${file}"
    VERBATIM)

  add_library(${target} SHARED $<TARGET_OBJECTS:ensemble_core> ${exports}.map)
  add_library(ensemble::${name} ALIAS ${target})
  # A minor version may add fields to structs, and so programs must be compiled again for it.
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file} LINKER_LANGUAGE C
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LINK_DEPENDS ${exports}.map)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  list(TRANSFORM its_LIBRARIES PREPEND ensemble_)
  target_link_libraries(${target} PRIVATE ${its_LIBRARIES})
  # A build with no renderer lacks the functions of its header.
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports}.map
    LINKER:@${exports}.flags LINKER:--gc-sections LINKER:--no-undefined LINKER:-Bsymbolic-functions
    $<$<BOOL:${ENSEMBLE_HAVE_UNDEFINED_VERSION}>:LINKER:--undefined-version>)
endfunction()

set(headers ${PROJECT_SOURCE_DIR}/include/ensemble)
ensemble_shared(core_shared ensemble-core HEADERS ${headers}/core.h ${headers}/scenario.h
  LIBRARIES core)

ensemble_glob(every_header ${headers} *.h)
list(TRANSFORM every_header PREPEND ${headers}/)
ensemble_desktop_libraries(every_library)
ensemble_shared(all_shared ensemble HEADERS ${every_header} LIBRARIES ${every_library})
