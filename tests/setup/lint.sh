#!/usr/bin/env bash
# Our own linters find what they should, and clang-tidy's records hide no new fault.
# shellcheck source=tests/setup/check.sh
source "$(dirname "$0")/check.sh"

export XDG_CACHE_HOME=$scratch/cache
cp -r "$checkout"/{scripts,.clang-tidy} .
mkdir -p core/{low,middle,high,stray} plugins/{one,two}
cat >scripts/layers.txt <<'END'
plugins/*
core/low
core/middle  core/low
core/high    core/middle
END

# fails WHAT MESSAGE COMMAND...
fails() {
    local status=0
    output=$("${@:3}" 2>&1) || status=$?
    holds "$1" "$2" "$output"
    same "$1: whether it failed" 1 $((status != 0))
}

touch core/{low/low,high/high,stray/stray}.h plugins/{one/one,two/two}.h
printf '#include %s\n' '"high.h"' '"low/low.h"' '<stdio.h>' >core/high/allowed.h
passes scripts/check-layers core/high/allowed.h
printf '\n#include "high/high.h"\n' >core/low/up.h
fails "an include from above" "up.h:2: core/low may not include core/high/high.h" \
    scripts/check-layers core/low/up.h
echo '#include "../two/two.h"' >plugins/one/across.h
fails "another plugin's header" "plugins/one may not include plugins/two/two.h" \
    scripts/check-layers plugins/one/across.h
fails "a new folder" "has no line" scripts/check-layers core/stray/stray.h

echo 'enum { DIVISOR = 1 };' >core/low/low.h
printf '%s\n' '#include "low.h"' 'int pong(void);' 'int ping(void) { return pong() / DIVISOR; }' \
    >core/low/ping.c
echo 'int pong(void) { return 1; }' >core/low/pong.c
echo 'add_library(low ping.c pong.c)' >core/low/CMakeLists.txt
printf '%s\n' 'cmake_minimum_required(VERSION 3.22)' 'project(Low C)' 'add_subdirectory(core/low)' \
    >CMakeLists.txt
! command -v ninja >/dev/null || export CMAKE_GENERATOR=Ninja
passes cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
passes cmake --build build
passes scripts/check-circles build
echo 'int ping(void); int pong(void) { return ping(); }' >core/low/pong.c
passes cmake --build build
fails "a circle" core/low/pong.c scripts/check-circles build

tidy=$(command -v clang-tidy) || skip "clang-tidy is missing: run scripts/install linters"
stand_in tools/clang-tidy "echo \"\$*\" >>'$scratch/calls'; exec '$tidy' \"\$@\""
passes scripts/tidy build core/low/ping.c
passes scripts/tidy build core/low/ping.c
same "checks of a file that has not changed" 1 "$(grep -c ping.c calls)"
echo 'enum { DIVISOR = 0 };' >core/low/low.h
fails "a fault that a header brings" "ivision by zero" scripts/tidy build core/low/ping.c
fails "the same fault again" "ivision by zero" scripts/tidy build core/low/ping.c
