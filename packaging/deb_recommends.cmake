# Run by CPack. A library's package has other names in other releases, so this asks dpkg for it.
set(packages "")
foreach(wanted IN LISTS CPACK_ENSEMBLE_RECOMMENDS)
  if(wanted MATCHES "\\.so")
    execute_process(COMMAND dpkg-query --search "/*lib/*-linux-*/${wanted}"
      OUTPUT_VARIABLE owners ERROR_QUIET)
    if(NOT owners MATCHES "^([a-z0-9.+-]+):")
      message(FATAL_ERROR "No installed package holds ${wanted}, so it cannot be recommended")
    endif()
    set(wanted ${CMAKE_MATCH_1})
  endif()
  list(APPEND packages ${wanted})
endforeach()
list(JOIN packages ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
