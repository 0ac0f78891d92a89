"""The entry point, and the border with C. No exception may cross it, and it needs no NumPy."""

from __future__ import annotations

import ctypes
import os
import signal
import sys
from collections.abc import Callable
from ctypes import POINTER, PYFUNCTYPE, c_char_p, c_size_t, c_void_p
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from breakeven._worker import abi, source
from breakeven._worker.errors import Misuse, explain

if TYPE_CHECKING:
    from breakeven._worker.plugin import Plugin, Point


class Adapter:
    def __init__(self, worker: ctypes.PyDLL) -> None:
        self.worker = worker
        self.callbacks: list[object] = []  # C holds only their addresses
        self.plugins: dict[bytes, Plugin] = {}
        self.point: Point

    def export(self, function: Callable[..., Any], *signature: Any) -> int:
        callback = PYFUNCTYPE(*signature)(function)
        self.callbacks.append(callback)
        return ctypes.cast(callback, c_void_p).value or 0

    def hook(self, function: Callable[..., None], *more_arguments: Any) -> int:
        """A C function that takes a be_call. An exception fails that call."""

        def guarded(address: int, *arguments: object) -> None:
            try:
                function(abi.Call.from_address(address), *arguments)
            except BaseException as error:
                text = explain(error).encode(errors="replace")
                self.worker.be_python_report(address, abi.FAILED, text)

        return self.export(guarded, None, c_void_p, *more_arguments)

    def open(self, path: Path) -> Plugin:
        if not source.is_installed("numpy"):
            raise Misuse(
                f"{source.why_missing('numpy')}. Install it, or name another interpreter in "
                "BREAKEVEN_PYTHON"
            )
        if self.plugins:  # the second would get the first one's copy of every helper module
            raise Misuse("two Python files cannot share a worker: compare two separate runs")
        from breakeven._worker.plugin import Plugin, Point

        self.point = Point(self.worker)
        return Plugin(path, self.point, self.hook)

    def load(self, path: bytes, helpers: Any, failure: int) -> int:
        try:
            if path not in self.plugins:
                self.plugins[path] = self.open(Path(os.fsdecode(path)))
        except BaseException as error:
            text = f"cannot load {os.fsdecode(path)}: {explain(error)}"
            if isinstance(error, ModuleNotFoundError):
                text += (
                    f"\nThe interpreter is {sys.executable}. If only one variant needs that "
                    "module, import it inside the variant, so that the others can run."
                )
            self.worker.be_python_refuse(failure, text.encode(errors="replace"))
            return 0
        helpers[0] = ctypes.addressof(self.plugins[path].helpers)
        return ctypes.addressof(self.plugins[path].descriptor)


def serve(library: str) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the worker handles signals itself
    # Idle OpenBLAS threads spin for 2^28 cycles, on the next variant's CPUs. This makes it 2^22.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "22")
    adapter = Adapter(abi.open_worker(library))
    hooks = abi.Hooks(
        load=adapter.export(adapter.load, c_void_p, c_char_p, POINTER(c_void_p), c_void_p),
        before_run=adapter.hook(lambda *given: adapter.point.before_run(*given), c_size_t),
        after_run=adapter.hook(lambda *given: adapter.point.after_run(*given), c_size_t),
        locate=adapter.hook(lambda *given: adapter.point.locate(*given), POINTER(c_void_p)),
    )
    own_file = os.fsencode(library)
    # Shutting PyTorch down in order would add to the time of every pass.
    os._exit(adapter.worker.be_python_serve(own_file, hooks))
