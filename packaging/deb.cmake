# `cpack` in the build folder makes a .deb of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The Ensemble authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PROJECT_CONFIG_FILE ${here}/deb_recommends.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${here}/deb_layout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION [[
An editor and a plain JSON format for 3D levels, a command that checks, draws
and plays them, and C libraries that build them into a game's own engine.]])
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# Depends is what the programs link, which dpkg-shlibdeps reads from them. It cannot see what they
# load when first needed. That is only recommended, since a server or a game's CI can do without.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# Where the optional library is used: a package to recommend, or a file whose package is.
macro(ensemble_recommend name)
  if(TARGET ensemble_with_${name})
    list(APPEND CPACK_ENSEMBLE_RECOMMENDS ${ARGN})
  endif()
endmacro()

ensemble_recommend(EGL libEGL.so.1 libgl1-mesa-dri)
ensemble_recommend(SDL2 libSDL2-2.0.so.0 libgles2)
ensemble_recommend(FONTCONFIG libfontconfig.so.1)
ensemble_recommend(CURL libcurl.so.4 ca-certificates)
ensemble_recommend(ODE libode.so.8)
ensemble_recommend(SQLITE libsqlite3.so.0)
if(TARGET ensemble_with_WEBSOCKETS)
  file(REAL_PATH ${ENSEMBLE_WEBSOCKETS_LIBRARY} path)
  cmake_path(GET path FILENAME file)
  ensemble_recommend(WEBSOCKETS ${file} xdg-utils)
endif()
if(TARGET ensemble_draco)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libdraco-dev) # to link the static ensemble::kit
endif()

include(CPack)
