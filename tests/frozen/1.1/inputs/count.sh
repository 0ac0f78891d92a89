#!/bin/sh
# usage: count.sh SIZE TIME-WITH-UNIT SMALL-NUMBER [ARGUMENT...]
echo "Sum: $1.$(printf '%s' "${LAST_DIGITS:-000}")"
echo "Rest: $3"
echo "Counting took $2"
echo "Settings: $* with ${OMP_NUM_THREADS:-any} threads"
