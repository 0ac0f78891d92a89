"""Workloads in Python, on the CPU."""

import unittest

from support import CHECKOUT, RANDOM_FLOATS, HarnessTest

DOUBLING = """
@work.serial
def right(x):
    return 2 * x
"""


class Verification(HarnessTest):
    def test_arrays_of_any_form_with_parameters(self):
        self.write("""
            work = be.Workload("forms", sizes=[1, 9])
            work.param("kind", "Small", ["Small", "Large"])
            work.tuning("scale", 1.0)

            @work.inputs
            def inputs(size, rng, kind):
                assert kind == "Large"
                a = np.asfortranarray(rng.random((size, 3)))
                return a, "text", rng.random(size).astype(np.float16), rng.random(2) * 1j

            @work.reference
            def exact(a, word, half, z):
                return a.T, half * 2, z * z, a > 0.5, float(a.sum()), np.empty((0, len(a)))

            @work.threaded
            def tuned(a, word, half, z, scale):
                assert a.flags.f_contiguous and word == "text" and scale in (2.0, 4.0)
                return a.T.copy(), half + half, z**2, ~(a <= 0.5), a.sum(), np.empty((0, len(a)))
        """)
        rows = self.measure("kind=large", "scale=2, 4")
        self.assert_all_ok(rows, 4)
        self.assertEqual(rows[0]["benchmark"], "forms")

    def test_each_fault_costs_only_its_own_point(self):
        self.write(
            RANDOM_FLOATS,
            DOUBLING,
            """
            def deep(x):
                return x / int("twelve")

            @work.serial
            def raises(x):
                return deep(x) if len(x) == 100 else x + x

            @work.serial
            def absent(x):
                import no_such_library

            @work.cuda(arrays="cupy")
            def gpu(x):
                import no_such_library
            """,
        )
        rows = self.measure("sizes=100, 200", status=1)
        self.assert_outcome(rows, "right", "ok")
        self.assert_outcome(rows, "absent", "skipped", "no_such_library is not installed")
        self.assert_outcome(rows, "gpu", "skipped", "is not installed")
        self.assertEqual([r["status"] for r in rows if r["variant"] == "raises"], ["error", "ok"])
        self.assertRegex(self.output, r'(?s)ValueError.*in raises.*in deep\s+return x / int\("tw')
        self.assertNotIn("_worker", self.output)

    def test_wrong_results(self):
        self.write(
            RANDOM_FLOATS,
            DOUBLING,
            """
            kept = np.empty(100, np.float32)
            work.serial(lambda x: 2.01 * x, name="off")
            work.serial(lambda x: 2 * x[1:], name="short")
            work.serial(lambda x: np.multiply(x, 2, out=x), name="destroys")
            work.serial(lambda x: np.multiply(x, 2, out=kept), name="reuses")

            @work.serial
            class lazy:
                def __init__(self, x):
                    self.x = x

                def __array__(self, dtype=None, copy=None):
                    return 2 * self.x
            """,
        )
        rows = self.measure(status=1)
        self.assert_outcome(rows, "right", "ok")
        self.assert_outcome(rows, "off", "wrong", "result[")
        self.assert_outcome(rows, "short", "error", "the shape (99,), expected (100,)")
        self.assert_outcome(rows, "destroys", "wrong", 'input "x"')
        self.assert_outcome(rows, "reuses", "error", "the same memory")
        self.assert_outcome(rows, "lazy", "error", "within the timed call")

    def test_a_forgotten_return_verifies_nothing(self):
        self.write(RANDOM_FLOATS, "@work.serial\ndef forgetful(x):\n  np.sort(x)")
        self.assert_outcome(self.measure(status=1), "forgetful", "error", "nothing to verify")

    def test_in_place(self):
        self.write(
            RANDOM_FLOATS,
            """
            @work.serial
            def in_place(x):
                assert len(x) == 1 or np.any(x[1:] < x[:-1]), "each call gets a fresh input"
                x.sort()

            work.serial(np.sort, name="copying")
            work.serial(lambda x: None, name="idle")
            """,
        )
        rows = self.measure("sizes=1, 100", status=1)
        self.assert_outcome(rows, "in_place", "ok")
        self.assert_outcome(rows, "copying", "ok")
        self.assertEqual([r["status"] for r in rows if r["variant"] == "idle"], ["ok", "wrong"])

    def test_own_check_and_overwritten_inputs(self):
        self.write(
            RANDOM_FLOATS,
            DOUBLING,
            """
            work.serial(lambda x: np.multiply(x, 2, out=x)[::-1], name="back", overwrites=True)
            work.serial(lambda x: 3 * x, name="triple")

            @work.check
            def in_any_order(inputs, results, expected):
                assert np.array_equal(expected[0], 2 * inputs[0])
                assert np.array_equal(np.sort(results[0]), np.sort(expected[0])), "other values"
            """,
        )
        rows = self.measure(status=1)
        self.assert_outcome(rows, "back", "ok")
        self.assert_outcome(rows, "triple", "wrong", "other values")

    def test_a_list_that_is_filled_again(self):
        self.write(
            RANDOM_FLOATS,
            """
            import mmap, time
            kept = [None]

            def refills(x):
                time.sleep(0.003)  # too slow for a batch
                kept[0] = np.add(x, x, out=np.frombuffer(mmap.mmap(-1, x.nbytes), x.dtype))
                return kept

            work.serial(refills, name="one")
            work.serial(refills, name="two")
            """,
        )
        self.assert_all_ok(self.measure("sizes=10k"), 2)
        self.assertNotIn("crashed", self.output)


