ensemble_test(watch ensemble::platform)
if(TARGET ensemble_with_FONTCONFIG)
  ensemble_test(fonts ensemble::platform)
endif()

# This one makes events of its own, so it links SDL2.
find_library(ENSEMBLE_SDL2_LIBRARY SDL2)
if(TARGET ensemble_with_SDL2 AND ENSEMBLE_SDL2_LIBRARY AND TARGET ensemble_with_EGL)
  ensemble_test(window ensemble::platform ensemble_with_SDL2 ${ENSEMBLE_SDL2_LIBRARY})
endif()
