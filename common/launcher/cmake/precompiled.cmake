# Precompiled headers for the project's own targets. They save about a second for each target.

set(common_headers <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <optional>
    <set> <span> <sstream> <string> <vector> <fmt/format.h>)

# Appends the targets of `folder` and its subdirectories to the list `targets`.
function(overlap_list_targets folder)
  get_directory_property(own DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  list(APPEND targets ${own})
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    overlap_list_targets("${child}")
  endforeach()
  set(targets ${targets} PARENT_SCOPE)
endfunction()

# overlap_precompile(NAME [HEADERS header...] LINK package...) precompiles the common headers and
# these, for the targets that this folder and its subdirectories have defined so far.
function(overlap_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LINK")
  # By default, ccache does not store what is compiled with a precompiled header.
  if(CMAKE_CXX_COMPILER_LAUNCHER OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    return()
  endif()
  set(targets "")
  overlap_list_targets("${CMAKE_CURRENT_SOURCE_DIR}")

  file(CONFIGURE OUTPUT ${name}.cxx CONTENT "")
  add_library(${name} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${name}.cxx")
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  target_precompile_headers(${name} PRIVATE ${common_headers} ${arg_HEADERS})

  get_target_property(common_options ${name} COMPILE_OPTIONS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(options ${target} COMPILE_OPTIONS)
    # GCC would silently optimize a target with the header's options in place of its own.
    if(options STREQUAL common_options AND type MATCHES "EXECUTABLE|STATIC|SHARED")
      target_precompile_headers(${target} REUSE_FROM ${name})
      # The header is valid only under the same macros, also where its packages are not linked.
      target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>)
      target_compile_options(${target} PRIVATE $<TARGET_PROPERTY:${name},COMPILE_OPTIONS>)
    endif()
  endforeach()
endfunction()