class Conditions(HarnessTest):
    def test_threads_garbage_and_compiling(self):
        self.write(
            RANDOM_FLOATS,
            """
            import ctypes, functools, gc, time

            blas = next(line.split()[-1] for line in open("/proc/self/maps") if "openblas" in line)
            names = ["scipy_openblas_get_num_threads64_", "openblas_get_num_threads"]
            get_threads = next(filter(None, (getattr(ctypes.CDLL(blas), n, None) for n in names)))

            @functools.cache
            def compile_once(name):
                time.sleep(0.3)

            @work.serial
            def one(x):
                compile_once("one")
                assert gc.isenabled() or get_threads() == 1  # the first calls are not timed
                return 2 * x

            @work.threaded
            def two(x):
                compile_once("two")
                assert get_threads() == 2 and not gc.isenabled()
                return 2 * x
            """,
        )
        self.assert_all_ok(self.measure("threads=2"), 2)
        pilot = [line for line in self.stored() if line.get("pass") == 0]
        self.assertEqual(len(pilot), 2)
        for line in pilot:
            self.assertGreater(line["costs"]["first_call"], 0.1)

    def test_every_variant_and_tuning_is_charged_for_its_imports(self):
        (self.folder / "heavy").mkdir()
        self.write("import time\ntime.sleep(0.2)", name="heavy/__init__.py")
        self.write("", name="heavy/part.py")
        self.write(
            RANDOM_FLOATS,
            """
            work.tuning("block", 1, "1..2")
            work.serial(lambda x: 2 * x, name="light")

            @work.serial
            def one(x, block):
                import heavy
                return 2 * x

            @work.serial
            def two(x):
                import heavy.part
                return 2 * x
            """,
        )
        self.assert_all_ok(self.measure("block=1,2"), 4)
        lines = [line for line in self.stored() if line.get("variant") in ("one", "two")]
        self.assertGreater(min(line["costs"]["setup"] for line in lines), 0.1)

    def test_an_edited_helper_is_another_plugin(self):
        self.write("factor = 2", name="helper.py")
        self.write(RANDOM_FLOATS, "@work.serial\ndef scaled(x):\n  import helper\n  return x * 2")
        (self.folder / "mine.ini").write_text("[a]\nplugin = mine.py\n[vecadd]\nvariants=serial\n")
        self.assert_all_ok(self.measure("sizes=100", subject="mine.ini"), 2)
        self.harness("validate", self.out, "--only", "a", "--points", "1")
        self.assertNotIn("has changed", self.output)
        self.write("factor = 3", name="helper.py")
        self.measure("sizes=100", subject="mine.ini", options=["--resume"], status=2)
        self.assertIn("mine", self.output)

    def test_files_that_cannot_be_loaded(self):
        for text, cause in [
            ("x = (", "SyntaxError"),
            ("", "must define one breakeven.Workload"),
            ("import no_such_library", "import it inside the variant"),
            ("be.run(__file__)", '__name__ == "__main__"'),
        ]:
            self.write(text)
            self.harness("mine.py", status=2)
            self.assertIn(cause, self.output)

    def test_interpreters_that_cannot_serve(self):
        self.write(RANDOM_FLOATS, DOUBLING)
        bare = self.folder / "bare"
        bare.write_text(f'#!/bin/sh\nexec "{self.environment["BREAKEVEN_PYTHON"]}" -SE "$@"\n')
        bare.chmod(0o755)
        for python, cause in [(bare, "numpy is not installed"), ("/none", "cannot start /none")]:
            self.environment["BREAKEVEN_PYTHON"] = str(python)
            self.harness("mine.py", status=2)
            self.assertIn(cause, self.output)

    def test_a_check_makes_no_huge_matrix(self):
        self.write("""
            work = be.Workload("cube")

            @work.inputs
            def inputs(size, rng):
                assert size < 1000
                return rng.integers(0, 9, (size, size, size))

            work.serial(np.negative)
        """)
        self.harness("check", "mine.py", "--quiet")

    def test_the_examples(self):
        for name, count in [("pysort", 1), ("cholesky", 2)]:
            path = CHECKOUT / f"examples/python/{name}.py"
            rows = self.measure("sizes=8", "timings=kernel", subject=path)
            self.assert_all_ok([row for row in rows if row["timing"] == "host"], count)


if __name__ == "__main__":
    unittest.main()
