# The render command and the kit sheet. Without what they need, they say so at run time.
target_sources(ensemble PRIVATE label.c markers.c overlay.c render.c sheet.c studio.c)
target_link_libraries(ensemble PRIVATE ensemble::ui ensemble::world)


if(TARGET ensemble_render AND TARGET ensemble_with_STB_IMAGE_WRITE)
  target_link_libraries(ensemble PRIVATE ensemble::render ensemble::platform)
  target_compile_definitions(ensemble PRIVATE ENS_HAVE_PICTURES)
endif()
