"""GPU variants in Python, with stand-ins for the GPU and for CuPy."""

import os
import unittest

from support import BUILD, CHECKOUT, HarnessTest

WORKLOAD = """
import cupy as cp

work = be.Workload("mine", sizes=[10])

@work.inputs
def inputs(size, rng):
    return rng.random((size, 3)), np.asfortranarray(rng.random((size, 2)))

@work.serial
def cpu(a, b):
    b += 1
    return a.T * 2, b
"""


class PretendGpu(HarnessTest):
    def setUp(self):
        super().setUp()
        self.environment["BREAKEVEN_GPU_BACKEND"] = str(BUILD / "tests/faults/libpretend_gpu.so")
        paths = [CHECKOUT / "tests/python/stand_in", os.getenv("PYTHONPATH", "")]
        self.environment["PYTHONPATH"] = ":".join(map(str, paths))

    def test_results_are_downloaded_from_where_they_lie(self):
        # The `staged` timing verifies what arrives on the host.
        self.write(
            WORKLOAD,
            """
            @work.cuda(arrays="cupy")
            def anew(a, b):
                return cp.array((a.values * 2).T), cp.array(np.ascontiguousarray(b.values + 1))

            @work.cuda(arrays="cupy")
            def in_place(a, b):
                b.values += 1
                return cp.array(a.values.T * 2), b
            """,
        )
        self.assert_all_ok(self.measure("timings=kernel,resident,pinned,staged,pageable"), 11)

    def test_faults(self):
        self.write(
            WORKLOAD,
            """
            work.cuda(lambda a, b: (cp.array(a.values.T * 3), b), name="off")
            work.cuda(lambda a, b: (a.values.T * 2, b), name="on-host")
            """,
        )
        rows = self.measure("timings=pinned", status=1)
        self.assert_outcome(rows, "off", "wrong")
        self.assert_outcome(rows, "on-host", "error", "not a CuPy array on the GPU")


if __name__ == "__main__":
    unittest.main()
