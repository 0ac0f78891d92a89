#!/usr/bin/env bash
# usage: run.sh COMMAND...
# Runs a test with what `scripts/install python` has installed, if it has. Each needs NumPy.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

export PYTHONPATH=$python_tools${PYTHONPATH:+:$PYTHONPATH}
if ! python3 -c 'import numpy' 2> /dev/null; then
    echo "Skipped: python3 or NumPy is missing; scripts/install python has what CI needs"
    exit 77
fi
exec "$@"
