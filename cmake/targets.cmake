# How every target of the project is compiled.

# Where it may use fused multiply-adds, gcc's vectoriser does so in spite of -ffp-contract=off.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  include(CheckSymbolExists)
  unset(ENSEMBLE_GCC_FUSES CACHE) # the flags may have changed
  set(CMAKE_REQUIRED_QUIET ON)
  check_symbol_exists(__FP_FAST_FMA stddef.h ENSEMBLE_GCC_FUSES)
endif()

function(ensemble_configure target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(NOT MSVC)
    # A fused multiply-add would give other bits on other machines.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra)
  endif()
  if(ENSEMBLE_GCC_FUSES)
    target_compile_options(${target} PRIVATE -fno-tree-vectorize)
  endif()
  if(MINGW)
    target_compile_options(${target} PRIVATE -include${PROJECT_SOURCE_DIR}/src/base/mingw_math.h)
  endif()
  if(ENSEMBLE_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers} -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC ${sanitizers})
  endif()
endfunction()

function(ensemble_check_types target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wconversion -Wshadow -Wvla -Wpedantic
      $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes -Wstrict-prototypes -Wno-overlength-strings>
      $<$<BOOL:${ENSEMBLE_WERROR}>:-Werror>)
  endif()
endfunction()

# ensemble_library(kit a.c b.c) makes ensemble_kit, which others link as ensemble::kit.
function(ensemble_library name)
  add_library(ensemble_${name} STATIC ${ARGN})
  add_library(ensemble::${name} ALIAS ensemble_${name})
  target_include_directories(ensemble_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  ensemble_configure(ensemble_${name})
  ensemble_check_types(ensemble_${name})
  set_property(GLOBAL APPEND PROPERTY ENSEMBLE_LIBRARIES ${name})
  if(ENSEMBLE_BUILD_SHARED)
    # The shared libraries take these same objects. With the option, calls are still inlined.
    set_target_properties(ensemble_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(ensemble_${name} PRIVATE -fno-semantic-interposition)
  endif()
endfunction()

function(ensemble_program name)
  add_executable(${name} ${ARGN})
  ensemble_configure(${name})
  ensemble_check_types(${name})
endfunction()

# The names of the libraries so far, without those that only a web page links.
function(ensemble_desktop_libraries result)
  get_property(names GLOBAL PROPERTY ENSEMBLE_LIBRARIES)
  list(FILTER names EXCLUDE REGEX "page$")
  set(${result} ${names} PARENT_SCOPE)
endfunction()
