cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

include(FetchContent)
FetchContent_Declare(ensemble GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(ensemble)

add_executable(game ../game.c)
target_link_libraries(game PRIVATE ensemble::core)
