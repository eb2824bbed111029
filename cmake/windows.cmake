# Windows gets all that needs no graphics or network. These libraries are loaded by dlopen, or serve
# only what is.
foreach(name CURL EGL FONTCONFIG GLES ODE SDL2 SQLITE STB_TRUETYPE WEBSOCKETS)
  set(ENSEMBLE_WITH_${name} OFF)
endforeach()

if(CMAKE_CROSSCOMPILING)
  ensemble_borrow_stb()
endif()
