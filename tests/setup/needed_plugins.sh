#!/usr/bin/env bash
# usage: needed_plugins.sh HARNESS
# Which plugins the launcher builds for a command line, when none is built yet.
# shellcheck source=tests/setup/check.sh
source "$(dirname "$0")/check.sh"

built=${1%/bin/*}/lib/breakeven
mkdir -p build/bin build/lib/breakeven/plugins "in here" theirs
cp "$1" build/bin/
cp "$built/worker" build/lib/breakeven/
cp "$built/plugins/sort-qsort.so" "in here/mine.so"
cp "$built/plugins/sort-qsort.so" theirs/theirs.so
all="gemm gemm-cublas sort sort-cub sort-vqsort vecadd"

# needs EXPECTED ARGUMENT...
needs() {
    same "harness ${*:2}" "$1" "$(build/bin/harness --needed-of="$all" "${@:2}" | xargs)"
}

# config_needs EXPECTED TEXT [ARGUMENT...]
config_needs() {
    printf '%b' "$2" >"in here/a.ini"
    needs "$1" "in here/a.ini" "${@:3}"
}

config_needs "sort" '[global]\npasses = 1\n[sort]\nsizes = 1k\n'
config_needs "sort vecadd" '\xef\xbb\xbf[Sort]\r\n[ vecadd ] ; two\r\n'
config_needs "vecadd" '[gemm]\n  Plugin: "vecadd" # not sort\n'
config_needs "sort sort-cub" '[sort]\nvariants = serial,\n  CUB ; not vqsort\n'
config_needs "sort sort-vqsort" '[sort]\n' --set variants=vqsort --out gemm
config_needs "gemm" '[mine]\n' --set=plugin=gemm
config_needs "sort sort-cub" '[a]\nplugin = sort-cub\n'
config_needs "sort sort-cub" '[a]\nplugin = mine.so\nvariants = mine, cub\n'
config_needs "sort" '[theirs]\n' --plugin-path theirs
config_needs "sort" '[srot]\n'
config_needs "" '[nothing-like-it]\n'
config_needs "" '[sort]\n' --help

needs "$all" list
needs "$all" <(echo '[sort]')
needs "gemm gemm-cublas" list gemm
needs "gemm gemm-cublas" --quiet list gemm
needs "sort" check sort
needs "sort sort-cub" check sort-cub --sanitize
needs "sort sort-cub" check theirs --plugin-path theirs --set variants=cub
needs "" new srot
needs "vecadd" new vecadd
needs "gemm gemm-cublas" new mine --extends gemm
needs "" report sort
needs "" machine
needs "" absent.ini --set
needs ""

touch build/lib/breakeven/plugins/{sort-cub,gemm-cublas}.so
config_needs "sort sort-cub" '[sort]\n'
