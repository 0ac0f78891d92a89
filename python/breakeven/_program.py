"""Finds the C program, and is the `harness` command that pip installs."""

from __future__ import annotations

import os
import signal
import sys
from pathlib import Path


def program() -> Path:
    package = Path(__file__).absolute().parent
    places = [
        package / "_prefix/bin/harness",  # pip's install
        package / "../../../../bin/harness",  # CMake's, in lib/breakeven/python/breakeven
        package / "../../harness",  # a checkout's launcher
    ]
    for place in places:
        if Path(os.path.normpath(place)).is_file():
            return Path(os.path.normpath(place))
    raise FileNotFoundError(f"the program `harness` is missing from {package}: install it again")


def main() -> None:
    # Whoever types venv/bin/harness without activating anything means that venv's Python.
    if not any(map(os.getenv, ["BREAKEVEN_PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX"])):
        os.environ["BREAKEVEN_PYTHON"] = sys.executable
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(program(), sys.argv)
