"""Sorting floats with NumPy, CuPy and PyTorch: harness pysort.py"""

import numpy as np

import breakeven as be

work = be.Workload("pysort", sizes="1k..16M x4", size_name="keys")


@work.inputs
def inputs(size, rng):
    return (rng.random(size, dtype=np.float32),)


@work.serial
def numpy(x):
    return np.sort(x)


@work.cuda(arrays="cupy")
def cupy(x):
    import cupy as cp

    return cp.sort(x)


@work.cuda(arrays="torch")
def torch(x):
    return x.sort().values
