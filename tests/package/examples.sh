#!/usr/bin/env bash
# usage: examples.sh BUILD
# Each installed example, copied away, builds against the installed package and runs.
# shellcheck source=tests/setup/check.sh
source "$(dirname "$0")/../setup/check.sh"

passes cmake --install "$1" --prefix "$scratch/prefix"
PATH=$scratch/prefix/bin:$PATH

# The folder's name differs from run to run, so ccache must go by the paths within it.
if command -v ccache >/dev/null; then
    export CMAKE_{C,CUDA}_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$scratch CCACHE_DEPEND=1
fi

# Finding the toolkit takes seconds, so one project does it for all the examples' CUDA code.
mkdir all
printf '%s\n' 'cmake_minimum_required(VERSION 3.22)' 'project(all C)' \
    'find_package(Breakeven REQUIRED)' 'unset(BREAKEVEN_PLUGIN_FOLDER)' >all/CMakeLists.txt

for project in "$checkout"/examples/*/CMakeLists.txt; do
    name=$(basename "${project%/*}")
    cp -r "prefix/share/doc/breakeven/examples/$name" .
    passes cmake -S "$name" -B "$name/build" -DBREAKEVEN_CUDA=OFF
    passes cmake --build "$name/build"
    # The largest sizes take seconds, and the test `examples` runs them already.
    fewer=()
    [[ ! $name =~ compact|lsd|spmv|sum ]] || fewer=(--set 'sizes=256, 16Ki')
    for config in "$name"/*.ini; do
        out=$config.out
        passes harness "$config" --out "$out" --quiet --set passes=1 --set refine=no \
            --set max_time=20ms --set passes.time=500us --set chart.formats=svg "${fewer[@]}"
        [[ $(measured) ]] || same "the variants measured by $config" some none
        echo "$config: $(measured)"
    done
    echo "add_subdirectory(../$name $name)" >>all/CMakeLists.txt
done

# ccache goes by the path within the folder for nvcc's -I, but not for its -isystem.
passes cmake -S all -B all/build -DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON
passes cmake --build all/build --parallel "$(nproc)"
