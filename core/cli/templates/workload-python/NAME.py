"""e^x by its Taylor series, with NumPy on the CPU and CuPy on the GPU."""

import numpy as np

import breakeven as be

work = be.Workload("@NAME@", sizes="16..1Mi x4")


def routine(x):
    """The same code serves for both, since CuPy's arrays behave like NumPy's."""
    total = 1 + x / 16
    for k in range(15, 0, -1):
        total = 1 + total * x / k
    return total


@work.inputs
def inputs(size, rng):
    """The arguments of one call. Draw every random number from rng."""
    return (rng.random(size, dtype=np.float32),)


@work.serial
def numpy(x):
    """The other variants must agree with this one."""
    return routine(x)


@work.cuda(arrays="cupy")
def cupy(x):
    """Here x is on the GPU already. This variant is skipped where CuPy or a GPU is missing."""
    return routine(x)
