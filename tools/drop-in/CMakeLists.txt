# The target drop_in leaves ensemble.h and ensemble.c in BUILD/drop-in.
include(files.cmake)
list(TRANSFORM drop_in_sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
ensemble_glob(headers ${PROJECT_SOURCE_DIR} RECURSE include/*.h src/*.h)
list(TRANSFORM headers PREPEND ${PROJECT_SOURCE_DIR}/)

set(folder ${PROJECT_BINARY_DIR}/drop-in)
add_custom_command(OUTPUT ${folder}/ensemble.h ${folder}/ensemble.c
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${folder} -P ${CMAKE_CURRENT_SOURCE_DIR}/join.cmake
  DEPENDS join.cmake files.cmake ensemble.h.in ensemble.c.in ${drop_in_sources} ${headers}
  COMMENT "Joining the drop-in files"
  VERBATIM)
add_custom_target(drop_in ALL DEPENDS ${folder}/ensemble.h ${folder}/ensemble.c)
