#!/usr/bin/env bash
# usage: old_cpu.sh BUILD
# The installed program runs every bundled CPU variant on two emulated processors: one with no SSE4
# or AVX, and one with AVX2 but no AVX-512.
# shellcheck source=tests/setup/check.sh
source "$(dirname "$0")/../setup/check.sh"

[[ $(uname -m) == x86_64 ]] || skip "this is not an x86-64 machine"
command -v qemu-x86_64 >/dev/null || skip "qemu is missing: run scripts/install qemu"
passes cmake --install "$1" --prefix "$scratch/prefix" --strip
export XDG_CACHE_HOME=$scratch/cache CUDA_VISIBLE_DEVICES=

# Nothing here reads the charts or the ceilings. An emulator needs 20 s for the ceilings, so the real
# processor measures them, and the later runs find them in the cache.
stand_in tools/gnuplot 'exit 0'
passes prefix/bin/harness machine

# One config holds every workload, since the emulator translates the harness anew in each process.
declare -A variants_of
every_key=$'keys = u32, u64, f32\npairs = no, yes'
for folder in "$checkout"/plugins/*/; do
    name=$(basename "$folder")
    variants=$(prefix/bin/harness list "$name" | awk '
        /^    [a-z0-9_-]+( \*)? +(serial|openmp)( |$)/ { if (last) print last; last = $1 }
        /^ +unavailable:/ && previous ~ "^    " last " " { last = "" }
        { previous = $0 }
        END { print last }' | xargs)
    [[ $variants ]] || continue
    # OpenBLAS obeys this setting even on a processor that lacks the core's instructions.
    if [[ $name =~ gemm|factor && ${OPENBLAS_CORETYPE:-} ]]; then
        echo "$name: OpenBLAS is left out, since OPENBLAS_CORETYPE is set for the real processor"
        variants=$(xargs -n 1 <<<"$variants" | grep -Ev '^(openblas|lapack)' | xargs)
    fi
    case $name in
    factor) problems=$'sizes = 40\nbatch = 2' ;;
    fft) problems='sizes = 64' ;;
    gemm) problems=$'sizes = 5, 130\nk = 35\nactivation = none, gelu' ;;
    ilp | stream | divergence) problems=$'sizes = 1024\niterations = 19' ;;
    sort) problems=$'sizes = 20, 3000\n'$every_key ;;
    *) problems='sizes = 1024' ;;
    esac
    printf '[%s]\nvariants = %s\n%s\n' "$name" "$variants" "$problems" >>config.ini
    variants_of[$name]=$variants
done
# The sort has other code for more keys than its workspace holds, and shares them among threads.
printf '[split]\nplugin = sort\nvariants = serial, openmp\nsizes = 45k\n%s\n' "$every_key" >>config.ini

# A program that an emulated one starts would run on the real processor.
for program in prefix/bin/harness prefix/lib/breakeven/worker; do
    mv "$program" "$program.real"
    # shellcheck disable=SC2016
    stand_in "$program" 'exec qemu-x86_64 -cpu "$CPU" "$0.real" "$@" 2>/dev/null'
done
harness=$scratch/prefix/bin/harness

# The emulator must refuse what the processor lacks, or this test could not fail.
export CPU=core2duo
passes "$harness" new modern
passes cc -O3 -mavx2 -fopenmp -shared -fPIC -Iprefix/include modern/plugin.c -o modern.so
holds "code for AVX2" "Illegal instruction" \
    "$("$harness" modern/modern.ini --set plugin=./modern.so --set sizes=100 --set passes=1 || true)"

for CPU in core2duo Haswell; do
    measures "${variants_of[*]}" "$harness" config.ini
    for name in "${!variants_of[@]}"; do
        same "the variants of $name on $CPU" "$(xargs -n 1 <<<"${variants_of[$name]}" | sort | xargs)" \
            "$(measured "$name")"
        echo "$CPU, $name: ${variants_of[$name]}"
    done
done
