if(NOT ENSEMBLE_BUILD_RENDER)
  return()
endif()
ensemble_optional(GLES "pictures" HEADER GLES3/gl3.h)
if(NOT TARGET ensemble_with_GLES)
  return()
endif()

set(shaders frame.glsl sky.glsl light.glsl lamps.glsl noise.glsl pattern.glsl material.glsl
  scenery.glsl particles.glsl particles.vert.glsl particles.frag.glsl clouds.frag.glsl
  mesh.vert.glsl plane.vert.glsl screen.vert.glsl
  surface.frag.glsl depth.frag.glsl ground.frag.glsl water.frag.glsl shore.frag.glsl sky.frag.glsl
  occlusion.frag.glsl blur.frag.glsl present.frag.glsl
  overlay.vert.glsl overlay.frag.glsl layer.frag.glsl outline.frag.glsl)
list(TRANSFORM shaders PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/shaders/)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/shaders.inc)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${shaders}" -DOUTPUT=${embedded} -DSQUEEZE=${EMSCRIPTEN}
    -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${shaders} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  COMMENT "Embedding the shaders"
  VERBATIM)

ensemble_library(render
  batches.c camera.c catalog.c draws.c frame.c gl.c lamps.c lighting.c occlusion.c outline.c
  overlay_textures.c overlays.c planes.c programs.c renderer.c scenery.c shadows.c targets.c
  textures.c tree.c view.c weather.c ${embedded})
target_include_directories(ensemble_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ensemble_render PUBLIC ensemble::kit PRIVATE ensemble_with_GLES)

# The browser's viewer has no room for these, and draws every view whole.
if(NOT EMSCRIPTEN)
  target_sources(ensemble_render PRIVATE cover.c levels.c thinning.c)
  if(TARGET ensemble_with_MESHOPT)
    target_link_libraries(ensemble_render PRIVATE ensemble_with_MESHOPT)
  endif()
endif()
