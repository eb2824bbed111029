# With Emscripten, this leaves the npm package in BUILD/package. With any other compiler it only
# compiles the C, so that the warnings and the linters see it.

ensemble_library(web_loading wasm/loading.c)
target_link_libraries(ensemble_web_loading PUBLIC ensemble::page ensemble::preset_scene
  ensemble::preset_interactive ensemble::vocab_combat)

set(package ${PROJECT_BINARY_DIR}/package)

# web_program(editor SOURCES ... LIBRARIES ... OPTIONS ...) makes wasm/editor.js and editor.wasm.
function(web_program name)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "" "SOURCES;LIBRARIES;OPTIONS")
  if(NOT EMSCRIPTEN)
    ensemble_library(web_${name} ${its_SOURCES})
    target_link_libraries(ensemble_web_${name} PRIVATE ensemble::web_loading ${its_LIBRARIES})
    return()
  endif()
  set(imports ${CMAKE_CURRENT_SOURCE_DIR}/wasm/imports.js)
  ensemble_program(web_${name} ${its_SOURCES})
  target_link_libraries(web_${name} PRIVATE ensemble::web_loading ${its_LIBRARIES})
  set_target_properties(web_${name} PROPERTIES OUTPUT_NAME ${name} LINK_DEPENDS ${imports}
    RUNTIME_OUTPUT_DIRECTORY ${package}/wasm)
  target_link_options(web_${name} PRIVATE --no-entry "SHELL:--js-library ${imports}"
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sALLOW_MEMORY_GROWTH -sDYNAMIC_EXECUTION=0
    -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sEXPORTED_FUNCTIONS=_malloc,_free ${its_OPTIONS})
endfunction()

web_program(editor SOURCES wasm/editor.c LIBRARIES ensemble::editor
  OPTIONS -sEXPORTED_RUNTIME_METHODS=GL,FS)
web_program(diagnostics SOURCES wasm/contracts.c wasm/diagnostics.c LIBRARIES ensemble::play)

if(NOT EMSCRIPTEN)
  return()
endif()

file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
  *.js *.css *.html *.md package.json lib/*.js contracts/*)
foreach(file IN LISTS files)
  add_custom_command(OUTPUT ${package}/${file} DEPENDS ${file} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${package}/${file})
  list(APPEND copies ${package}/${file})
endforeach()
add_custom_target(web_scripts ALL DEPENDS ${copies})
