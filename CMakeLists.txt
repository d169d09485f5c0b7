cmake_minimum_required(VERSION 3.22...4.0)
project(overlap VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "A course on overlapping transfers with computation in OpenCL")

option(OVERLAP_WERROR "Treat compiler warnings as errors" OFF)
option(OVERLAP_SAVE_MEMORY "Compile more slowly, in less memory" OFF)
option(BUILD_TESTING "Build the project's own tests" ON)
set(OVERLAP_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address or thread")

include(common/launcher/cmake/targets.cmake)

# conda's compiler has a C library of its own, so the system's headers must not be mixed in.
string(FIND "${CMAKE_CXX_COMPILER}" "$ENV{CONDA_PREFIX}/bin/" position)
if(DEFINED ENV{CONDA_PREFIX} AND position EQUAL 0)
  list(PREPEND CMAKE_PREFIX_PATH "$ENV{CONDA_PREFIX}")
  list(APPEND CMAKE_IGNORE_PREFIX_PATH / /usr /usr/local)
endif()

find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
find_package(OpenCL REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(GTest REQUIRED)

# GCC 13 sees overruns that cannot happen in the big integers that it inlines from fmt 9.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13
   AND fmt_VERSION VERSION_LESS 10)
  add_compile_options(-Wno-array-bounds -Wno-stringop-overflow)
endif()

include(common/launcher/cmake/units.cmake)
overlap_add_subdirectories(common)
include(common/launcher/cmake/precompiled.cmake)
overlap_precompile(common_headers LINK fmt::fmt)
include(common/launcher/cmake/install.cmake)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
