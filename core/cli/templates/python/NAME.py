"""e^x by its Taylor series. Change the inputs and the variants to measure your own code."""

import numpy as np

import breakeven as be

work = be.Workload("@NAME@", sizes="16..1Mi x4")


@work.inputs
def inputs(size, rng):
    return (rng.uniform(-1, 1, size).astype(np.float32),)


def routine(x):
    total = 1 + x / 8
    for k in range(7, 0, -1):
        total = 1 + total * x / k
    return total


# The first serial variant is the reference, which the others must agree with.
@work.serial
def numpy(x):
    return routine(x)


# The arrays are on the GPU already, and the result stays there. The harness does the copies.
@work.cuda(arrays="cupy")
def cupy(x):
    return routine(x)


@work.cuda(arrays="torch")
def torch(x):
    return routine(x)
