# EGL, SDL2, fontconfig and libcurl are loaded when first needed, so only their headers are needed.
find_package(Threads REQUIRED)
ensemble_library(platform fonts.c headless.c shared_library.c signals.c watch.c)
target_link_libraries(ensemble_platform PUBLIC ensemble::core
  PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

ensemble_optional(EGL "pictures without a display" HEADER EGL/egl.h)
ensemble_optional(FONTCONFIG "characters from the system's fonts" HEADER fontconfig/fontconfig.h)
ensemble_optional(SDL2 "windows" HEADER SDL2/SDL.h)
foreach(name EGL FONTCONFIG SDL2)
  if(TARGET ensemble_with_${name})
    target_link_libraries(ensemble_platform PRIVATE ensemble_with_${name})
  endif()
endforeach()
if(TARGET ensemble_with_SDL2)
  target_sources(ensemble_platform PRIVATE
    sdl.c window.c window_input.c window_open.c window_pads.c window_probe.c)
else()
  target_sources(ensemble_platform PRIVATE no_window.c)
endif()

ensemble_library(download download.c fetch.c)
target_link_libraries(ensemble_download PUBLIC ensemble::platform PRIVATE ensemble::kit)
ensemble_optional(CURL "downloads" HEADER curl/curl.h)
if(TARGET ensemble_with_CURL)
  target_link_libraries(ensemble_download PRIVATE ensemble_with_CURL)
endif()
