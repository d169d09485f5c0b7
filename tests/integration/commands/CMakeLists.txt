file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_end_to_end ${sources})
target_link_libraries(test_end_to_end PRIVATE GTest::gmock GTest::gtest_main overlap_course)
add_dependencies(test_end_to_end student overlap-bench sample_linked sample_dlopen)

foreach(suite Study Loop StudentFiles Watch Completion Check BadEnding Refusal Trace CodeBase Libraries Show Calibrate Bench Launcher Sanitized)
  string(REGEX REPLACE "(.)([A-Z])" "\\1_\\2" name ${suite})
  string(TOLOWER ${name} name)
  add_test(NAME end_to_end.${name} COMMAND test_end_to_end --gtest_filter=${suite}.*)
  # A filter that matches no test would otherwise pass.
  set_tests_properties(end_to_end.${name} PROPERTIES LABELS end_to_end
                       FAIL_REGULAR_EXPRESSION "Running 0 tests")
endforeach()
# These are slow, or need a sanitizer or other projects' libraries.
foreach(name watch check bad_ending code_base libraries calibrate bench sanitized)
  set_tests_properties(end_to_end.${name} PROPERTIES LABELS "end_to_end;extra")
endforeach()
