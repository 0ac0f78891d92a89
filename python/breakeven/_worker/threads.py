"""The thread counts of BLAS and other libraries.

threadpoolctl does this too, but a workload must run in an interpreter that has only NumPy.
"""

from __future__ import annotations

import ctypes
import functools
import os
import re
import sys
from collections.abc import Callable

LIBRARY = re.compile(r"/.*/lib[^/]*(blas|blis|mkl_rt|omp)[^/]*\.so[^/]*$")

# NumPy's and SciPy's wheels each bring an OpenBLAS, with its functions renamed.
SETTERS = [
    *(
        f"{prefix}openblas_set_num_threads{suffix}"
        for prefix in ("", "scipy_")
        for suffix in ("", "64_", "_64")
    ),
    "MKL_Set_Num_Threads",
    "bli_thread_set_num_threads",
    "flexiblas_set_num_threads",
    "omp_set_num_threads",
]


@functools.lru_cache(maxsize=1)
def find_setters(module_count: int) -> list[Callable[[ctypes.c_int64], object]]:
    """Libraries come with imports, so the search is repeated only when the count has changed."""
    with open("/proc/self/maps", errors="surrogateescape") as maps:
        paths = {found[0] for line in maps if (found := LIBRARY.search(line.rstrip()))}
    setters: list[Callable[[ctypes.c_int64], object]] = []
    for path in sorted(paths):
        try:
            library = ctypes.CDLL(path, mode=os.RTLD_NOLOAD)
        except OSError:  # the file has been deleted, or was mapped without the dynamic linker
            continue
        setters += [getattr(library, name) for name in SETTERS if hasattr(library, name)]
    return setters


def limit_threads(count: int) -> None:
    for setter in find_setters(len(sys.modules)):
        setter(ctypes.c_int64(count))  # BLIS takes 64 bits, and the others read the lower 32
    if numba := sys.modules.get("numba"):
        numba.set_num_threads(min(count, numba.config.NUMBA_NUM_THREADS))
