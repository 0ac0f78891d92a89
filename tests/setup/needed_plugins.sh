#!/usr/bin/env bash
# Which plugins the launcher builds for a command line.
# shellcheck source=tests/setup/check.sh
source "$(dirname "$0")/check.sh"

export BREAKEVEN_BUILD=$scratch/build
# shellcheck disable=SC2016
stand_in build/bin/harness 'case $2 in "in here/mine.so") echo "harness: $2 extends sort: no such plugin" ;;
    theirs) echo "gemm: Multiplies" ;; esac'
printf '%s\n' gemm gemm-cublas sort sort-cub sort-vqsort vecadd >build/plugins.txt

# needs EXPECTED ARGUMENT...
needs() {
    same "harness ${*:2}" "$1" "$("$checkout/scripts/needed-plugins" "${@:2}" | xargs)"
}

# config_needs EXPECTED TEXT [ARGUMENT...]
config_needs() {
    printf '%b' "$2" >"in here/a.ini"
    needs "$1" "in here/a.ini" "${@:3}"
}

mkdir "in here"
config_needs "sort" '[global]\npasses = 1\n[sort]\nsizes = 1k\n'
config_needs "sort vecadd" '\xef\xbb\xbf[Sort]\r\n[ vecadd ] ; two\r\n'
config_needs "vecadd" '[gemm]\n  Plugin: "vecadd" # not sort\n'
config_needs "sort sort-cub" '[sort]\nvariants = serial,\n  CUB ; not vqsort\n'
config_needs "sort sort-vqsort" '[sort]\n' --set variants=vqsort --out gemm
config_needs "gemm" '[mine]\n' --set=plugin=gemm
config_needs "sort sort-cub" '[a]\nplugin = sort-cub\n'
config_needs "sort sort-cub" '[a]\nplugin = mine.so\nvariants = mine, cub\n'
config_needs "gemm" '[theirs]\n'
config_needs "sort" '[srot]\n'
config_needs "" '[nothing-like-it]\n'
config_needs "" '[sort]\n' --help

all=$(xargs <build/plugins.txt)
needs "$all" list
needs "$all" <(echo '[sort]')
needs "gemm gemm-cublas" list gemm
needs "gemm gemm-cublas" --quiet list gemm
needs "sort" check sort
needs "sort sort-cub" check sort-cub --sanitize
needs "gemm" check theirs
needs "" new srot
needs "vecadd" new vecadd
needs "gemm gemm-cublas" new mine --extends gemm
needs "" report "in here/a.ini"
needs "" absent.ini --set
needs ""

mkdir -p build/lib/breakeven/plugins
touch build/lib/breakeven/plugins/{sort-cub,gemm-cublas}.so
config_needs "sort sort-cub" '[sort]\n'
