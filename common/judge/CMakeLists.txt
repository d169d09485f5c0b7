target_sources(overlap_course PRIVATE protocol.cpp)

# The decisions: functions of plans and traces, which start no process.
target_sources(overlap_analysis PRIVATE assess.cpp byte_set.cpp dataflow.cpp ending.cpp measured.cpp
                                        output.cpp overlap.cpp plan.cpp run.cpp slice.cpp
                                        stray_access.cpp windows.cpp)

# Shared, with main and with all that a lesson's test may call, so that a test links in no time.
add_library(overlap_judge SHARED criteria.cpp expect.cpp expect_program.cpp launch.cpp main.cpp
                                 real_device.cpp run_folder.cpp job_runner.cpp unmaps.cpp)
target_link_libraries(
  overlap_judge
  PRIVATE -Wl,--whole-archive overlap_analysis overlap_model overlap_base overlap_json
          GTest::gtest -Wl,--no-whole-archive overlap_course)
