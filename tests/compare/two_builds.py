#!/usr/bin/env python3
"""Counts the false alarms and the misses of `harness compare CONFIG.ini OLD.so NEW.so`.

The old build is the bundled plugin. The new one is linked from the same objects and delay.c, which
makes the serial variant 0% or 10% slower and moves all the code. It needs a build without CUDA.
Exits with 1 on more than 1 false alarm, or 2 misses, in 30.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SIZES = {"vecadd": "128k, 256k", "sort": "32k, 64k"}
MOST_WRONG_IN_30 = {0: 1, 10: 2}  # by the percentage planted


def link(build: Path, folder: Path, plugin: str, percent: int) -> Path:
    objects = sorted((build / "plugins" / plugin / "CMakeFiles" / f"{plugin}.dir").rglob("*.o"))
    library = folder / f"{plugin}-{percent}.so"
    run = f"{plugin}_serial"
    flags = ["-O2", "-shared", "-fPIC", "-fopenmp", f"-I{HERE.parents[1] / 'include'}"]
    planted = [f"-DRUN={run}", f"-DPERCENT={percent}", f"-Wl,--wrap={run}", str(HERE / "delay.c")]
    subprocess.run(["cc", *flags, *planted, *objects, "-lm", "-o", library], check=True)
    return library


def is_regression(build: Path, config: Path, old: Path, new: Path, out: Path) -> bool:
    """A trial that is in `out` already is judged again, and not measured again."""
    done = subprocess.run(
        [build / "bin" / "harness", "compare", config, old, new, "--out", out, "--resume"],
        env={**os.environ, "PATH": ""},  # without gnuplot
        capture_output=True,
        text=True,
    )
    if done.returncode not in (0, 1) or "FAILING" in done.stdout:
        sys.exit(done.stdout + done.stderr)
    (out / "verdict.txt").write_text(done.stdout)
    return done.returncode == 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path, help="where the runs are kept")
    parser.add_argument("--trials", type=int, default=30)
    parser.add_argument("--plugin", choices=SIZES, action="append")
    args = parser.parse_args()
    build, folder = args.build.resolve(), args.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    met = True
    for plugin in args.plugin or SIZES:
        config = folder / f"{plugin}.ini"
        config.write_text(
            f"[{plugin}]\nsizes = {SIZES[plugin]}\nvariants = serial, openmp\npasses.pause = 0s\n"
        )
        old = build / "lib" / "breakeven" / "plugins" / f"{plugin}.so"
        for percent, most_wrong in MOST_WRONG_IN_30.items():
            new = link(build, folder, plugin, percent)
            alarms = sum(
                is_regression(build, config, old, new, folder / f"{plugin}-{percent}-{trial}")
                for trial in range(args.trials)
            )
            print(f"{plugin}, {percent}% slower: a regression in {alarms} of {args.trials}")
            wrong = args.trials - alarms if percent else alarms
            met &= wrong * 30 <= most_wrong * args.trials
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
