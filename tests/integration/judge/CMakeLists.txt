# The lab and the judge together, on a sample lesson that uses what lessons 01 and 07 do not.
add_executable(test_harness harness_test.cpp)
target_link_libraries(test_harness PRIVATE GTest::gmock GTest::gtest_main overlap_course)
add_dependencies(test_harness overlap_runtime overlap_lab overlap_judge)
add_test(NAME harness COMMAND test_harness WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(harness PROPERTIES LABELS "judge;extra")

# The lessons about host memory must give the same verdicts on a machine with larger pages.
add_library(large_pages MODULE large_pages.cpp)
set_target_properties(large_pages PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
# LD_PRELOAD cannot hold a path with a space, so the library is found by its name.
set(preload "LD_PRELOAD=$<TARGET_FILE_NAME:large_pages>" "LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}")
foreach(size 16384 65536)
  add_test(NAME large_pages.${size}.lessons COMMAND overlap-verify test 20 29 31 --only answers)
  add_test(NAME large_pages.${size}.limit COMMAND test_harness --gtest_filter=*Page*
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(large_pages.${size}.lessons large_pages.${size}.limit
                       PROPERTIES LABELS "judge;extra" ENVIRONMENT "LARGE_PAGE=${size};${preload}"
                                  FAIL_REGULAR_EXPRESSION "Running 0 tests")
endforeach()
