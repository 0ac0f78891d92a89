"""usage: against_timeit.py HARNESS [PASSES]

Prints how the harness's times for some NumPy functions differ from timeit's. A busy machine changes
speed from second to second, so timeit runs inside a second variant. The two then take turns in one
process, on the same inputs, and each pass gives one ratio.

timeit is used in two ways. Usually it repeats one input, and the CPU's branch predictor then learns
a sort of that input. So it also goes through many inputs in turn, too many to be learnt.
"""

import functools
import json
import math
import os
import subprocess
import sys
import tempfile
import timeit
from collections import defaultdict
from pathlib import Path
from statistics import median

import numpy as np

SIZES = [10, 1000, 30_000, 1_000_000]
FUNCTIONS = {"add": lambda x: x + x, "sum": np.sum, "exp": np.exp, "sort": np.sort}


@functools.cache
def many_inputs(size):
    count = min(256, math.ceil(500_000 / size))
    return list(np.random.default_rng(size).random((count, size), dtype=np.float32))


def seconds_by_timeit(statement, setup, given):
    timer = timeit.Timer(statement, setup, globals={"given": given})
    number = max(1, round(100e-6 / min(timer.repeat(2, 1))))
    return timer.timeit(number) / number


def workload(name, log):
    import breakeven

    function = FUNCTIONS[name]
    work = breakeven.Workload(name, sizes=SIZES)
    work.inputs(lambda size, rng: rng.random(size, dtype=np.float32))
    work.serial(function, name="numpy")

    @work.serial
    def under_timeit(x):
        inputs = many_inputs(len(x))
        one = seconds_by_timeit("f(x)", "f, x = given", (function, x))
        every = seconds_by_timeit("for x in xs: f(x)", "f, xs = given", (function, inputs))
        with open(log, "a") as file:
            print(os.getpid(), len(x), one, every / len(inputs), file=file)
        return function(x)

    return work


def compare(harness, name, passes, folder):
    path, log = folder / "trial.py", folder / "timeit.log"
    path.write_text(
        f"import sys\nsys.path.append({str(Path(__file__).parent)!r})\nimport against_timeit\n"
        f"work = against_timeit.workload({name!r}, {str(log)!r})\n"
    )
    settings = [f"passes={passes}", "passes.pause=0s", "max_time=1min", "refine=no"]
    options = [word for setting in settings for word in ("--set", setting)]
    subprocess.run([harness, path, "--out", folder, *options], check=True, capture_output=True)

    lines = map(json.loads, (folder / "results.jsonl").read_text().splitlines())
    records = [line for line in lines if line.get("variant") == "numpy" and line.get("pass")]
    logged = defaultdict(lambda: defaultdict(list))  # by size, then by worker
    for worker, size, *seconds in map(str.split, log.read_text().splitlines()):
        logged[int(size)][worker].append([float(text) for text in seconds])
    for size in SIZES:
        ours = [median(record["samples"]) for record in records if record["size"] == size]
        passes_of_timeit = list(logged[size].values())[1:]  # the first worker is the pilot's
        assert len(ours) == len(passes_of_timeit)
        print(f"{name:5} {size:8}", end="")
        for way in (0, 1):
            theirs = [median(times[way] for times in one_pass) for one_pass in passes_of_timeit]
            gap = median(a - b for a, b in zip(ours, theirs))
            share = median(a / b - 1 for a, b in zip(ours, theirs))
            print(f" {1e6 * median(theirs):9.2f} us {1e6 * gap:+8.2f} us {share:+7.1%}", end="")
        print()


def main(harness, passes="25"):
    print("Each group has timeit's time, and then how the harness's differs from it.")
    print(f"{'size':>14} {'one input, repeated':>32} {'many inputs in turn':>32}")
    for name in FUNCTIONS:
        with tempfile.TemporaryDirectory() as folder:
            compare(harness, name, passes, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
