#!/usr/bin/env bash
# usage: projects.sh HARNESS cpu|gpu
# Each kind of project builds, passes and charts as it is written, by the command that it prints.
# shellcheck source=tests/setup/check.sh
source "$(dirname "$0")/../setup/check.sh"
harness=$1 mode=$2

if [[ $mode == gpu ]]; then
    ! "$harness" list vecadd | grep 'CUDA variants cannot run' || skip "there is no GPU"
else
    export CUDACXX=$scratch/no-nvcc CUDA_VISIBLE_DEVICES=
fi
mkdir "it's, (here)"
cd "it's, (here)"

# works CPU-VARIANTS GPU-VARIANTS NAME [OPTION...]: writes a project, and runs those variants.
works() {
    local name=$3 expected=$1 variants="$1 $2"
    [[ $mode == cpu ]] || expected=$variants
    passes "$harness" new "${@:3}"
    same "the command" "  $name/run" "${output##*$'\n'}"
    same "at most 80 lines" 1 $(($(cat "$name"/*.{c,cu} "$name"/*.h 2>/dev/null | wc -l) <= 80))
    same "marks left unfilled" "" "$(grep -rE '@[A-Z]+@' "$name" || true)"
    measures "$expected" "$name/run" --set sizes=1,33,300 --set "variants=$(xargs <<<"$variants")"
    passes compgen -G "$out/charts/*.gp"
    passes "$name/run" --dry-run
}

works "serial openmp" cuda test
passes "$harness" check test/build/test.so

for base in sort gemm vecadd; do
    works "serial my-$base" "cuda my-$base-cuda" "my-$base" --extends "$base"
    passes "$harness" check "my-$base/build/my-$base.so"
done
holds "the race" "serial, openmp, cuda, cub, qsort, vqsort, my-sort, my-sort-cuda" \
    "$(<my-sort/my-sort.ini)"

# A project may move, even to where CMake cannot go.
project=my-vecadd
for folder in 'a "quoted" folder' "a\$b|c:[d"; do
    mkdir "$folder"
    mv "$project" "$folder"/
    project=$folder/my-vecadd
    measures my-vecadd "$project/run" --set sizes=33 --set variants=my-vecadd
done

# A change is rebuilt, and a wrong one is caught.
sed -i 's/shift < 32/shift < 16/' my-sort/plugin.c
my-sort/run --set sizes=300 --set passes=1 --set variants=my-sort --out half &>/dev/null || true
holds "a sort of two bytes in four" ",wrong," "$(<half/results.csv)"

# A workload with no template, and one of the user's own, get a skeleton that lists the buffers.
works "serial" "" my-ilp --extends ilp
works "serial" "cuda" faster --extends test/build/test.so
holds "the skeleton" "1,000 x float" "$(<faster/plugin.c)"
sed -i -e '/\.unavailable = "write run_cpu/c },' -e '1a #include "../test/routine.h"' \
    -e '/be_fail/c for (size_t i = 0; i < call->size; i++)\
        ((float *)be_data(call, "y"))[i] = routine(((float *)be_data(call, "x"))[i]);' faster/plugin.c
measures "faster" faster/run --set variants=faster,faster-cuda
