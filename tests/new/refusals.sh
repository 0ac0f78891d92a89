#!/usr/bin/env bash
# usage: refusals.sh HARNESS
# What `harness new` refuses: it names the cause and writes nothing.
# shellcheck source=tests/setup/check.sh
source "$(dirname "$0")/../setup/check.sh"
harness=$1

# refuses CAUSE ARGUMENT...
refuses() {
    local status=0 before message
    before=$(find .)
    message=$("$harness" new "${@:2}" 2>&1) || status=$?
    same "the status of new ${*:2} ($message)" 2 "$status"
    holds "new ${*:2}" "$1" "$message"
    same "the files after new ${*:2}" "$before" "$(find .)"
}

refuses "needs a name"
refuses "one argument too many" one two
for name in '' Upper 2d _x 'a b' a/b .. 'a"b' "$(printf 'x%.0s' {1..41})"; do
    refuses "cannot name a plugin" "$name"
done
refuses "c, c++, fortran, python" mine --language cobol
refuses "an extension starts in C" mine --language fortran --extends vecadd
refuses "CMake" all
refuses "defaults" global
refuses "plugins/vecadd.so" vecadd

mkdir folder
echo kept >file
ln -s nowhere link
for name in folder file link; do
    refuses "exists already" "$name"
done
same "the file in the way" kept "$(<file)"

refuses 'did you mean "sort"' mine --extends srot
refuses "use --extends sort" mine --extends sort-qsort
refuses "absent.so" mine --extends ./absent.so
refuses "taken by a variant" serial --extends sort
refuses "sort-qsort.so" qsort --extends sort
refuses "headline" best-gpu --extends sort
refuses "headline" best-serial --extends sort
cp "${harness%/bin/*}/lib/breakeven/plugins/vecadd.so" renamed.so
refuses "name it vecadd.so" mine --extends ./renamed.so
mv renamed.so vecadd.so
passes "$harness" new mine --extends ./vecadd.so
refuses "exists already" mine
