# With Emscripten, this leaves the npm package in BUILD/package. With any other compiler it only
# compiles the C, so that the warnings and the linters see it.

ensemble_library(web_loading wasm/loading.c)
target_link_libraries(ensemble_web_loading PUBLIC ensemble::page ensemble::preset_scene
  ensemble::preset_interactive ensemble::preset_combat)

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

web_program(editor SOURCES wasm/editor.c wasm/headset.c LIBRARIES ensemble::editor
  OPTIONS -sEXPORTED_RUNTIME_METHODS=GL,FS)
web_program(diagnostics SOURCES wasm/contracts.c wasm/diagnostics.c LIBRARIES ensemble::play)
web_program(view SOURCES wasm/no_disk.c wasm/orbit.c wasm/socket.c wasm/view.c wasm/view_hud.c
  LIBRARIES ensemble::play ensemble::room
  OPTIONS -sEXPORTED_RUNTIME_METHODS=GL -sFILESYSTEM=0 -sMALLOC=emmalloc -sTEXTDECODER=2
    -sGL_POOL_TEMP_BUFFERS=0 -sSUPPORT_LONGJMP=0 -sBINARYEN_EXTRA_PASSES=--converge,-Oz)

if(NOT EMSCRIPTEN)
  return()
endif()

# web_copy(SOURCE DESTINATION [TAIL]) puts a file into the package, with another after it.
macro(web_copy source destination)
  add_custom_command(OUTPUT ${package}/${destination} DEPENDS ${source} ${ARGN} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E cat ${source} ${ARGN} > ${package}/${destination})
  list(APPEND copies ${package}/${destination})
endmacro()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(modules ${PROJECT_SOURCE_DIR}/node_modules)
ensemble_glob(files ${here} *.js *.css *.html *.md package.json lib/*.js contracts/* licenses/*)
list(REMOVE_ITEM files view.js)
foreach(file IN LISTS files)
  web_copy(${here}/${file} ${file})
endforeach()
web_copy(${PROJECT_SOURCE_DIR}/LICENSE LICENSE)

ensemble_glob(scripts ${here} *.js lib/*.js)
add_custom_command(OUTPUT ${package}/view.js DEPENDS ${scripts} tools/bundle.mjs VERBATIM
  COMMAND node ${here}/tools/bundle.mjs ${package}/view.js)
add_custom_command(TARGET web_view POST_BUILD VERBATIM
  COMMAND ${modules}/esbuild/bin/esbuild ${package}/wasm/view.js --minify --log-level=error
    --outfile=${package}/wasm/view.js --allow-overwrite)

# The decoders come along, so that the package also works where it is only copied. Draco's script
# runs in a browser too, whatever its name says, and only lacks an export.
file(CONFIGURE OUTPUT draco_export.js CONTENT "\nexport default DracoDecoderModule;\n")
web_copy(${modules}/draco3d/draco_decoder_nodejs.js decoders/draco.js
  ${CMAKE_CURRENT_BINARY_DIR}/draco_export.js)
web_copy(${modules}/draco3d/draco_decoder.wasm decoders/draco_decoder.wasm)
web_copy(${modules}/meshoptimizer/meshopt_decoder.mjs decoders/meshopt.js)
web_copy(${modules}/meshoptimizer/LICENSE.md licenses/meshoptimizer.md)
add_custom_target(web_scripts ALL DEPENDS ${copies} ${package}/view.js)

# Only for a package that is to be packed.
add_custom_command(OUTPUT ${package}/view.d.ts DEPENDS ${scripts} tools/types.mjs VERBATIM
  COMMAND node ${here}/tools/types.mjs ${package})
add_custom_target(web_types DEPENDS ${package}/view.d.ts)
