find_library(CMARK_LIBRARY cmark-gfm)
find_library(CMARK_EXTENSIONS_LIBRARY cmark-gfm-extensions)
if(NOT (TARGET overlap_csv AND CMARK_LIBRARY AND CMARK_EXTENSIONS_LIBRARY))
  message(STATUS "No book: it needs libcsv and cmark-gfm")
  return()
endif()

overlap_library(book LINK overlap_csv overlap_assignments overlap_view ${CMARK_EXTENSIONS_LIBRARY}
                ${CMARK_LIBRARY})
# Not REQUIRED: only Doxygen reads the theme, so the class commands build without it.
find_path(DOXYGEN_AWESOME doxygen-awesome.css PATH_SUFFIXES share/doxygen-awesome-css)
target_compile_definitions(overlap_book PRIVATE DOXYGEN_AWESOME="${DOXYGEN_AWESOME}")

add_executable(overlap-book ../cli/book_main.cpp)
target_link_libraries(overlap-book PRIVATE overlap_book overlap_cli)
add_dependencies(overlap-book overlap-inspect)
