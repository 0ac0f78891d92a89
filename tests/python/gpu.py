"""CuPy and PyTorch on a real GPU, under every timing."""

import subprocess
import sys
import unittest

from support import BUILD, HarnessTest, need


class Gpu(HarnessTest):
    def test_every_timing(self):
        # The results are a transposed view, halves, complex numbers, one number and an input.
        self.write("""
            work = be.Workload("mine", sizes=[300], tolerance=2e-3)

            @work.inputs
            def inputs(size, rng):
                a = rng.random((size, 7), dtype=np.float32)
                return a, a.astype(np.float16), (a + 1j).astype(np.complex64), np.asfortranarray(a)

            def compute(a, half, z, f):
                f += 1
                return (a * 2).T, half + half, (z * z).conj(), a.sum(), f

            work.serial(compute, name="numpy")
            work.cuda(compute, name="cupy", arrays="cupy")
            work.cuda(compute, name="torch", arrays="torch")
        """)
        timings = "timings=kernel,graph,resident,pinned,staged,pageable"
        self.assert_all_ok(self.measure(timings, options=["--require", "cuda"]), 13)


if __name__ == "__main__":
    listed = subprocess.run([BUILD / "bin/harness", "list", "vecadd"], capture_output=True)
    if b"CUDA variants cannot run here" in listed.stdout:
        print("Skipped: there is no GPU")
        sys.exit(77)
    need("cupy", "torch")
    unittest.main()
