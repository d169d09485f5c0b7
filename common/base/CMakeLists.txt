overlap_library(base HOT LINK Iconv::Iconv)

overlap_add_subdirectories(.)
