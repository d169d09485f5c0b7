#!/usr/bin/env bash
# Checks each solution and each starter many times on a real device, and counts their verdicts.
# Exits 1 if any of them gets more than one. Run it in a clone whose exercises are untouched.
#
# Usage: tests/bench/verdicts.sh DEVICE ROUNDS AT_ONCE NN...
#
# Checks take turns on the device, so a few at once keep it busy. They also load the host.
# If LOG names a file, every check's output is added to it.
set -euo pipefail
cd "$(dirname "$0")/../.."
device=$1 rounds=$2 at_once=$3
shift 3

# One line for each lesson: the kind of answer, and its verdict.
check_round() {
  local kind=$1
  shift
  if [[ $kind == solution ]]; then set -- --solution "$@"; fi
  ./overlap check "$@" | tee -a "${LOG:-/dev/null}" | sed -z 's/,\n   /, /g' |
    awk -v kind="$kind" '/^[0-9][0-9] [a-z_]+: / {
      print $1, kind, (/FAILED/ ? "failed" : /inconclusive/ ? "inconclusive" : "passed") }'
}
export -f check_round

counts=$(for ((round = 0; round < rounds; ++round)); do printf 'solution\nstarter\n'; done |
  xargs -P "$at_once" -I KIND bash -c 'check_round "$@"' _ KIND --device "$device" "$@" |
  sort | uniq -c)
echo "$counts"
[[ $(awk -v rounds="$rounds" '$1 == rounds' <<<"$counts" | wc -l) == $((2 * $#)) ]]
