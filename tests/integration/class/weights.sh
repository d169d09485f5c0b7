#!/usr/bin/env bash
# The course file that an autograder is exported with gives the same partial credit as the original.
# shellcheck source=tests/integration/class/common.sh
source "$(dirname "$0")/common.sh"
need_sandbox

assign '[{"lesson": 7, "criteria": {"output": 3, "safety": 2, "overlap": 5}, "partial_credit": true}]'
sed -i 's/"lessons"/"manual": {"style": 5}, &/' course.json
exits 0 overlap export gradescope
has said '1 lesson, 10 points'
rm course.json
cmake -E tar xf autograder.zip course.json
has course.json '"partial_credit": true'

# The starter is correct and safe, but does not overlap.
starter=$root/lessons/07_three_queues/.starter.cpp
{ cat "$starter" && echo 'int edited;'; } | hand_in ada/exercise.cpp
{ cat "$starter" && echo '// A comment is not work.'; } | hand_in bo/exercise.cpp
exits 0 overlap grade class --out out
has out/grades.csv ada,ada,5,10,graded
has out/grades.csv bo,bo,0,10,graded

# `submit` shows each of them the score that `grade` gave.
mkdir -p lessons/07_three_queues
for expected in ada:5 bo:0; do
  cp "class/${expected%:*}/exercise.cpp" lessons/07_three_queues
  exits 0 overlap submit
  has said "You would get ${expected#*:} of 10"
done

# A handout may go into a new Git repository, and has no comments from a private lesson.json.
exits 0 overlap init --lesson quiz
sed -i '1a // for my eyes only' private/lessons/51_quiz/lesson.json
echo '{"format": 1, "private_lessons": "private", "hints": 3,
       "assignments": [{"name": "hw", "lessons": ["quiz"]}]}' >course.json
mkdir -p repository/.git
exits 0 overlap export student --out repository
has said 'Included the private lesson 51_quiz'
lacks repository/lessons 'for my eyes only'

# Without assignments, `grade` does not guess whether a private lesson counts.
echo '{"format": 1, "private_lessons": "private"}' >course.json
exits 2 overlap grade class --out unclear
has said 'private lessons and no assignments'
