#!/usr/bin/env bash
# A private lesson has one starter, and its author's attempt is never taken for it. A lesson in the
# layout of 0.2.0 still works. Verifying a lesson fails for each mistake in its answers.
# shellcheck source=tests/integration/class/common.sh
source "$(dirname "$0")/../class/common.sh"

verify() { "$bin/overlap-verify" test 51 "$@"; }
lesson=private/lessons/51_few answers=private/tests/answers/51_few
exported=handout/lessons/51_few

exits 0 overlap init --lesson few
[[ $(cd $lesson && find . -name '*.cpp') == ./starter.cpp ]] || fail "$(ls -A $lesson)"
echo '{"format": 1, "private_lessons": "private", "assignments": [{"name": "hw", "lessons": [51]}]}' >course.json
echo '// A new line of the starter.' >>$lesson/starter.cpp
cp $lesson/starter.cpp written

exits 0 overlap reset 51
cmp written $lesson/exercise.cpp
cp private/solutions/51_few/exercise.cpp $lesson/exercise.cpp
exits 0 overlap check 51
exits 0 verify --only starter
exits 0 overlap export student --out handout
cmp written $exported/exercise.cpp
cmp written $exported/.starter.cpp
cmp private/solutions/51_few/exercise.cpp $lesson/exercise.cpp

# An earlier solution must do the job, and fail the criterion that is named.
earlier() { echo "$1" >$answers/earlier_solutions.txt && verify --only earlier; }
exits 0 earlier '05_chunks fails report'
exits 1 earlier '05_chunks fails launches'
exits 1 earlier '22_kernel_chain fails output'
has said 'expected: does the job'
exits 2 earlier '05_chunks'
has said 'earlier_solutions.txt:1:'
rm $answers/earlier_solutions.txt

# A crash is not the wrong output that an answer expects.
printf '%s\n' '// lesson: 51_few' '// expect: fails output' '--- solution' @@ \
  ' void exercise(lab::Job& job) {' '+  std::abort();' >$answers/crash.patch
exits 1 verify --only answers
[[ $(grep -c '^  WRONG' said) == 1 ]] || fail "$(<said)"
has said 'WRONG crash'
# A message without its quotes must not go unchecked.
sed -i 's/fails output$/& saying aborted/' $answers/crash.patch
exits 2 verify --only files
has said 'crash.patch needs'
rm $answers/crash.patch

exits 0 verify --expand whole
exits 2 verify --expand whole
has said 'is not empty'

# 0.2.0 wrote the starter twice, and every answer as a whole file.
rm -r $answers handout
mv whole/51_few $answers
mv $lesson/{,.}starter.cpp
exits 2 overlap export student --out handout
has said 'exercise.cpp differs from the .starter.cpp'
exits 0 overlap reset 51
cmp written $lesson/exercise.cpp
for check in starter answers files; do exits 0 verify --only $check; done
exits 0 overlap export student --out handout
cmp written $exported/exercise.cpp

# Of two starters, neither is chosen silently.
echo '// Another.' | cat written - >$lesson/starter.cpp
exits 2 overlap export student --out handout
has said '/starter.cpp differs from the .starter.cpp'
