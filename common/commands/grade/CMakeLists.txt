find_package(ICU QUIET COMPONENTS uc)
find_library(SECCOMP_LIBRARY seccomp)
if(NOT (TARGET overlap_archive AND ICU_FOUND AND TARGET overlap_book AND SECCOMP_LIBRARY))
  message(STATUS "No class grading: it needs libarchive, Nettle, libcsv, cmark-gfm, ICU and libseccomp")
  return()
endif()

# Comparing files reads every token of every file, so this part is optimized.
add_library(overlap_similarity STATIC similarity/tokens.cpp similarity/fingerprint.cpp
                                      similarity/copies.cpp)
target_link_libraries(overlap_similarity PUBLIC overlap_base)
target_compile_options(overlap_similarity PRIVATE ${optimized})

overlap_library(grade LINK overlap_similarity overlap_assignments overlap_archive overlap_csv
                overlap_view ICU::uc)
file(GLOB parts CONFIGURE_DEPENDS input/*.cpp history/*.cpp scoring/*.cpp checking/*.cpp output/*.cpp
     output/pages/*.cpp similarity/class_copies.cpp)
target_sources(overlap_grade PRIVATE ${parts})
target_compile_definitions(overlap_grade PRIVATE OVERLAP_VERSION="${PROJECT_VERSION}")

file(GLOB confine_sources CONFIGURE_DEPENDS confine/*.cpp)
add_executable(overlap-confine ${confine_sources})
target_link_libraries(overlap-confine PRIVATE ${SECCOMP_LIBRARY})

add_executable(overlap-class ../cli/class_main.cpp)
target_link_libraries(overlap-class PRIVATE overlap_cli overlap_grade overlap_export)
add_dependencies(overlap-class overlap-confine overlap-handout overlap-inspect)
