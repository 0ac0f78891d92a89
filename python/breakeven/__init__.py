"""Finds the size from which the GPU is worth it, for functions in Python.

import numpy as np
import breakeven as be

work = be.Workload("pysort", sizes="1k..16M x4")

@work.inputs
def inputs(size, rng):
    return (rng.random(size, dtype=np.float32),)

@work.serial
def numpy(x):
    return np.sort(x)

`harness pysort.py` measures that file, and so does `be.run("pysort.py")`.
"""

from breakeven._results import Chart, Results, RunError, load, run
from breakeven._workload import Skip, Workload

__all__ = ["Chart", "Results", "RunError", "Skip", "Workload", "load", "run"]
