# The fonts that are built into the library. Without them it still links, and makes no atlas.
ensemble_optional(STB_TRUETYPE "widgets and labels on kit sheets" HEADER stb/stb_truetype.h)

set(inter_folders opentype/inter truetype/inter inter rsms-inter-fonts)
find_file(ENSEMBLE_TEXT_FONT NAMES Inter-Regular.otf Inter-Regular.ttf PATHS /usr/share/fonts
  PATH_SUFFIXES ${inter_folders} NO_CMAKE_FIND_ROOT_PATH DOC "The font of widgets")
find_file(ENSEMBLE_FONT NAMES Inter-SemiBold.otf Inter-SemiBold.ttf PATHS /usr/share/fonts
  PATH_SUFFIXES ${inter_folders} NO_CMAKE_FIND_ROOT_PATH DOC "The font of headings, and of labels on kit sheets")
find_file(ENSEMBLE_ICON_FONT NAMES materialdesignicons-webfont.ttf PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/materialdesignicons-webfont NO_CMAKE_FIND_ROOT_PATH DOC "Material Design Icons 1.6")

function(ensemble_embed_font name variable)
  if(NOT ${variable})
    if(ENSEMBLE_REQUIRE_ALL)
      message(FATAL_ERROR "${variable} is missing; it is needed for widgets")
    endif()
    message(STATUS "Ensemble: ${variable} is missing, so this build has no widgets")
    set(ENSEMBLE_HAVE_WIDGETS OFF CACHE INTERNAL "")
    return()
  endif()
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFILES=${${variable}} -DNAME=${name} -DOUTPUT=${output}
      -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${${variable}} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    COMMENT "Embedding ${${variable}}"
    VERBATIM)
  target_sources(ensemble_ui PRIVATE ${output})
  string(TOUPPER ENS_HAVE_${name} definition)
  set_property(SOURCE font_files.c APPEND PROPERTY COMPILE_DEFINITIONS ${definition})
endfunction()

set(ENSEMBLE_HAVE_WIDGETS OFF CACHE INTERNAL "")
if(TARGET ensemble_with_STB_TRUETYPE)
  set(ENSEMBLE_HAVE_WIDGETS ON CACHE INTERNAL "")
  target_link_libraries(ensemble_ui PRIVATE ensemble_with_STB_TRUETYPE)
  set_property(SOURCE font_files.c PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
  ensemble_embed_font(regular_font ENSEMBLE_TEXT_FONT)
  ensemble_embed_font(strong_font ENSEMBLE_FONT)
  ensemble_embed_font(icon_font ENSEMBLE_ICON_FONT)
endif()
