#!/usr/bin/env bash
# usage: opencl.sh HARNESS PLUGIN
# The OpenCL example runs on a real driver, which in CI is PoCL.
# shellcheck source=tests/setup/check.sh
source "$(dirname "$0")/../setup/check.sh"
harness=$1 plugin=$2

printf '[opencl]\nplugin = %s\nsizes = 1, 1000\nchart.formats = svg\n' "$plugin" >opencl.ini
passes "$harness" opencl.ini --dry-run
[[ $output != *"pageable (skipped"* ]] || skip "OpenCL or its driver is missing"

measures "serial opencl" "$harness" opencl.ini --set variants=serial,opencl
holds "the answer" "(OpenCL" "$output"
same "its verified sizes" 2 "$(grep -c ',opencl,gpu,pageable,ok,' "$out/results.csv")"
holds "the sides" ",best-gpu,pageable,best-cpu," "$(<"$out/crossovers.csv")"

mkdir no-drivers
OCL_ICD_VENDORS=$scratch/no-drivers OCL_ICD_FILENAMES='' \
    measures serial "$harness" opencl.ini --set variants=serial,opencl
holds "with no driver" "found no device" "$(<"$out/results.csv")"
