# Joins the core, the kit reader and the vocabularies into ensemble.h and ensemble.c:
#
#     cmake -DOUTPUT=FOLDER -P tools/drop-in/join.cmake
#
# Every header comes before every source, so that no #if around an #include can hide one.
cmake_minimum_required(VERSION 3.21)
if(NOT OUTPUT)
  message(FATAL_ERROR "usage: cmake -DOUTPUT=FOLDER -P tools/drop-in/join.cmake")
endif()
include(${CMAKE_CURRENT_LIST_DIR}/files.cmake)

set(own_include "\n#include \"([^\"]+)\"[^\n]*")

function(append_to part name text)
  string(REGEX REPLACE "${own_include}" "" text "${text}")
  string(REGEX REPLACE "\n\n\n+" "\n\n" text "${text}")
  set_property(GLOBAL APPEND_STRING PROPERTY ${part} "\n/* ======== ${name} ======== */\n${text}")
endfunction()

# A function that is first declared static stays so where it is defined.
function(hide_declarations variable)
  string(REGEX REPLACE "\nextern ([a-z])" "\nstatic \\1" text "${${variable}}")
  string(REGEX REPLACE "\n([A-Za-z][^\n(){};=]*[ *]ens_[a-z0-9_]+\\()" "\nstatic \\1" text "${text}")
  string(REGEX REPLACE "\nstatic (static|typedef) " "\n\\1 " text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

function(add_headers_of text)
  string(REGEX MATCHALL "\n#include \"[^\"]+\"" lines "${text}")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "${own_include}" "\\1" name "${line}")
    get_property(is_added GLOBAL PROPERTY "added ${name}" SET)
    if(NOT is_added)
      set_property(GLOBAL PROPERTY "added ${name}" TRUE)
      add_header(${name})
    endif()
  endforeach()
endfunction()

function(add_header name)
  if(name MATCHES "^ensemble/")
    file(READ ${drop_in_root}/include/${name} text)
    add_headers_of("\n${text}")
    string(REGEX REPLACE "#include <ensemble/[a-z_]+\\.h>" "#include \"ensemble.h\"" text "${text}")
    append_to(public_headers ${name} "\n${text}")
  else()
    file(READ ${drop_in_root}/src/${name} text)
    add_headers_of("\n${text}")
    hide_declarations(text)
    append_to(private_headers ${name} "\n${text}")
  endif()
endfunction()

function(add_source name)
  file(READ ${drop_in_root}/src/${name} text)
  set(text "\n${text}")
  add_headers_of("${text}")
  # These count only before the first system header, so ensemble.c.in has them.
  string(REGEX REPLACE "\n#define _[A-Z_]+(SOURCE|BITS)[^\n]*" "" text "${text}")
  string(REGEX REPLACE "\n(const [^\n(=]*[ *]ens_[^\n(=]* =)" "\nstatic \\1" text "${text}")
  if(DEFINED "drop_in_needs_${name}")
    set(text "\n#ifdef ${drop_in_needs_${name}}${text}#endif\n")
  endif()
  append_to(sources ${name} "${text}")
endfunction()

foreach(name IN LISTS drop_in_sources)
  add_source(${name})
endforeach()

foreach(part public_headers private_headers sources)
  get_property(${part} GLOBAL PROPERTY ${part})
endforeach()
file(READ ${drop_in_root}/LICENSE licence)
foreach(name ensemble.h ensemble.c)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${name}.in template)
  string(CONFIGURE "${template}" text @ONLY)
  file(WRITE ${OUTPUT}/${name} "${text}")
endforeach()
