#!/bin/sh
# usage: check.sh SIZE OUTPUT-FILE REFERENCE-OUTPUT-FILE, with the output on stdin too.
grep -q "^Sum: $1" && grep -q "^Sum: $1" "$2" && grep -q "^Sum: $1" "$3" || exit 1
grep -q 'Settings: .* 7 0 3 with 3 threads' "$2" || grep -q 'Settings: .* plain ' "$2"
