#!/usr/bin/env bash
# usage: new.sh HARNESS
# A new Python project runs as it is written.
# shellcheck source=tests/setup/check.sh
source "$(dirname "$0")/../setup/check.sh"
export CUDA_VISIBLE_DEVICES=

passes "$1" new my-work --language python
holds "where the code goes" "my-work.py" "$output"
measures numpy my-work/run --set sizes=300
