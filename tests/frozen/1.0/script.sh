#!/bin/sh
# A script written for release 1.0: every command, option and exit status.
# usage: script.sh HARNESS PLUGIN-FOLDER
set -eu
harness=$1 plugins=$2 stored=$(dirname "$(realpath "$0")")/run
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

printf '[global]\nplugin = frozen\npasses = 1\nrefine = no\nsizes = 10\nvariants = serial\n[a]\n[b]\n' >two.ini
unset BREAKEVEN_PLUGIN_PATH

exits 0 --help
exits 0 --version
exits 2 --no-such-option
exits 2 two.ini
exits 2 no-such.ini
exits 0 list
exits 0 list frozen --plugin-path "$plugins"
holds grep -q backwards stdout
exits 0 list "$plugins/frozen.so"

exits 0 two.ini --plugin-path "$plugins" --only b --set sizes=7 --set sizes=21 --out first --quiet
holds grep -q '^b,,21,serial,serial,host,ok,' first/results.csv
holds test "$(wc -l <first/results.csv)" = 2
holds grep -q serial stdout

export BREAKEVEN_PLUGIN_PATH="/no/such/folder:$plugins"
exits 0 two.ini --dry-run
holds test ! -e results
exits 0 two.ini
holds test -s results/two-*/results.jsonl
exits 2 two.ini --out first
exits 0 two.ini --out=second --resume
exits 0 two.ini --out second --resume
exits 2 two.ini --set no_such_key=1
exits 1 two.ini --set variants=faulty --set fault=miscount
exits 1 two.ini --set variants=faulty --set fault=hang --set timeout=100ms --only a
exits 0 two.ini --set variants=serial,absent
exits 1 two.ini --set variants=serial,absent --set 'expect=absent beats serial'

exits 0 report second
exits 0 report first second --out joined --set title=Joined
holds test -s joined/report.html
exits 1 report "$stored" --out reported --set baseline=openmp
exits 2 report no-such-folder
exits 1 compare "$stored" "$stored" --threshold 10% --relative-to serial --out compared
exits 0 two.ini --only a --set passes=3 --out third
exits 0 compare third third
exits 2 compare "$stored" first

exits 0 check frozen --plugin-path "$plugins" --set variants=serial --set sizes=10
exits 0 new mine
exits 0 new rival --extends sort
holds test -x mine/run -a -s rival/CMakeLists.txt

# These succeed only with a GPU, but are never a bad command line.
exits 0 machine
exits 01 machine --require cuda
exits 01 two.ini --set variants=cuda --only a --require cuda
exits 01 check frozen --set variants=cuda --set sizes=10 --require cuda --sanitize
exits 01 profile two.ini --set variants=cuda --only a --out profiled --plugin-path "$plugins" --require cuda --quiet
