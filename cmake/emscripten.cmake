# Emscripten has no stb of its own and must not see the system's other headers, so it gets a folder
# that holds only a link to stb.
find_path(ENSEMBLE_STB_FOLDER stb_image.h PATHS /usr/include /usr/local/include /opt/homebrew/include
  PATH_SUFFIXES stb NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(borrowed ${PROJECT_BINARY_DIR}/borrowed)
file(MAKE_DIRECTORY ${borrowed})
file(CREATE_LINK ${ENSEMBLE_STB_FOLDER} ${borrowed}/stb SYMBOLIC)
foreach(name STB_IMAGE STB_IMAGE_WRITE STB_TRUETYPE)
  set(ENSEMBLE_${name}_INCLUDE ${borrowed} CACHE PATH "")
endforeach()

# At -Oz Emscripten inlines nothing, which is larger; so the preset has -finline-functions.

# The browser rounds decimals just as correctly, and musl's way to do it weighs 7 KB gzipped.
set_property(SOURCE src/base/number.c APPEND PROPERTY COMPILE_DEFINITIONS strtod=ens_js_strtod)

# Only for compiling. The link would then want Emscripten's libraries as bitcode, which Debian lacks.
option(ENSEMBLE_WEB_LTO "Optimise each program of the package as a whole, for its size" OFF)
if(ENSEMBLE_WEB_LTO)
  add_compile_options(-flto)
endif()
