# The sources of ensemble.c, in order. They are the same whatever libraries this machine has.
get_filename_component(drop_in_root ${CMAKE_CURRENT_LIST_DIR}/../.. ABSOLUTE)
include(${drop_in_root}/cmake/glob.cmake)

set(drop_in_sources "")
foreach(folder base json format build kit vocab/*)
  ensemble_glob(found ${drop_in_root}/src ${folder}/*.c)
  list(APPEND drop_in_sources ${found})
endforeach()
list(REMOVE_ITEM drop_in_sources base/shared_library.c)

# These bring in outside headers, whose names and macros the rest should not see.
set(last base/regex_pcre2.c kit/image_stb.c base/disk.c base/disk_windows.c)
list(REMOVE_ITEM drop_in_sources ${last})
list(APPEND drop_in_sources ${last})

set(drop_in_needs_base/regex_pcre2.c ENS_HAVE_PCRE2)
set(drop_in_needs_kit/image_stb.c ENS_HAVE_STB_IMAGE)
