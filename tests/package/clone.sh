#!/usr/bin/env bash
# usage: clone.sh BUILD
# What a stranger does with the last commit, without CUDA: runs it, starts a plugin, installs and
# packages it. Then the clone is deleted, and the install and both packages must work alone.
# shellcheck source=tests/setup/check.sh
source "$(dirname "$0")/../setup/check.sh"

[[ -e $checkout/.git ]] || skip "this is not a git checkout"
passes git clone --quiet --depth 1 "file://$checkout" clone
[[ ! -d $checkout/.deps/debs ]] || { mkdir clone/.deps && ln -s "$checkout/.deps/debs" clone/.deps/; }
export CUDACXX=$scratch/no-nvcc
export BREAKEVEN_OPTIONS="-DBREAKEVEN_CUDA=OFF -DBREAKEVEN_TESTS=OFF -DCMAKE_INSTALL_LIBDIR=lib64"
# With the same options as BUILD, the compiler cache already holds most of the object files.
BREAKEVEN_OPTIONS+=$(sed -nE 's/^(BREAKEVEN_(CCACHE|WERROR)):BOOL/ -D\1/p' "$1/CMakeCache.txt" | tr -d '\n')
mkdir elsewhere
cd elsewhere

# main_job HARNESS CONFIGS
main_job() {
    measures "serial openmp" "$1" "$2/sort.ini" --set sizes=100,5000,200k
    passes test -s "$out/report.html"
}

(
    unset OMP_WAIT_POLICY OMP_PROC_BIND # a stranger has not set these
    main_job ../clone/harness ../clone/configs
)
passes ../clone/harness new mine --extends sort
measures "serial qsort mine" mine/run --set sizes=1000 --set variants=serial,qsort,mine,mine-cuda

passes ../clone/scripts/build
passes cmake --install ../clone/build --prefix installed
generators=TGZ
! command -v dpkg-shlibdeps >/dev/null || generators+=";DEB"
passes cpack --config ../clone/build/CPackConfig.cmake -G "$generators" -B "$PWD/packages"
rm -rf ../clone packages/_CPack_Packages

main_job installed/bin/harness installed/share/breakeven/configs

mkdir tarball
tar -xf packages/breakeven-*.tar.gz -C tarball --strip-components=1
main_job tarball/bin/harness tarball/share/breakeven/configs
passes tarball/bin/harness new theirs
measures "serial openmp" theirs/run --set sizes=1000

[[ $generators == *DEB ]] || skip "dpkg-dev is missing, so no .deb was made"
dpkg-deb --extract packages/breakeven_*.deb deb
main_job deb/usr/bin/harness deb/usr/share/breakeven/configs
same "what the .deb depends on" "libc6, libgomp1, libudev1" \
    "$(dpkg-deb --field packages/*.deb Depends | sed 's/ ([^)]*)//g')"
recommends=$(dpkg-deb --field packages/*.deb Recommends)
holds "what it recommends" gnuplot "$recommends"
for package in libhwy libopenblas0-openmp; do
    if [[ $(ldd deb/usr/lib/breakeven/plugins/*.so) =~ \ (/usr)?/lib/[^\ ]*${package%0-*} ]]; then
        holds "what it recommends" "$package" "$recommends"
    fi
done
