# `ctest -L 07` and `ctest -L three_queues` select a lesson, and `ctest -L lesson` all of them.
file(GLOB manifests CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/lessons/*/lesson.json")
foreach(manifest IN LISTS manifests)
  if(NOT manifest MATCHES "/([0-9][0-9])_([a-z0-9_]+)/lesson.json$")
    continue()
  endif()
  set(id ${CMAKE_MATCH_1}_${CMAKE_MATCH_2})
  set(checks files solution starter answers earlier)
  # A list that names no earlier solution leaves nothing to check.
  set(listed "${PROJECT_SOURCE_DIR}/tests/answers/${id}/earlier_solutions.txt")
  if(EXISTS "${listed}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${listed}")
    file(STRINGS "${listed}" earlier REGEX "^ *[0-9]")
    if(NOT earlier)
      list(REMOVE_ITEM checks earlier)
    endif()
  endif()
  foreach(check IN LISTS checks)
    add_test(NAME lesson.${id}.${check} COMMAND overlap-verify test ${id} --only ${check})
    set_tests_properties(lesson.${id}.${check} PROPERTIES LABELS "lesson;${id}")
  endforeach()
endforeach()

if(TARGET overlap-class)
  foreach(name authoring variant reduction)
    add_test(NAME lesson.${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh"
                                         "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    set_tests_properties(lesson.${name} PROPERTIES LABELS "lesson;class;extra")
  endforeach()
endif()

# Each seed draws three clocks that lesson 26's solution has not seen.
add_test(NAME lesson.26_clock_calibration.seeds
         COMMAND sh -c "for seed in $(seq 2 21); do \"$0\" check 26 --solution --seed $seed || exit; done"
                 $<TARGET_FILE:overlap>)
set_tests_properties(
  lesson.26_clock_calibration.seeds
  PROPERTIES LABELS "lesson;26_clock_calibration"
             ENVIRONMENT "OVERLAP_WORKSPACE=${CMAKE_CURRENT_BINARY_DIR}/seeds")

# In a job this small, a wrong schedule is hardly slower than a right one.
add_test(NAME lesson.21_host_reuse.resized
         COMMAND overlap check --file tests/answers/21_host_reuse/blocking_upload.patch --set elements=100000
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(lesson.21_host_reuse.resized
                     PROPERTIES LABELS "lesson;21_host_reuse" PASS_REGULAR_EXPRESSION "overlap FAILED")

# Left to chance, this seed puts an outlier in most of the solution's batches. Taken at its word,
# this size outlasts the time limit.
add_test(NAME lesson.28_honest_benchmark.seed
         COMMAND overlap check 28 --solution --seed 318 --set elements=16000000)
set_tests_properties(
  lesson.28_honest_benchmark.seed
  PROPERTIES LABELS "lesson;28_honest_benchmark"
             ENVIRONMENT "OVERLAP_WORKSPACE=${CMAKE_CURRENT_BINARY_DIR}/seeds")

add_test(NAME lesson.whole_programs
         COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/whole_programs.sh" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                 "${CMAKE_CXX_COMPILER}")
# It is the longest test and uses one processor, so it starts first.
set_tests_properties(lesson.whole_programs
                     PROPERTIES LABELS "lesson;33_whole_program;34_c_api;40_video_filter" COST 200)
