if(NOT TARGET overlap_book)
  return()
endif()

# These need Doxygen, Chromium and Firefox, so they carry the label `extra`.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_browser ${sources})
target_include_directories(test_browser PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(test_browser PRIVATE GTest::gmock GTest::gtest_main overlap_book)

add_test(NAME book.build COMMAND overlap-book book)
add_test(NAME book.check COMMAND overlap-book book --check --public)
add_test(NAME book.browser COMMAND test_browser WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(book.build PROPERTIES FIXTURES_SETUP book)
set_tests_properties(book.browser PROPERTIES FIXTURES_REQUIRED book)
set_tests_properties(book.build book.check book.browser PROPERTIES LABELS extra RESOURCE_LOCK book COST 500)
