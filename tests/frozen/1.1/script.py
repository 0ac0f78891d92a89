"""A script written for release 1.1: the Python module, and the rule.py of the stored run.

usage: script.py, with the module `breakeven` on the path
"""

import importlib.util
import json
import os
import shutil
import tempfile
from pathlib import Path

import numpy as np

import breakeven as be

HERE = Path(__file__).absolute().parent
QUICK = {"passes": 1, "refine": False, "passes.time": "100us", "chart.formats": "svg"}


def raises(kind, function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except kind:
        return True
    return False


def run_a_file():
    results = be.run(
        HERE / "workload.py",
        QUICK,
        out="file",
        quiet=True,
        sizes=[8, 13],
        variants=["plain", "scribbler", "pieced", "mistaken"],
        dtype=["float16", "complex64"],
        negate=True,
        pieces=[1, 2],
    )
    assert isinstance(results, be.Results) and results.folder == Path("file").absolute()
    passed = [row for row in results.table() if row["status"] == "ok"]
    assert len(passed) == 2 * 4, results.table()
    assert {row["backend"] for row in passed if row["variant"] == "pieced"} == {"openmp"}
    assert all(row["size"] == 8 and row["median_s"] > 0 for row in passed)
    assert {row["unit"] for row in passed} == {"FLOP/s"}
    assert [(row["variant"], row["status"]) for row in results.failures] == 2 * [
        ("mistaken", "wrong")
    ]
    assert all("unlucky" in row["note"] for row in results.table() if row["size"] == 13)
    assert raises(be.RunError, be.run, HERE / "workload.py", quiet=True, no_such_key=1)


def run_a_workload():
    work = be.Workload("here", sizes=[4, 8])
    work.inputs(lambda size, rng: (rng.random(size),))
    work.serial(np.sort)

    @work.serial
    def in_place(x):
        x.sort()
        return x

    results = be.run(work, QUICK, quiet=True, variants="sort")
    assert results.folder.parent == Path("results").absolute()
    assert [(row["variant"], row["size"]) for row in results.table()] == [("sort", 4), ("sort", 8)]
    if shutil.which("gnuplot"):
        chart = results.charts["here-time"]
        assert isinstance(chart, be.Chart) and chart.path.is_file()
        assert "<svg" in chart._repr_svg_() and "<img" in results._repr_html_()
    if importlib.util.find_spec("pandas"):
        assert list(results.frame()["size"]) == [4, 8]


def load_the_stored_run():
    Path("stored").mkdir()
    shutil.copy(HERE / "run/results.jsonl", "stored")
    os.environ["PATH"] = ""  # without gnuplot, which only takes time
    results = be.load("stored")
    assert {row["timing"] for row in results.table("decisions")} >= {"graph", "staged"}
    assert json.loads(Path("stored/rule.json").read_text())["format"] == 1

    spec = importlib.util.spec_from_file_location("rule", "stored/rule.py")
    rule = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(rule)
    assert rule.choose("sweep", 64, timing="staged", times=1) == {"variant": "serial", "tuning": {}}
    assert rule.choose("sweep", 262144, "resident", times=8)["variant"] == "cuda"
    assert rule.choose("sweep", 262144, "host", times=8)["tuning"] == {"piece": 4096}
    assert raises(ValueError, rule.choose, "sweep", 64, timing="pinned", times=1)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    run_a_file()
    run_a_workload()
    load_the_stored_run()
