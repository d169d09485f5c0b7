# All that the lessons need, for Linux without root:
#   micromamba create -f environment.yml && micromamba activate overlap && ./overlap
name: overlap
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=13
  - sysroot_linux-64>=2.34  # for closefrom
  - binutils
  - cmake>=3.23
  - ninja
  - ocl-icd
  - opencl-headers
  - clhpp
  - pocl
  - fmt=9
  - nlohmann_json
  - cli11>=2.1,<2.5
  - gtest
  - gmock
  - gdb
  - diffutils
