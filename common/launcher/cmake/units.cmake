# The libraries that span several folders of common/. Each is one translation unit, because most of
# the compile time goes to headers and templates that neighbouring folders share. Ninja starts them
# in this order, so the slowest come first. .ci/layers checks what the folders include.

# The runtime stands in for the ICD loader, so it must not link to it.
add_library(overlap_opencl_headers INTERFACE)
target_include_directories(overlap_opencl_headers SYSTEM INTERFACE ${OpenCL_INCLUDE_DIRS})
foreach(version 1_0 1_1 1_2 2_0 2_1 2_2)
  target_compile_definitions(overlap_opencl_headers INTERFACE CL_USE_DEPRECATED_OPENCL_${version}_APIS=)
endforeach()

set(runtime "${PROJECT_SOURCE_DIR}/common/checker/runtime")
file(GLOB sources CONFIGURE_DEPENDS "${runtime}/record/*.cpp" "${runtime}/sim/*.cpp" "${runtime}/api/*.cpp")
add_library(overlap_runtime SHARED ${sources})
target_link_libraries(overlap_runtime PRIVATE overlap_model Threads::Threads)
# Without the dominator pass, recording a command would take 3% more instructions.
target_compile_options(overlap_runtime PRIVATE ${optimized} $<$<CXX_COMPILER_ID:GNU>:-ftree-dominator-opts>)
if(OVERLAP_SANITIZE)
  target_compile_definitions(overlap_runtime PRIVATE OVERLAP_SANITIZED)
endif()
target_link_options(overlap_runtime PRIVATE "LINKER:--version-script=${runtime}/api/versions.map")
set_target_properties(overlap_runtime PROPERTIES
  OUTPUT_NAME OpenCL
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/runtime"
  LINK_DEPENDS "${runtime}/api/versions.map")
file(MAKE_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/runtime")
file(CREATE_LINK libOpenCL.so.1 "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/runtime/liboverlap_runtime.so"
     SYMBOLIC)

# Functions of traces. checker/view and judge add the files that every check needs.
overlap_library(analysis HOT FOLDERS common/checker/analysis
                LINK overlap_model fmt::fmt)
target_compile_options(overlap_analysis PRIVATE -ftree-vectorize)

# What starts other programs and waits for them. judge adds its protocol.
overlap_library(course
                FOLDERS common/base/process common/checker/recording common/course common/commands/study
                LINK overlap_analysis Threads::Threads)
file(GENERATE OUTPUT "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/data_folder" CONTENT "${PROJECT_SOURCE_DIR}")

# What the runtime shares with the programs that start it.
overlap_library(model HOT FOLDERS common/checker/trace common/checker/model common/checker/runtime/loader
                LINK overlap_json overlap_opencl_headers ${CMAKE_DL_LIBS})
