ensemble_program(bench_load load/ours.c)
target_link_libraries(bench_load PRIVATE ensemble::kit)

find_library(SIMDJSON_LIBRARY simdjson)
if(SIMDJSON_LIBRARY)
  enable_language(CXX)
  add_executable(bench_simdjson load/simdjson.cpp)
  set_target_properties(bench_simdjson PROPERTIES CXX_STANDARD 17)
  target_link_libraries(bench_simdjson PRIVATE ${SIMDJSON_LIBRARY})
else()
  message(STATUS "Ensemble: simdjson is missing, so the load benchmark goes without it")
endif()

ensemble_program(bench_edit edit/edit.c)
target_link_libraries(bench_edit PRIVATE ensemble::kit)

if(TARGET ensemble_ui_present AND ENSEMBLE_HAVE_WIDGETS)
  ensemble_program(bench_editor edit/editor.c)
  target_link_libraries(bench_editor PRIVATE
    ensemble::editor ensemble::preset_scene ensemble::preset_interactive)
endif()

ensemble_program(bench_hierarchy hierarchy/ours.c)
target_link_libraries(bench_hierarchy PRIVATE ensemble::world)

ensemble_program(bench_collision collision/ours.c)
target_link_libraries(bench_collision PRIVATE ensemble::physics)

ensemble_program(bench_rays rays/ours.c)
target_link_libraries(bench_rays PRIVATE ensemble::physics)

find_library(EMBREE_LIBRARY NAMES embree4 embree3)
if(EMBREE_LIBRARY)
  ensemble_program(bench_rays_embree rays/embree.c)
  target_link_libraries(bench_rays_embree PRIVATE ensemble::core ${EMBREE_LIBRARY})
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  ensemble_program(bench_room room/load.c)
  target_link_libraries(bench_room PRIVATE ensemble::core)
endif()

ensemble_program(bench_kit kit/ours.c)
target_link_libraries(bench_kit PRIVATE ensemble::kit)

find_library(ENSEMBLE_ASSIMP_LIBRARY assimp)
if(ENSEMBLE_ASSIMP_LIBRARY)
  ensemble_program(bench_kit_assimp kit/assimp.c)
  target_link_libraries(bench_kit_assimp PRIVATE ensemble::core ${ENSEMBLE_ASSIMP_LIBRARY})
endif()

if(TARGET ensemble_render AND TARGET ensemble_with_EGL AND TARGET ensemble_with_STB_IMAGE_WRITE)
  ensemble_program(bench_town town/ours.c)
  target_link_libraries(bench_town PRIVATE
    ensemble::render ensemble::platform ensemble::preset_scene)
endif()
