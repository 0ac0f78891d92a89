"""Runs the real program on workloads that a test writes. CTest sets BUILD."""

import csv
import json
import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
from importlib.util import find_spec
from pathlib import Path

BUILD = Path(os.environ["BUILD"])
CHECKOUT = Path(__file__).parents[2]
QUICK = ["passes=1", "passes.pause=0s", "refine=no", "max_time=1min", "chart.formats=svg"]

HEADER = """\
import numpy as np
import breakeven as be
"""

RANDOM_FLOATS = """
work = be.Workload("mine", sizes=[100])

@work.inputs
def inputs(size, rng):
    return rng.random(size, dtype=np.float32)
"""


def need(*modules):
    for module in modules:
        if not find_spec(module):
            print(f"Skipped: {module} is missing; scripts/install python has what CI needs")
            sys.exit(77)


class HarnessTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="breakeven python.")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.environment = {**os.environ, "BREAKEVEN_PYTHON": sys.executable}
        self.runs = 0

    def write(self, *parts, name="mine.py"):
        (self.folder / name).write_text(HEADER + "\n".join(map(textwrap.dedent, parts)))

    def harness(self, *arguments, status=0):
        done = subprocess.run(
            [BUILD / "bin/harness", *arguments],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.output = done.stdout
        self.assertEqual(done.returncode, status, self.output)

    def measure(self, *settings, subject="mine.py", status=0, options=()):
        """The rows of results.csv."""
        self.runs += "--resume" not in options
        self.out = self.folder / f"run{self.runs}"
        sets = [word for setting in [*QUICK, *settings] for word in ("--set", setting)]
        self.harness(subject, "--out", self.out, "--quiet", *sets, *options, status=status)
        with open(self.out / "results.csv", newline="") as file:
            return list(csv.DictReader(file))

    def stored(self):
        return [json.loads(line) for line in (self.out / "results.jsonl").read_text().splitlines()]

    def assert_all_ok(self, rows, count):
        self.assertEqual([row["status"] for row in rows], ["ok"] * count, self.output)

    def assert_outcome(self, rows, variant, status, part_of_note=""):
        own = [row for row in rows if row["variant"] == variant]
        self.assertEqual({row["status"] for row in own}, {status}, self.output)
        self.assertIn(part_of_note, own[0]["note"])
