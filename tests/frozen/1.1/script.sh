#!/bin/sh
# A script written for release 1.1: every command, option and exit status that it added, and a
# program that uses rule.h.
# usage: script.sh HARNESS PLUGIN-FOLDER C-COMPILER
set -eu
harness=$1 plugins=$2 compiler=$3 stored=$(dirname "$(realpath "$0")")/run
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# exits STATUSES ARGUMENT...; without gnuplot, which only takes time.
exits() {
    wanted=$1 status=0
    shift
    PATH='' "$harness" "$@" >stdout 2>stderr || status=$?
    case $wanted in *$status*) return ;; esac
    cat stdout stderr
    echo "harness $*: exit status $status, and not $wanted"
    exit 1
}

holds() {
    "$@" || { echo "no longer true: $*" && exit 1; }
}

# begins FILE COLUMNS
begins() {
    case $(head -n 1 "$1" | tr -d '\r'), in "$2",*) return ;; esac
    echo "$1 no longer begins with $2"
    exit 1
}

printf '[global]\npasses = 1\npasses.time = 100us\nrefine = no\nvariants = serial, rounded\n[additions]\n' >one.ini
export BREAKEVEN_PLUGIN_PATH="$plugins"

exits 0 one.ini --set variants=serial,openmp --out first --full --debug
holds test -s stderr
exits 2 one.ini --set sizes=17
exits 0 one.ini --set variants=serial,openmp --out first --resume --set title=Another

exits 0 validate first --points 2 --seed 5 --only additions --out tried --plugin-path "$plugins"
begins tried/validation.csv benchmark,params,size,timing,variant,tuning,status,chosen,loss,loss_low,loss_high,median_s,passes
holds grep -q ',yes,' tried/validation.csv
exits 01 validate first --points 1 --require cuda
exits 2 validate no-such-folder

exits 0 compare one.ini "$plugins/additions.so" "$plugins/additions.so" --set variants=serial \
    --set sizes=16 --set passes=6 --set passes.pause=0s --threshold 1000% --out builds

exits 0 new in-c --language c
exits 0 new in-cpp --language c++
exits 0 new in-fortran --language fortran
exits 0 new in-python --language python
holds test -x in-cpp/run -a -x in-fortran/run -a -x in-python/run

exits 1 report "$stored" --out reported --full --set chart.legend=no --set chart.timings=staged
exits 01 report "$stored" --out predicted --set link.speed=12GB/s --set link.calls=10
holds grep -q predicted_for predicted/results.csv
holds grep -q '"predicted_for"' predicted/rule.json

cat >main.c <<'END'
#include "reported/rule.h"
#include <string.h>

int main(void)
{
    const rule_timing timings[] = {RULE_HOST,   RULE_KERNEL,   RULE_GRAPH,
                                   RULE_PINNED, RULE_RESIDENT, RULE_STAGED,
                                   RULE_PAGEABLE, RULE_SELF_REPORTED, RULE_PROCESS};
    const rule_choice threads = rule_sweep(timings[0], 262144, 8);
    return !(rule_sweep(RULE_STAGED, 64, 1).id == RULE_SWEEP_SERIAL &&
             rule_sweep(RULE_RESIDENT, 262144, 8).id == RULE_SWEEP_CUDA &&
             rule_sweep(RULE_PINNED, 64, 1).id == RULE_NONE &&
             strcmp(threads.variant, "openmp") == 0 && strcmp(threads.tuning, "piece=4096") == 0);
}
END
holds "$compiler" -std=c99 -pedantic-errors main.c -o use-rule
holds ./use-rule
