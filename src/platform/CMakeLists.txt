ensemble_library(platform shared_library.c)
target_link_libraries(ensemble_platform PUBLIC ensemble::core PRIVATE ${CMAKE_DL_LIBS})

# libcurl is loaded when it is first needed, so only its header is needed here.
target_sources(ensemble_platform PRIVATE download.c fetch.c)
target_link_libraries(ensemble_platform PRIVATE ensemble::kit)
ensemble_optional(CURL "downloads" HEADER curl/curl.h)
if(TARGET ensemble_with_CURL)
  target_link_libraries(ensemble_platform PRIVATE ensemble_with_CURL)
endif()

# So is EGL.
target_sources(ensemble_platform PRIVATE headless.c)
ensemble_optional(EGL "pictures without a display" HEADER EGL/egl.h)
if(TARGET ensemble_with_EGL)
  target_link_libraries(ensemble_platform PRIVATE ensemble_with_EGL)
endif()
