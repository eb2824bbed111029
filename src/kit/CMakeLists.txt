ensemble_library(kit
  accessor.c buffers.c clips.c container.c draw.c export.c extras.c fields.c format.c glb.c
  glb_model.c image.c material.c measure.c mesh.c model.c png.c posture.c prefab.c scene.c)
target_sources(ensemble_kit PRIVATE artifact.c artifact_read.c)
target_link_libraries(ensemble_kit PUBLIC ensemble::core)

ensemble_optional(STB_IMAGE "PNG and JPEG textures" HEADER stb/stb_image.h)
if(TARGET ensemble_with_STB_IMAGE)
  target_sources(ensemble_kit PRIVATE image_stb.c)
  target_link_libraries(ensemble_kit PRIVATE ensemble_with_STB_IMAGE)
  if(NOT MSVC)
    # stb_image declares static functions that it does not define, and lets a broken JPEG's
    # arithmetic wrap round.
    set_source_files_properties(image_stb.c PROPERTIES
      COMPILE_OPTIONS "-Wno-unused-function;-fwrapv")
  endif()
endif()

ensemble_optional(STB_IMAGE_WRITE "PNG output" HEADER stb/stb_image_write.h)
if(TARGET ensemble_with_STB_IMAGE_WRITE)
  target_link_libraries(ensemble_kit PRIVATE ensemble_with_STB_IMAGE_WRITE)
  if(NOT MSVC)
    set_source_files_properties(png.c PROPERTIES COMPILE_OPTIONS -Wno-unused-function)
  endif()
endif()

ensemble_optional(WEBP "WebP textures" HEADER webp/decode.h LIBRARY webp)
if(TARGET ensemble_with_WEBP)
  target_link_libraries(ensemble_kit PRIVATE ensemble_with_WEBP)
endif()

ensemble_optional(MESHOPT "meshopt compression" HEADER meshoptimizer.h LIBRARY meshoptimizer)
if(TARGET ensemble_with_MESHOPT)
  target_link_libraries(ensemble_kit PRIVATE ensemble_with_MESHOPT)
endif()

# Loading Draco's shared library would add two milliseconds to the start of every program.
find_library(ENSEMBLE_DRACO_LIBRARY NAMES libdraco.a draco)
ensemble_optional(DRACO "Draco compression" HEADER draco/compression/decode.h LIBRARY draco)
if(TARGET ensemble_with_DRACO)
  include(CheckLanguage)
  check_language(CXX)
endif()
if(TARGET ensemble_with_DRACO AND NOT CMAKE_CXX_COMPILER AND NOT ENSEMBLE_REQUIRE_ALL)
  message(STATUS "Ensemble: a C++ compiler is missing, so this build has no Draco compression")
elseif(TARGET ensemble_with_DRACO)
  add_subdirectory(draco)
  # Linked as a file, not as a target, so that a project with no C++ of its own can link us.
  add_dependencies(ensemble_kit ensemble_draco)
  target_link_libraries(ensemble_kit PRIVATE
    $<TARGET_FILE:ensemble::draco> ensemble_with_DRACO ${cxx_runtime})
endif()

# With another compiler than Emscripten, this is only compiled, for the linters.
if(EMSCRIPTEN)
  target_sources(ensemble_kit PRIVATE page/draco.c)
  set_property(SOURCE buffers.c container.c image.c image_stb.c mesh.c APPEND PROPERTY
    COMPILE_DEFINITIONS ENS_PAGE_DECODES ENS_HAVE_DRACO ENS_HAVE_MESHOPT ENS_HAVE_WEBP)
elseif(ENSEMBLE_BUILD_TESTS)
  ensemble_library(kit_page page/draco.c)
endif()
