ensemble_borrow_stb(REQUIRED)

# At -Oz Emscripten inlines nothing, which is larger; so the preset has -finline-functions.

# The browser rounds decimals just as correctly, and musl's way to do it weighs 7 KB gzipped.
set_property(SOURCE src/base/number.c APPEND PROPERTY COMPILE_DEFINITIONS strtod=ens_js_strtod)

# Only for compiling. The link would then want Emscripten's libraries as bitcode, which Debian lacks.
option(ENSEMBLE_WEB_LTO "Optimise each program of the package as a whole, for its size" OFF)
if(ENSEMBLE_WEB_LTO)
  add_compile_options(-flto)
endif()
