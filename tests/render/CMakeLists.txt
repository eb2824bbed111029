find_path(STB_IMAGE_WRITE_INCLUDE stb/stb_image_write.h)
if(NOT TARGET ensemble_render OR NOT TARGET ensemble_with_EGL OR NOT STB_IMAGE_WRITE_INCLUDE)
  message(STATUS "Ensemble: no tests of the renderer, as they need GLES, EGL and stb")
  return()
endif()

add_library(test_stage STATIC stage.c)
ensemble_configure(test_stage)
target_include_directories(test_stage PRIVATE ${STB_IMAGE_WRITE_INCLUDE})
target_link_libraries(test_stage PUBLIC ensemble::render ensemble::platform test_support)

foreach(name envelopes materials lighting lamps scenery weather pictures overlays)
  ensemble_test(${name} test_stage)
endforeach()
