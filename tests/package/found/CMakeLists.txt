cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

find_package(ensemble 0.1 REQUIRED COMPONENTS core ${COMPONENTS})

foreach(library core core_shared kit all_shared)
  add_executable(with_${library} ../game.c)
  target_link_libraries(with_${library} PRIVATE ensemble::${library})
endforeach()
target_compile_definitions(with_kit PRIVATE WITH_KIT)
target_compile_definitions(with_all_shared PRIVATE WITH_KIT)

# It needs nearly every static library.
add_executable(editor_host ../editor_host.c)
target_link_libraries(editor_host PRIVATE ensemble::editor ensemble::platform)
