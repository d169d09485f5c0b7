# How every target of the project is compiled, and where it lands.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/overlap")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# Headers take most of the compile time, so each target's files are compiled as one unit.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each target's files as one unit")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# Otherwise Make compiles a library only after those that it uses.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

# For code that runs once for each OpenCL command, or for each byte.
set(optimized -O1)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # These take an eighth off the compile time, and the analysis runs just as fast with them. But
  # GCC then gives false warnings of uninitialized variables.
  list(APPEND optimized -fno-tree-pta -fno-ipa-modref -fno-tree-dominator-opts
                        --param=max-inline-insns-single=30 -Wno-maybe-uninitialized)
  # The rest waits for other programs, and a new student waits for it to compile. GCC does that
  # fastest with these options, which drop the many small functions that -O0 writes out.
  add_compile_options(-Og -finline-functions-called-once)
  # Collecting its garbage less often saves GCC a tenth of its time, and takes 1 GB for each job.
  if(OVERLAP_SAVE_MEMORY)
    add_compile_options(--param=ggc-min-expand=20)
  else()
    add_compile_options(--param=ggc-min-heapsize=400000)
  endif()
endif()
# Programs get -fPIC too, and not -fPIE, so that they share a precompiled header with libraries.
add_compile_options(-fPIC -fno-semantic-interposition -fvisibility-inlines-hidden -pipe)
# No fused multiply-add: the model must give the same times on every processor.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                    -Wno-sign-conversion -Wno-missing-field-initializers
                    $<$<BOOL:${OVERLAP_WERROR}>:-Werror>)
# Plain char is unsigned on arm64, unless the compiler is told otherwise.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-fsigned-char)
endif()
add_compile_definitions(CL_TARGET_OPENCL_VERSION=300)
# A header is named by its namespace, as in "trace/order.hpp" and "grade/roster.hpp".
include_directories(common common/checker common/commands)
if(OVERLAP_SANITIZE)
  add_compile_options(-fsanitize=${OVERLAP_SANITIZE} -g1)
  add_link_options(-fsanitize=${OVERLAP_SANITIZE})
endif()

# overlap_library(NAME [HOT] [FOLDERS folder...] [LINK target...]) makes overlap_NAME from the .cpp
# files of those folders, or else of the current one. HOT code is optimized.
function(overlap_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOT" "" "FOLDERS;LINK")
  set(patterns *.cpp)
  if(arg_FOLDERS)
    list(TRANSFORM arg_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(overlap_${name} STATIC ${sources})
  target_link_libraries(overlap_${name} PUBLIC ${arg_LINK})
  if(arg_HOT)
    target_compile_options(overlap_${name} PRIVATE ${optimized})
  endif()
endfunction()

# Adds each folder of `parent` that has a CMakeLists.txt.
function(overlap_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS "${parent}/*/CMakeLists.txt")
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endfunction()
