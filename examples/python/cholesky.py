"""The Cholesky factors of a batch of matrices: harness cholesky.py --set "batch=1, 16, 256"

Expect the GPU to lose on a few small matrices, where its launches and copies take most of the time.
"""

import numpy as np

import breakeven as be

work = be.Workload("cholesky", sizes="4..256 x2", size_name="rows")
work.param("batch", 16, help="matrices in one call")
work.param("dtype", "float64", ["float32", "float64"])


@work.inputs
def inputs(size, rng, batch, dtype):
    a = rng.uniform(-1, 1, (batch, size, size))
    # A symmetric matrix whose diagonal outweighs the rest of each row is positive definite.
    return ((a + a.transpose(0, 2, 1)) / 2 + (size + 1) * np.eye(size)).astype(dtype)


@work.flops
def flops(size, batch):
    return batch * size**3 / 3


@work.serial
def numpy(a):
    return np.linalg.cholesky(a)


@work.threaded(name="numpy-threads")
def numpy_threads(a):
    return np.linalg.cholesky(a)


@work.cuda(arrays="cupy")
def cupy(a):
    import cupy as cp

    return cp.linalg.cholesky(a)


@work.cuda(arrays="torch")
def torch(a):
    import torch

    # Unlike `cholesky`, this does not wait for the GPU to learn whether it succeeded.
    return torch.linalg.cholesky_ex(a).L
