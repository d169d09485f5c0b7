#!/usr/bin/env bash
# video.sh [FRAMES [ROUNDS]]: times lesson 40's solution on 1080p video, from one file to another in
# TMPDIR. By default that is 1 GiB. Each time is that of a whole process, and the median of the rounds.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
frames=${1:-346} rounds=${2:-7}
frame_bytes=$((1920 * 1080 * 3 / 2))
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

solution=$root/solutions/40_video_filter/exercise.cpp
sed -E 's/(slot_count =) [0-9]+;/\1 1;/' "$solution" >one_slot.cpp
compile() { c++ -std=c++20 -O2 "$1" -lOpenCL -pthread -o "$2"; }
compile "$solution" solution &
compile one_slot.cpp one_slot &
compile "$root/tests/bench/video/baselines.cpp" baselines
wait

echo 'YUV4MPEG2 W1920 H1080 F25:1 C420jpeg' | tee empty.y4m >in.y4m
for ((frame = 0; frame < frames; ++frame)); do
  echo FRAME && head -c $frame_bytes /dev/urandom
done >>in.y4m
sync in.y4m

kernel=$root/kernels/denoise.cl
./solution "$kernel" in.y4m out.y4m
./one_slot "$kernel" in.y4m - | cmp - out.y4m
for memory in pinned pageable; do ./baselines $memory "$kernel" in.y4m - | cmp - out.y4m; done
./baselines copy - in.y4m out.y4m
cmp in.y4m out.y4m

time_as() {
  rm -f out.y4m
  local start=${EPOCHREALTIME//[.,]/}
  "${@:2}"
  echo $(((${EPOCHREALTIME//[.,]/} - start) / 1000)) >>"$1.ms"
}
for ((round = 0; round < rounds; ++round)); do
  time_as 'the solution' ./solution "$kernel" in.y4m out.y4m
  time_as 'the solution, no frames' ./solution "$kernel" empty.y4m out.y4m
  time_as 'the solution, one slot' ./one_slot "$kernel" in.y4m out.y4m
  time_as 'one queue, pinned' ./baselines pinned "$kernel" in.y4m out.y4m
  time_as 'one queue, pageable' ./baselines pageable "$kernel" in.y4m out.y4m
  time_as 'no GPU, dd' dd if=in.y4m of=out.y4m bs=$frame_bytes status=none
  time_as 'no GPU, eight threads' ./baselines copy - in.y4m out.y4m
  CUDA_DEVICE_MAX_CONNECTIONS=8 time_as 'the solution, 8 hardware queues' ./solution "$kernel" in.y4m out.y4m
  CUDA_DEVICE_MAX_CONNECTIONS=8 time_as 'one queue, pinned, 8 hardware queues' ./baselines pinned "$kernel" in.y4m out.y4m
done

printf '%-38s %8s %8s %8s\n' "$frames frames, in ms" median least most
for file in *.ms; do
  mapfile -t times < <(sort -n "$file")
  printf '%-38s %8s %8s %8s\n' "${file%.ms}" "${times[rounds / 2]}" "${times[0]}" "${times[-1]}"
done
