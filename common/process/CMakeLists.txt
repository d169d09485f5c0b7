overlap_library(process LINK overlap_trace overlap_model
                overlap_loader fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(overlap_process PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

file(GENERATE OUTPUT "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/data_folder" CONTENT "${PROJECT_SOURCE_DIR}")
file(MAKE_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/runtime")
file(CREATE_LINK libOpenCL.so.1 "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/runtime/liboverlap_runtime.so"
     SYMBOLIC)
