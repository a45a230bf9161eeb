cmake_minimum_required(VERSION 3.25)
project(Headroom VERSION 0.1.0 LANGUAGES CXX)

option(HEADROOM_GUI "Build the window; without it, only the commands" ON)
option(HEADROOM_TESTS "Configure the tests, which the target `tests` builds (needs Qt Test)" ${HEADROOM_GUI})
option(HEADROOM_WERROR "Treat compiler warnings as errors" OFF)
set(HEADROOM_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

# How a desktop knows the window. Headroom has no domain to name itself after.
set(HEADROOM_APP_ID local.headroom.Headroom)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Sanitizers.cmake)

add_subdirectory(src)
if(HEADROOM_GUI)
    add_subdirectory(ui)
endif()
add_subdirectory(app)
include(cmake/Install.cmake)

if(HEADROOM_TESTS)
    enable_testing()
    add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
