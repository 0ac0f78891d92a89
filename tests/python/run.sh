#!/usr/bin/env bash
# usage: run.sh COMMAND...
# Runs a test with what `scripts/install python` has installed, if it has.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

if ! have python3; then
    echo "Skipped: python3 is missing"
    exit 77
fi
PYTHONPATH=$python_tools${PYTHONPATH:+:$PYTHONPATH} exec "$@"
