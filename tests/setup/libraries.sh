#!/usr/bin/env bash
# Which installed libraries the build accepts: their versions, their run paths, and where a toolkit
# keeps CUPTI.
# shellcheck source=tests/setup/check.sh
source "$(dirname "$0")/check.sh"

mkdir -p project prefix/{include,lib} cuda/{bin,include,extras/CUPTI/include}
touch prefix/lib/libsample.a
cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(Finder NONE)
set(CMAKE_FIND_LIBRARY_PREFIXES lib)
set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
include("$checkout/cmake/FindLibraries.cmake")

breakeven_find_library(whole sample.h LIBRARIES sample OLDEST 2.13 VERSION_MACROS WHOLE)
breakeven_find_library(parts sample.h LIBRARIES sample OLDEST 2.13 VERSION_MACROS MAJOR MINOR)
breakeven_find_library(function sample.h LIBRARIES sample OLDEST 2.13 DECLARES sample_new)

# What CMake 3.22 makes of a toolkit: the library is there, but not always its header's folder.
set(CUDAToolkit_BIN_DIR "$scratch/cuda/bin")
set(CUDAToolkit_INCLUDE_DIRS "$scratch/cuda/include")
add_library(CUDA::cupti INTERFACE IMPORTED)
breakeven_find_cupti()

add_custom_target(peer)
set_property(TARGET peer PROPERTY LINK_LIBRARIES deps::inside /usr/lib/libm.so "$scratch/b/libb.so.2")
add_library(deps::inside INTERFACE IMPORTED)
target_link_libraries(deps::inside INTERFACE "$scratch/project/a/liba.so" "$scratch/project/c/libc.a")
set(CMAKE_C_IMPLICIT_LINK_DIRECTORIES /usr/lib)
set_property(TARGET peer PROPERTY INSTALL_RPATH /unpacked)
breakeven_add_library_run_paths(peer)
get_property(run_path TARGET peer PROPERTY INSTALL_RPATH)
message(STATUS "run path <\${run_path}>")

foreach(name whole parts function cupti)
  if(TARGET deps::\${name})
    message(STATUS "accepted \${name}")
  endif()
endforeach()
END
! command -v ninja >/dev/null || export CMAKE_GENERATOR=Ninja

# accepts WHAT EXPECTED
accepts() {
    rm -rf build
    passes cmake -S project -B build -DCMAKE_PREFIX_PATH="$scratch/prefix"
    same "$1" "$2" "$(sed -n 's/^-- accepted //p' <<<"$output" | xargs)"
}

printf '#define %s\n' 'WHOLE "2.13.1"' 'MAJOR 2' 'MINOR 13' 'sample_new()' >prefix/include/sample.h
accepts "the oldest version" "whole parts function"
holds "own libraries first" "run path <$scratch/b;$scratch/project/a;/unpacked>" "$output"
holds "a toolkit with no CUPTI" "the toolkit has no CUPTI" "$output"

printf '#define %s\n' 'WHOLE "2.9"' 'MAJOR 2' 'MINOR 9' >prefix/include/sample.h
accepts "a version that is too old" ""
holds "the reason" "it is version 2.9, and 2.13 or later is needed" "$output"
holds "the reason" "it lacks sample_new" "$output"

touch prefix/include/cupti.h
accepts "a cupti.h outside the toolkit" ""
touch cuda/extras/CUPTI/include/cupti.h
accepts "a toolkit from a runfile" cupti
mv cuda/extras/CUPTI/include/cupti.h cuda/include
accepts "a toolkit from packages" cupti

# Both the user's prefix and .deps/ hold a Highway.
for folder in prefix both/.deps/root/usr; do
    mkdir -p "$folder"/{include/hwy/contrib/sort,lib}
    touch "$folder"/{include/hwy/{base.h,highway.h,contrib/sort/vqsort.h},lib/libhwy{,_contrib}.a}
    printf '#define %s\n' 'HWY_MAJOR 1' 'HWY_MINOR 4' >"$folder/include/hwy/base.h"
done
# This Fetch.cmake hides the real one, so that nothing is downloaded.
printf 'function(breakeven_fetch_%s)\nendfunction()\n' jansson hwloc >both/Fetch.cmake
cat >both/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(Both NONE)
set(CMAKE_FIND_LIBRARY_PREFIXES lib)
set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(CMAKE_MODULE_PATH "$scratch/both" "$checkout/cmake")
set(BREAKEVEN_HAVE_CXX ON)
set(BREAKEVEN_TESTS OFF)
include(Dependencies)
message(STATUS "Highway <\${hwy_LIBRARY}>")
END
passes env CMAKE_PREFIX_PATH="$scratch/prefix" cmake -S both -B both/own
holds "the user's library" "Highway <$scratch/prefix/lib/libhwy.a>" "$output"
passes env -u CMAKE_PREFIX_PATH cmake -S both -B both/unpacked
holds "the unpacked library" "Highway <$scratch/both/.deps/root/usr/lib/libhwy.a>" "$output"
