#!/usr/bin/env python3
"""Counts how often `harness compare` passes an unchanged plugin, and catches a 10% slowdown.

Given a case, makes one trial of it and keeps the runs in the folder. Otherwise prints the table for
all the trials there. Exits with 1 if a case of fixed cost misses 19 in 20.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CASES = {
    "2-points": "sizes = 10000",
    "8-points": "sizes = 10000..80000",
    "100-points": "sizes = 10000..14900 +100\nmax_time = 100ms",
    "tight": "sizes = 10000..80000\ntight = 1",
}
CHANGES = {
    "unchanged": {},
    "slower": {"STEADY_SLOWDOWN": "1.1"},
    "slower-at-one-size": {"STEADY_SLOWDOWN": "1.1", "STEADY_SIZE": "10000"},
}
GATES = {"plain": [], "relative": ["--relative-to", "theirs"]}
TARGET = 19 / 20


def harness(build: Path, words: list[str | Path], change: dict[str, str]) -> int:
    without_gnuplot = {**os.environ, **change, "PATH": ""}
    done = subprocess.run(
        [build / "bin" / "harness", *words], env=without_gnuplot, capture_output=True
    )
    if done.returncode not in (0, 1):
        sys.exit(done.stderr.decode())
    return done.returncode


def make_trial(build: Path, folder: Path, case: str) -> None:
    trial = Path(tempfile.mkdtemp(prefix=f"{case}.", dir=folder))
    config = trial / "steady.ini"
    config.write_text(f"[steady]\nrefine = no\n{CASES[case]}\n")
    plugins = build / "tests" / "compare"
    for name, change in {"old": {}, **CHANGES}.items():
        if harness(build, [config, "--plugin-path", plugins, "--out", trial / name], change):
            sys.exit(f"the run in {trial / name} failed")
    (trial / "done").touch()


def is_right(build: Path, trial: Path, change: str, gate: str) -> bool:
    words: list[str | Path] = ["compare", trial / "old", trial / change, "--out", trial]
    return harness(build, [*words, *GATES[gate]], {}) == (change != "unchanged")


def print_table(build: Path, folder: Path) -> bool:
    met = True
    print(f"{'':22}" + "".join(f"{change:>20}" for change in CHANGES))
    for case in CASES:
        trials = [done.parent for done in folder.glob(f"{case}.*/done")]
        for gate in GATES if trials else ():
            right = [
                sum(is_right(build, trial, change, gate) for trial in trials) for change in CHANGES
            ]
            print(f"{case:12}{gate:10}" + "".join(f"{f'{n} of {len(trials)}':>20}" for n in right))
            has_fixed_cost = case != "tight"
            met &= not has_fixed_cost or min(right[:2]) >= TARGET * len(trials)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("case", nargs="?", choices=CASES)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    if args.case:
        make_trial(args.build.resolve(), args.folder, args.case)
        return 0
    return 0 if print_table(args.build.resolve(), args.folder) else 1


if __name__ == "__main__":
    sys.exit(main())
