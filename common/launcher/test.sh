# shellcheck shell=bash
# `./overlap test`. The launcher sets `root` and `build`.
source "${root:?}/common/launcher/build.sh"

run_tests() {
  case ${1:-} in
    -h | --help)
      echo "./overlap test              runs all the tests, except the slow ones (label: extra)"
      echo "./overlap test LESSON...    verifies those lessons, and shows each answer's verdict"
      echo "          ... --expand DIR  only writes their test answers to DIR, as source files"
      echo "./overlap test -L unit      passes these or any other options to ctest"
      exit 0
      ;;
    '' | -*)
      provide build device debugger handout class sandbox tests
      build_targets "${build:?}/stamps/tests" all
      # One more than the processors, because some tests mostly sleep.
      ctest --test-dir "$build" --parallel "$(($(job_count) + 1))" --label-exclude extra \
        --output-on-failure --no-tests=error "$@" || exit 1
      exit 0
      ;;
    *)
      local needs=(build device) targets=(overlap-verify)
      # Verifying a private lesson includes exporting it.
      if grep -qs private_lessons {"${OVERLAP_WORKSPACE:-$root}",.}/course.json; then
        needs+=(handout class) targets+=(overlap-class)
      fi
      provide "${needs[@]}"
      build_targets "$build/stamps/${targets[*]}" "${targets[@]}"
      exec "$build/bin/overlap-verify" test "$@"
      ;;
  esac
}
