set(embedded ${CMAKE_CURRENT_BINARY_DIR}/lamp.inc)
set(texts ${CMAKE_CURRENT_SOURCE_DIR}/lamp.schema.json ${CMAKE_CURRENT_SOURCE_DIR}/lamp.json)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${texts}" -DOUTPUT=${embedded}
    -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${texts} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  COMMENT "Embedding the gallery's form"
  VERBATIM)

ensemble_program(ensemble-gallery
  boards.c controls.c flat.c form.c lists.c main.c scene.c ${embedded})
set_target_properties(ensemble-gallery PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(ensemble-gallery PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ensemble-gallery PRIVATE
  ensemble::ui_present ensemble::platform ensemble::world)
