# shellcheck shell=bash
# Configures and builds, quietly and under a lock. The launcher sets `root` and `build`.
source "${root:?}/common/launcher/packages.sh"

# How many compilers fit in memory. Each takes up to 1 GB.
jobs_in_memory() {
  local kib limit
  read -r _ kib _ </proc/meminfo
  limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
  [[ $limit != [0-9]* ]] || ((limit / 1024 > kib)) || kib=$((limit / 1024))
  echo $((kib / 1000000))
}

# One for each processor, but no more than the memory can hold.
job_count() {
  local jobs
  jobs=$(jobs_in_memory)
  ((jobs < $(nproc))) || jobs=$(nproc)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs > 0 ? jobs : 1))}"
}

# Reads the output of Ninja or Make: one line that counts up on a terminal, else a line a quarter.
show_progress() {
  local line shown=-1 pattern='^\[ *([0-9]+)%\] (Building|Linking)'
  while IFS= read -r line; do
    [[ $line =~ $pattern ]] || continue
    local percent=${BASH_REMATCH[1]}
    if [[ -t 2 ]]; then
      printf '\rBuilding the course, which is needed only once: %3d%%' "$percent" >&2
    elif ((percent / 25 > shown)); then
      echo "Building the course: $percent%" >&2
    fi
    shown=$((percent / 25))
  done
  if [[ -t 2 ]] && ((shown >= 0)); then printf '\r%60s\r' '' >&2; fi
}

# A command's first build configures again, since CMake may now find a package that it lacked.
configure() {
  local stamp=$1 made_from options=()
  made_from=$(grep -s '^CMAKE_HOME_DIRECTORY:' "${build:?}/CMakeCache.txt" | cut -d= -f2- || true)
  if [[ $made_from -ef $root ]]; then
    [[ ! -f $stamp ]] || return 0
  else
    # The folder is new, or came along with a checkout that was moved or copied.
    rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles" "$build/stamps"
    if [[ -z ${CMAKE_GENERATOR:-} ]] && has_command ninja; then options=(-G Ninja); fi
    (($(jobs_in_memory) > 1)) || options+=(-DOVERLAP_SAVE_MEMORY=ON)
  fi
  cmake -S "$root" -B "$build" "${options[@]}"
}

build_failed() {
  grep -m 1 -A 8 -E 'CMake Error|error[: ]|undefined reference|\*\*\*' "$1" >&2 || true
  fail "the build failed; all of its output is in $1"
}

# build_targets STAMP TARGET...: STAMP ends up as old as the start of a build that succeeded.
build_targets() {
  local stamp=$1 log=$build/build.log
  shift
  [[ $root$build != *[:\;]* ]] || fail "the course cannot be built in a path with : or ; in it"
  mkdir -p "$build" 2>/dev/null || fail "cannot write to $build; OVERLAP_BUILD names another folder"
  {
    flock -n 9 || { echo "Waiting for another build..." >&2 && flock 9; }
    configure "$stamp" &>"$log" 9>&- || build_failed "$log"
    mkdir -p "$build/stamps"
    touch "$stamp.new"
    # Huge pages make the compiler a little faster.
    GLIBC_TUNABLES=glibc.malloc.hugetlb=1 NINJA_STATUS='[%p] ' \
      cmake --build "$build" --parallel "$(job_count)" --target "$@" 2>&1 9>&- |
      tee -a "$log" | show_progress || build_failed "$log"
    mv "$stamp.new" "$stamp"
  } 9>"$build/lock" </dev/null
  [[ $build != "$root/build" || -e $root/compile_commands.json ]] ||
    ln -sfn build/compile_commands.json "$root/compile_commands.json"
}
