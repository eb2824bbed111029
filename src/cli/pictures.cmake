# The render command and the kit sheet. Without what they need, they say so at run time.
target_sources(ensemble PRIVATE label.c markers.c outlook.c overlay.c render.c sheet.c studio.c)
target_link_libraries(ensemble PRIVATE ensemble::world)

ensemble_optional(STB_IMAGE_WRITE "PNG output" HEADER stb/stb_image_write.h)
if(TARGET ensemble_render AND TARGET ensemble_with_STB_IMAGE_WRITE)
  target_link_libraries(ensemble PRIVATE
    ensemble::render ensemble::platform ensemble_with_STB_IMAGE_WRITE)
  target_compile_definitions(ensemble PRIVATE ENS_HAVE_PICTURES)
endif()

ensemble_optional(STB_TRUETYPE "labels on kit sheets" HEADER stb/stb_truetype.h)
find_file(ENSEMBLE_FONT NAMES Inter-Medium.otf Inter-Medium.ttf PATHS /usr/share/fonts
  PATH_SUFFIXES opentype/inter truetype/inter inter rsms-inter-fonts
  DOC "The font of labels, which is built into the program")
if(TARGET ensemble_with_STB_TRUETYPE AND ENSEMBLE_FONT)
  set(font ${CMAKE_CURRENT_BINARY_DIR}/font.inc)
  add_custom_command(OUTPUT ${font}
    COMMAND ${CMAKE_COMMAND} -DFILES=${ENSEMBLE_FONT} -DNAME=font_file -DOUTPUT=${font}
      -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${ENSEMBLE_FONT} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    COMMENT "Embedding the font"
    VERBATIM)
  target_sources(ensemble PRIVATE ${font})
  target_include_directories(ensemble PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(ensemble PRIVATE ensemble_with_STB_TRUETYPE)
  target_compile_definitions(ensemble PRIVATE ENS_HAVE_FONT)
elseif(NOT ENSEMBLE_FONT)
  message(STATUS "Ensemble: the font Inter is missing, so this build has no kit sheets")
endif()
