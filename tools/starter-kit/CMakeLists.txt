# The target starter_kit leaves the kit and the harbour in BUILD/starter. The library
# ensemble::starter holds the same files, for `ensemble new`.
set(ENSEMBLE_STARTER_KIT_PROGRAM "" CACHE FILEPATH "For a cross build: starter-kit of a native one")
if(ENSEMBLE_STARTER_KIT_PROGRAM)
  add_executable(starter-kit IMPORTED)
  set_target_properties(starter-kit PROPERTIES IMPORTED_LOCATION ${ENSEMBLE_STARTER_KIT_PROGRAM})
elseif(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(FATAL_ERROR "A cross build cannot run its own starter-kit: set "
    "ENSEMBLE_STARTER_KIT_PROGRAM to tools/starter-kit/starter-kit of a native build")
else()
  ensemble_program(starter-kit
    main.c glb.c model.c shapes.c joinery.c
    boats.c crypt.c houses.c landmarks.c machines.c nature.c props.c tiles.c)
  target_link_libraries(starter-kit PRIVATE ensemble::kit)
endif()

set(level ${PROJECT_SOURCE_DIR}/examples/harbour/level.json)
set(tilesets ${CMAKE_CURRENT_SOURCE_DIR}/ensemble.kit.json)
set(folder ${PROJECT_BINARY_DIR}/starter)
set(source ${CMAKE_CURRENT_BINARY_DIR}/starter_files.c)
set(examples ${PROJECT_SOURCE_DIR}/examples)
ensemble_glob(documents ${examples} RECURSE
  botanic-garden/*.json dungeon/*.json fortress/*.json ocean-rig/*.json village/*.json)
list(TRANSFORM documents PREPEND ${examples}/ OUTPUT_VARIABLE document_paths)
add_custom_command(OUTPUT ${source} ${folder}/level.json
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}/kits/starter
  COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}/kits/starter
  COMMAND starter-kit ${level} ${tilesets} ${folder} ${source} ${documents}
  DEPENDS starter-kit ${level} ${tilesets} ${document_paths}
  WORKING_DIRECTORY ${examples}
  COMMENT "Modelling the starter kit"
  VERBATIM)
add_custom_target(starter_kit ALL DEPENDS ${source})

ensemble_library(starter ${source})
add_dependencies(ensemble_starter starter_kit)
