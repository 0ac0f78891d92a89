"""A workload that uses every part of the Python module of release 1.1."""

from pathlib import Path

import numpy as np

import breakeven as be

work = be.Workload(
    "frozen_py",
    sizes="8..32 x4",
    size_name="cells",
    tolerance=1e-6,
    element_tolerance=1e-3,
    nonfinite=True,
    help="Scales an array, and sums it",
)
work.param("dtype", "float32", ["float32", "float16", "complex64"])
work.param("scale", 2.0, "0..4", help="multiplies x")
work.param("negate", False)
work.param("offset", Path(__file__).parent / "inputs/offset.txt")
work.tuning("pieces", 1, "1..4")


@work.inputs
def inputs(size, rng, dtype, offset):
    if size == 13:
        raise be.Skip("an unlucky size")
    return rng.random(size).astype(dtype), int(offset.read_text())


@work.reference
def exact(x, offset, scale, negate):
    assert offset == 30
    return (-x if negate else x) * scale, np.float64(np.inf)


@work.check
def check(inputs, results, expected):
    assert inputs[0].shape == results[0].shape
    return bool(np.array_equal(results[0], expected[0]))


@work.flops
def flops(size):
    return 2 * size


work.serial(exact, name="plain")


@work.serial(overwrites=True)
def scribbler(x, offset, scale, negate):
    results = exact(x, offset, scale, negate)
    x[:] = 0
    return results


@work.threaded(arrays="numpy")
def pieced(x, offset, scale, negate, pieces):
    parts = [exact(part, offset, scale, negate)[0] for part in np.array_split(x, pieces)]
    return np.concatenate(parts), np.inf


@work.serial
def mistaken(x, offset):
    return x + offset, np.inf


@work.cuda(arrays="cupy")
def cupy(x, offset, scale, negate):
    import cupy as cp

    return (-x if negate else x) * scale, cp.full((), np.inf)


@work.cuda(arrays="torch")
def torch(x, offset, scale, negate):
    import torch

    return (-x if negate else x) * scale, torch.full((), np.inf, dtype=float, device=x.device)
