# shellcheck shell=bash
# Finds out which system packages are missing, and installs them.

# A row is the groups that need a Debian package, its name, and how to tell that it is here, however
# it was installed: a header in <>, or a command to run.
requirements() {
  cat <<'ROWS'
build      g++                         has_command "${CXX:-c++}"
build      binutils                    has_command addr2line
build      cmake                       has_command cmake
build      ninja-build                 has_command ninja make
build      ocl-icd-opencl-dev          has_library libOpenCL.so
build      opencl-c-headers            <CL/cl_icd.h>
build      opencl-clhpp-headers        <CL/opencl.hpp>
build      libfmt-dev                  <fmt/format.h>
build      nlohmann-json3-dev          <nlohmann/json.hpp>
build      libcli11-dev                <CLI/CLI.hpp>
build      libgtest-dev                <gtest/gtest.h>
build      libgmock-dev                <gmock/gmock.h>
device     pocl-opencl-icd             has_cpu_runtime
debugger   gdb                         has_command gdb
book       doxygen                     has_command doxygen
book       doxygen-awesome-css         has_data doxygen-awesome-css
book|class libcsv-dev                  <csv.h>
book|class libcmark-gfm-dev            <cmark-gfm.h>
book|class libcmark-gfm-extensions-dev <cmark-gfm-core-extensions.h>
handout    libarchive-dev              <archive.h>
handout    nettle-dev                  <nettle/sha2.h>
class      libicu-dev                  <unicode/unistr.h>
class      libseccomp-dev              <seccomp.h>
sandbox    bubblewrap                  has_command bwrap
package    dpkg-dev                    has_command dpkg-shlibdeps
package    file                        has_command file
tests      librapidcheck-dev           <rapidcheck.h>
tests      libbenchmark-dev            <benchmark/benchmark.h>
tests      clinfo                      has_command clinfo
tests      ffmpeg                      has_command ffmpeg
tests      git                         has_command git
tests      make                        has_command make
tests      strace                      has_command strace
tests      tmux                        has_command tmux
ci         clang                       has_command clang++
ci         clang-format                has_command clang-format
ci         clang-tidy                  has_command clang-tidy
ci         shellcheck                  has_command shellcheck
ci         time                        has_command /usr/bin/time
ci         chromium                    has_command chromium
ci         firefox-esr                 has_command firefox-esr
ci         libboost-dev                <boost/compute.hpp>
ci         python3-pyopencl            has_under_a_prefix lib/python3/dist-packages/pyopencl
ci         nodejs                      has_command node
ci         eslint                      has_command eslint
ci         node-typescript             has_command tsc
ROWS
}

fail() {
  echo "overlap: $*" >&2
  exit 2
}

IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}:${CONDA_PREFIX:-}:/usr/local:/usr"

has_command() {
  local name
  for name; do command -v "${name%% *}" >/dev/null && return; done
  return 1
}

has_under_a_prefix() {
  local prefix
  for prefix in "${prefixes[@]}"; do compgen -G "$prefix/$1" >/dev/null && return; done
  return 1
}

has_data() { has_under_a_prefix "share/$1"; }

has_header() {
  has_under_a_prefix "include/$1" ||
    ${CXX:-c++} -E -x c++ - <<<$'#if !__has_include(<'"$1"$'>)\n#error\n#endif' &>/dev/null
}

has_library() {
  has_under_a_prefix "lib*/$1" || has_under_a_prefix "lib/*/$1" ||
    [[ $(${CXX:-c++} "-print-file-name=$1" 2>/dev/null) == /* ]]
}

# Whoever names their own drivers has chosen, and `doctor` says if none of them will do.
has_cpu_runtime() {
  [[ -n ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] ||
    grep -qsi -e pocl -e intelocl {,"${CONDA_PREFIX:-}"}/etc/OpenCL/vendors/*.icd
}

missing_packages() {
  local groups package test
  while read -r groups package test; do
    [[ " $* " =~ " "($groups)" " ]] || continue
    [[ $test != \<* ]] || test="has_header ${test//[<>]/}"
    eval "$test" || echo "$package"
  done < <(requirements)
}

# provide GROUP...: installs what the groups lack.
provide() {
  local missing sudo=() answer log
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  local lack="missing packages: ${missing[*]}"
  local install=(apt-get install -y --no-install-recommends "${missing[@]}")
  has_command apt-get || fail "$lack (Debian's names); install them, then try again"
  if ((EUID != 0)); then
    has_command sudo || fail "$lack; ask an administrator to run: ${install[*]}"
    sudo=(sudo)
  fi
  echo "Installing: ${sudo[*]}${sudo:+ }${install[*]}" >&2
  if [[ -t 0 && -t 2 ]]; then
    read -rp "Go ahead? [Y/n] " answer || answer=n
    [[ $answer != [nN]* ]] || fail "$lack"
  elif ((EUID != 0)); then
    sudo+=(--non-interactive)
  fi
  echo "That can take a few minutes." >&2
  log=$({
    "${sudo[@]}" apt-get update -o Acquire::Retries=0 || true
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive "${install[@]}" -o DPkg::Lock::Timeout=300
  } 2>&1 </dev/null) || fail "$lack; the command above failed: ${log##*$'\n'}"
}
