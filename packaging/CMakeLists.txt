# What `cmake --install` installs. No file names the prefix, so the whole can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(made ${CMAKE_CURRENT_BINARY_DIR})
get_property(optionals GLOBAL PROPERTY ENSEMBLE_OPTIONALS)

# ---- Libraries -----------------------------------------------------------------------------------

ensemble_desktop_libraries(libraries)
if(ENSEMBLE_BUILD_SHARED)
  list(APPEND libraries core_shared all_shared)
elseif(NOT UNIX)
  list(REMOVE_ITEM libraries shared_library) # it is POSIX
endif()
foreach(name IN LISTS libraries)
  set_target_properties(ensemble_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ensemble_${name} EXPORT ensemble INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ensemble TYPE INCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/drop-in DESTINATION ${CMAKE_INSTALL_DATADIR}/ensemble)

# The names by which the package looks for an outside library. Its headers are not needed, so the
# file that programs load will do: libwebp.so.7 as well as libwebp.so.
set(imports "")
foreach(name IN LISTS optionals)
  get_target_property(names ensemble_with_${name} ENSEMBLE_LINKS)
  if(names)
    file(REAL_PATH ${ENSEMBLE_${name}_LIBRARY} path)
    cmake_path(GET path FILENAME file)
    if(file MATCHES "^(.*\\.so\\.[0-9]+)")
      string(APPEND names " ${CMAKE_MATCH_1} ${file}")
    endif()
  endif()
  string(STRIP "${name} ${names}" arguments)
  string(APPEND imports "_ensemble_import(${arguments})\n")
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ensemble)
configure_file(ensemble-config.cmake.in ensemble-config.cmake @ONLY)
write_basic_package_version_file(ensemble-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${made}/ensemble-config.cmake ${made}/ensemble-config-version.cmake
  DESTINATION ${package_folder})
install(EXPORT ensemble NAMESPACE ensemble:: FILE ensemble-targets.cmake
  DESTINATION ${package_folder})

function(ensemble_pkg_config name description)
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(ensemble.pc.in ${name}.pc @ONLY)
  install(FILES ${made}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

if(ENSEMBLE_BUILD_SHARED)
  ensemble_pkg_config(ensemble-core "Reads, checks and builds 3D levels")
  ensemble_pkg_config(ensemble "3D levels, with models, worlds, physics, a renderer and an editor")
endif()

# ---- The manual and the licences -----------------------------------------------------------------

install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC PATTERN pictures EXCLUDE)

set(copyright "")
foreach(part ${here}/copyright.txt ${PROJECT_SOURCE_DIR}/LICENSE
    ${PROJECT_SOURCE_DIR}/web/licenses/OFL-1.1.txt ${PROJECT_SOURCE_DIR}/web/licenses/Apache-2.0.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part})
  file(READ ${part} text)
  string(APPEND copyright "${text}\n\n")
endforeach()
file(CONFIGURE OUTPUT copyright CONTENT "@copyright@" @ONLY)
install(FILES ${made}/copyright TYPE DOC)

# ---- The command ---------------------------------------------------------------------------------

if(NOT TARGET ensemble)
  return()
endif()
install(TARGETS ensemble)

# The command looks for it from its own folder.
set(ENSEMBLE_WEB_PACKAGE ${PROJECT_SOURCE_DIR}/build/web/package
  CACHE PATH "The web package, which is installed if it is there")
cmake_path(SET web NORMALIZE ${CMAKE_INSTALL_BINDIR}/../share/ensemble/web)
install(DIRECTORY ${ENSEMBLE_WEB_PACKAGE}/ DESTINATION ${web} OPTIONAL)

if(NOT UNIX)
  return()
endif()
install(FILES ensemble.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications)
install(FILES ensemble.svg DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor/scalable/apps)

# The command itself writes these, so it must run here.
function(ensemble_manual reader file folder)
  add_custom_command(OUTPUT ${file} DEPENDS ensemble VERBATIM
    COMMAND ensemble manual --for ${reader} -o ${file})
  add_custom_target(ensemble_manual_${reader} ALL DEPENDS ${file})
  install(FILES ${made}/${file} DESTINATION ${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  ensemble_manual(man ensemble.1 ${CMAKE_INSTALL_MANDIR}/man1)
  ensemble_manual(bash ensemble.bash ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions)
  ensemble_manual(zsh _ensemble ${CMAKE_INSTALL_DATAROOTDIR}/zsh/site-functions)
  ensemble_manual(fish ensemble.fish ${CMAKE_INSTALL_DATAROOTDIR}/fish/vendor_completions.d)
endif()

if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  include(deb.cmake)
endif()
