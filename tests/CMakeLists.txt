find_package(rapidcheck QUIET)

# overlap_unit_tests(NAME [LINK target...]) makes one GoogleTest program from the folder's .cpp
# files. ctest runs it under the labels `unit` and NAME.
function(overlap_unit_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK")
  if("rapidcheck" IN_LIST arg_LINK AND NOT rapidcheck_FOUND)
    add_test(NAME unit.${name} COMMAND sh -c "echo 'install librapidcheck-dev'; exit 1")
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_include_directories(test_${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(test_${name} PRIVATE GTest::gmock GTest::gtest_main ${arg_LINK})
  add_test(NAME unit.${name} COMMAND test_${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(unit.${name} PROPERTIES LABELS "unit;${name}" ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

overlap_add_subdirectories(unit)
overlap_add_subdirectories(.)
overlap_precompile(test_headers LINK fmt::fmt GTest::gmock HEADERS <gmock/gmock.h>)
