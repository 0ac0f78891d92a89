#!/usr/bin/env bash
# The real launcher round a project that builds in no time, with an installer that has only Highway.
# shellcheck source=tests/setup/check.sh
source "$(dirname "$0")/check.sh"

mkdir project
cp -r "$checkout"/{harness,scripts} project/
stand_in project/scripts/install "echo \"\$*\" >>'$scratch/installs'
    [ \$1 = highway ] && touch '$scratch/have-highway'"
# shellcheck disable=SC2016
echo 'have_part() { [[ ! $1 =~ gnuplot|highway|openblas || -e $root/../have-$1 ]]; }' \
    >>project/scripts/parts.sh
# shellcheck disable=SC2016
stand_in project/program 'case $1 in
    --needed-of=sort) [ "$2" != vqsort.ini ] || echo sort-vqsort; exit ;; esac
    flock --nonblock "${0%/*}/../lock" echo "$PWD: $*: $(cat)"; exit 7'
cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(Tiny NONE)
add_custom_command(OUTPUT bin/built DEPENDS program VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/program bin/harness
  COMMAND ${CMAKE_COMMAND} -E touch bin/built)
add_custom_target(harness DEPENDS bin/built)
add_custom_target(sort-vqsort)
file(WRITE ${PROJECT_BINARY_DIR}/plugins.txt "sort\n")
END
ln -s project/harness link

# Sets status, out and err.
launch() {
    status=0
    out=$("$@" 2>stderr <<<input) || status=$?
    err=$(<stderr)
}

launch ./link report 'a b'
same "the program's status ($err)" 7 "$status"
same "its folder, arguments and input, with the lock free" "$PWD: report a b: input" "$out"
holds "the first run" "building harness" "$err"

launch ./link report
same "a run with nothing to do" "" "$err"
same "attempts to install" gnuplot "$(<installs)"

touch project/build/bin/in-use
launch ./link vqsort.ini
same "a run with a peer ($err)" 7 "$status"
same "attempts to install, with its library alone" "gnuplot highway" "$(xargs <installs)"
holds "after a library appears" configuring "$err"
holds "what a run in progress uses" in-use "$(ls project/build/bin)"

stand_in tools/nvcc true
launch ./link report
holds "after a toolkit appears" configuring "$err"
same "what is left of the old build" "built harness" "$(cd project/build/bin && echo *)"

mv project moved
launch moved/harness report
same "after a move ($err)" 7 "$status"

echo 'add_dependencies(' >>moved/CMakeLists.txt
launch moved/harness report
same "a failed build" "2 " "$status $out"
holds "a failed build" "CMakeLists.txt" "$err"
