# Optional outside libraries. Each is used if it is found, unless it is switched off.

option(ENSEMBLE_REQUIRE_ALL "Fail where an optional library that is switched on is missing" OFF)

# ensemble_optional(PCRE2 "what it gives" HEADER pcre2.h [LIBRARY pcre2-8]) adds the option
# ENSEMBLE_WITH_PCRE2. Where that is on and the library is found, it makes the target
# ensemble_with_PCRE2, which links the library and defines ENS_HAVE_PCRE2. With no LIBRARY, only
# the header is needed.
function(ensemble_optional name purpose)
  cmake_parse_arguments(PARSE_ARGV 2 wanted "" "HEADER;LIBRARY" "")
  option(ENSEMBLE_WITH_${name} "Use ${name} for ${purpose}" ON)
  if(NOT ENSEMBLE_WITH_${name})
    return()
  endif()
  find_path(ENSEMBLE_${name}_INCLUDE ${wanted_HEADER})
  if(wanted_LIBRARY)
    find_library(ENSEMBLE_${name}_LIBRARY ${wanted_LIBRARY})
  endif()
  if(NOT ENSEMBLE_${name}_INCLUDE OR (wanted_LIBRARY AND NOT ENSEMBLE_${name}_LIBRARY))
    if(ENSEMBLE_REQUIRE_ALL)
      message(FATAL_ERROR "${name} (${wanted_HEADER}) is missing; it is needed for ${purpose}")
    endif()
    message(STATUS "Ensemble: ${name} is missing, so this build has no ${purpose}")
    return()
  endif()
  add_library(ensemble_with_${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(ensemble_with_${name} INTERFACE ${ENSEMBLE_${name}_INCLUDE})
  if(wanted_LIBRARY)
    target_link_libraries(ensemble_with_${name} INTERFACE ${ENSEMBLE_${name}_LIBRARY})
  endif()
  target_compile_definitions(ensemble_with_${name} INTERFACE ENS_HAVE_${name})
  set_target_properties(ensemble_with_${name} PROPERTIES ENSEMBLE_LINKS "${wanted_LIBRARY}")
  set_property(GLOBAL APPEND PROPERTY ENSEMBLE_OPTIONALS ${name})
endfunction()

# A cross compiler has no stb of its own and must not see the system's other headers, so it gets a
# folder that holds only a link to stb. The argument may be REQUIRED.
function(ensemble_borrow_stb)
  find_path(ENSEMBLE_STB_FOLDER stb_image.h PATHS /usr/include /usr/local/include /opt/homebrew/include
    PATH_SUFFIXES stb NO_CMAKE_FIND_ROOT_PATH ${ARGN})
  if(NOT ENSEMBLE_STB_FOLDER)
    return()
  endif()
  set(borrowed ${PROJECT_BINARY_DIR}/borrowed)
  file(MAKE_DIRECTORY ${borrowed})
  file(CREATE_LINK ${ENSEMBLE_STB_FOLDER} ${borrowed}/stb SYMBOLIC)
  foreach(name STB_IMAGE STB_IMAGE_WRITE STB_TRUETYPE)
    set(ENSEMBLE_${name}_INCLUDE ${borrowed} CACHE PATH "")
  endforeach()
endfunction()
