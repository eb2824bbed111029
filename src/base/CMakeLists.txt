target_sources(ensemble_core PRIVATE
  arena.c base64.c buffer.c disk.c files.c map.c math.c memory.c number.c path.c regex.c report.c
  sha256.c text.c)
target_sources(ensemble_core PRIVATE disk_windows.c)

if(UNIX)
  target_link_libraries(ensemble_core PUBLIC m)
endif()

# It is POSIX, and so no part of the core.
ensemble_library(shared_library EXCLUDE_FROM_ALL shared_library.c)
target_link_libraries(ensemble_shared_library PRIVATE ${CMAKE_DL_LIBS})

ensemble_optional(PCRE2 "regular expressions" HEADER pcre2.h LIBRARY pcre2-8)
if(TARGET ensemble_with_PCRE2)
  target_sources(ensemble_core PRIVATE regex_pcre2.c)
  target_link_libraries(ensemble_core PRIVATE ensemble_with_PCRE2)
endif()
