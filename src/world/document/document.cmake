set(schema ${CMAKE_CURRENT_LIST_DIR}/world.schema.json)
if(EMSCRIPTEN)
  # A page only validates with it, so it loses its descriptions and its indentation.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${schema})
  file(READ ${schema} text)
  set(description [["description": "([^"\]|\\.)*"]])
  string(REGEX REPLACE "\n *" "" text "${text}")
  string(REGEX REPLACE ", ?${description}" "" text "${text}")
  string(REGEX REPLACE "${description}, ?" "" text "${text}")
  set(schema ${CMAKE_CURRENT_BINARY_DIR}/world.schema.json)
  file(WRITE ${schema}.new "${text}")
  file(COPY_FILE ${schema}.new ${schema} ONLY_IF_DIFFERENT)
endif()
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/world_schema.inc)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DFILES=${schema} -DOUTPUT=${embedded}
    -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${schema} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  COMMENT "Embedding the schema of world documents"
  VERBATIM)

set(sources document.c draft.c fields.c forest.c materials.c models.c objects.c places.c prepare.c
  surroundings.c transaction.c)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
target_sources(ensemble_world PRIVATE ${sources} ${embedded})
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/fields.c PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
