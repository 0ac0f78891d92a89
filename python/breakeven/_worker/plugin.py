"""A workload as a plugin: its descriptor, and the hooks that the worker calls."""

from __future__ import annotations

import ctypes
import functools
import gc
import hashlib
import importlib
import itertools
import math
import os
import pickle
import platform
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from breakeven._worker import abi, source
from breakeven._worker.abi import to_c
from breakeven._worker.arrays import Arrays, gpu_arrays, host_arrays, host_view
from breakeven._worker.calls import Calls
from breakeven._worker.errors import Misuse, explain
from breakeven._worker.layout import (
    Layout,
    add_outputs,
    argument_names,
    as_tuple,
    describe_inputs,
)
from breakeven._worker.threads import limit_threads
from breakeven._workload import Function, Parameter, Skip, Variant, Workload, imports_of

COST_OF_BYTE = 16  # as in core/worker/check/try.c


def now() -> float:
    """Seconds on the worker's own clock, which cpu/clock.h explains."""
    return time.clock_gettime(time.CLOCK_MONOTONIC_RAW)


@functools.cache
def seconds_to_import(module: str) -> float:
    start = now()
    importlib.import_module(module)
    return now() - start


def make_imports(variant: Variant) -> float:
    """The seconds that they took, now or earlier: a program with only this variant would pay."""
    modules: list[str] = []
    for name in variant.imports:  # importing torch.nn takes the time of torch too
        modules += itertools.accumulate(name.split("."), "{}.{}".format)
    return sum(seconds_to_import(module) for module in dict.fromkeys(modules))


class Point:
    """What the hooks of the worker's present job share."""

    layout: Layout
    calls: dict[int, Calls]  # by the `state` of a call; 0 for a reference that is no variant

    def __init__(self, worker: ctypes.PyDLL) -> None:
        self.worker = worker

    def report(self, call: abi.Call, kind: int, text: str) -> None:
        self.worker.be_python_report(ctypes.addressof(call), kind, text.encode(errors="replace"))

    def before_run(self, call: abi.Call, most_calls: int) -> None:
        calls = self.calls[call.state or 0]
        limit_threads(call.threads)
        calls.arrays.prepare(call.threads)
        calls.prepare(call.data, most_calls)
        keywords = id(calls.keywords) if calls.keywords else None
        self.worker.be_python_plan(
            id(calls.function),
            keywords,
            id(calls.arguments),
            id(calls.results),
            calls.result_addresses,
        )
        gc.disable()  # as timeit does: a collection would bill this call for others' garbage

    def after_run(self, call: abi.Call, calls_made: int) -> None:
        gc.enable()
        self.calls[call.state or 0].collect(calls_made)

    def locate(self, call: abi.Call, addresses: Any) -> None:
        self.calls[call.state].locate(addresses)

    def recall(self, key: str, find: Callable[[], Layout]) -> Layout:
        """Finding a layout takes a call of the reference, so the workers of a run share them."""
        number = int.from_bytes(hashlib.sha256(to_c(key)).digest()[:8], "little") & ~1
        length = ctypes.create_string_buffer(8)
        if self.worker.be_result_cache_get(number, length, 8):
            stored = ctypes.create_string_buffer(int.from_bytes(length.raw, "little"))
            if self.worker.be_result_cache_get(number + 1, stored, len(stored)):
                known: Layout = pickle.loads(stored.raw)
                return known
        layout = find()
        data = pickle.dumps(layout)
        self.worker.be_result_cache_put(number + 1, data, len(data))
        self.worker.be_result_cache_put(number, len(data).to_bytes(8, "little"), 8)
        return layout


def choices_of(parameter: Parameter) -> list[Any] | None:
    if isinstance(parameter.default, bool):
        return [False, True]
    return list(parameter.allowed or ()) if isinstance(parameter.default, str) else None


def describe_parameter(parameter: Parameter) -> abi.Param:
    def spell(value: object) -> str:
        return ("no", "yes")[value] if isinstance(value, bool) else str(value)

    default = parameter.default
    allowed = choices_of(parameter) or parameter.allowed
    if allowed is not None and not isinstance(allowed, str):
        allowed = ", ".join(map(spell, allowed))
    if choices_of(parameter):
        kind = abi.CHOICE
    elif isinstance(default, Path):
        kind = abi.PATH
    else:
        kind = abi.INTEGER if isinstance(default, int) else abi.REAL
    return abi.Param(
        name=to_c(parameter.name),
        kind=kind,
        flags=abi.PER_VARIANT if parameter.is_tuning else 0,
        fallback=to_c(spell(default)),
        allowed=to_c(allowed) if allowed else None,
        help=to_c(parameter.help),
    )


def value_of(call: abi.Call, parameter: Parameter) -> object:
    services, name = call.services[0], to_c(parameter.name)
    if choices := choices_of(parameter):
        return choices[services.integer(ctypes.addressof(call), name)]
    if isinstance(parameter.default, Path):
        return Path(os.fsdecode(services.text(ctypes.addressof(call), name)))
    read = services.integer if isinstance(parameter.default, int) else services.real
    return read(ctypes.addressof(call), name)


def missing_import(variant: Variant) -> str:
    missing = [name for name in variant.imports if not source.is_installed(name)]
    return source.why_missing(missing[0]) if missing else ""


def choose_reference(work: Workload) -> Variant:
    if function := work.hooks.get("reference"):
        return Variant("reference", function, "threaded", "numpy", False, imports_of(function))
    for backend in ("serial", "threaded"):
        for variant in work.variants:
            if variant.backend == backend and not missing_import(variant):
                return variant
    reasons = "".join(f"; {why}" for why in map(missing_import, work.variants) if why)
    raise Misuse(f"it needs a CPU variant that can run, or a @work.reference{reasons}")


def predict_bytes(bytes_at: dict[int, int], size: int) -> float:
    """From two smaller sizes, if the arrays go on growing by the same power. Otherwise 0."""
    known = [n for n, count in bytes_at.items() if n < size and count > 0]
    near = max(known, default=0)
    far = max((n for n in known if n <= near / 2), default=0)
    if not far:
        return 0
    power = math.log(bytes_at[near] / bytes_at[far]) / math.log(near / far)
    return bytes_at[near] * math.pow(size / near, min(power, 8))


def first_line(text: str | None) -> bytes:
    return to_c((text or "").strip().partition("\n")[0])


class Plugin:
    def __init__(self, path: Path, point: Point, hook: Callable[..., int]) -> None:
        """`hook` makes a C function from one that takes a call."""
        self.path = path
        self.point = point
        self.worker = point.worker
        self.work = work = source.load_workload(path)
        self.reference = choose_reference(work)
        self.reference_was_called = False
        self.bytes_at: dict[str, dict[int, int]] = {}  # by the parameters' values, then by size
        self.run = ctypes.cast(self.worker.be_python_run, ctypes.c_void_p)

        helpers, self.imported = source.find_helpers(path)
        self.helpers = (ctypes.c_char_p * (len(helpers) + 1))(*map(os.fsencode, helpers))
        self.libraries = ctypes.create_string_buffer(1024)
        self.name_libraries = ctypes.PYFUNCTYPE(ctypes.c_void_p)(self.list_libraries)
        params = [describe_parameter(parameter) for parameter in work.parameters.values()]
        variants = [self.describe_variant(variant, hook) for variant in work.variants]
        python = f"{platform.python_implementation()} {platform.python_version()}"
        build = abi.Build(ctypes.sizeof(abi.Build), abi.REVISION, to_c(python), b"", 1, 1)
        self.descriptor = abi.Plugin(
            struct_size=ctypes.sizeof(abi.Plugin),
            build=ctypes.pointer(build),
            name=to_c(work.name),
            help=to_c(work.help),
            size_name=to_c(work.size_name),
            sizes=to_c(work.sizes),
            rate=abi.FLOPS_PER_S if "flops" in work.hooks else 0,
            params=(abi.Param * len(params))(*params),
            param_count=len(params),
            param_size=ctypes.sizeof(abi.Param),
            variants=(abi.Variant * len(variants))(*variants),
            variant_count=len(variants),
            variant_size=ctypes.sizeof(abi.Variant),
            describe=hook(self.describe),
            fill=hook(self.fill),
            reference=None if self.reference.backend == "serial" else self.run,
            check=hook(self.check) if "check" in work.hooks else None,
            libraries=ctypes.cast(self.name_libraries, ctypes.c_void_p),
        )

    def list_libraries(self) -> int:
        names = self.imported.union(*(variant.imports for variant in self.work.variants))
        self.libraries.value = to_c(source.describe_libraries(names))[: len(self.libraries) - 1]
        return ctypes.addressof(self.libraries)

    def describe_variant(self, variant: Variant, hook: Callable[..., int]) -> abi.Variant:
        tunings = [
            name
            for name in argument_names(variant.function)
            if name in self.work.parameters and self.work.parameters[name].is_tuning
        ]
        return abi.Variant(
            name=to_c(variant.name),
            backend=abi.BACKENDS[variant.backend],
            run=self.run,
            help=first_line(variant.function.__doc__),
            params=to_c(", ".join(tunings)),
            describe=hook(functools.partial(self.prepare_variant, variant)),
            teardown=hook(self.tear_down),
            unavailable=to_c(missing_import(variant)) or None,
        )

    def keywords(self, call: abi.Call, function: Function, positional: int) -> dict[str, object]:
        """The parameters that the function asks for. Outside a variant, a tuning is its default."""
        given = argument_names(function, positional)
        keywords: dict[str, object] = {}
        for name in argument_names(function):
            parameter = self.work.parameters.get(name)
            if parameter and name not in given:
                is_set = call.state or not parameter.is_tuning
                keywords[name] = value_of(call, parameter) if is_set else parameter.default
        return keywords

    def free_threads(self, call: abi.Call) -> None:
        """A library sizes its pool by the CPUs that the thread which starts it may use."""
        self.worker.be_python_unpin()
        limit_threads(call.threads)

    def make_inputs(self, call: abi.Call) -> tuple[Any, ...]:
        rng = np.random.default_rng(call.seed)
        return as_tuple(self.work.hooks["inputs"](call.size, rng, **self.input_keywords))

    def find_layout(self, call: abi.Call) -> Layout:
        values = self.make_inputs(call)
        layout = describe_inputs(values, self.reference.function)
        given = [value for value in values if isinstance(value, np.ndarray)]
        kind = host_arrays(self.reference)
        keywords = self.keywords(call, self.reference.function, len(values))
        seconds = []

        def copy_inputs() -> list[Any]:
            return [np.array(a, order=b.order) for a, b in zip(given, layout.buffers)]

        def call_reference(arrays: list[Any]) -> list[Any]:
            arguments = layout.arguments([kind.wrap(array) for array in arrays])
            start = now()
            result = self.reference.function(*arguments, **keywords)
            seconds.append(now() - start)
            return [kind.unwrap(value) for value in as_tuple(result)]

        arrays = copy_inputs()
        add_outputs(layout, arrays, lambda: call_reference(arrays), self.reference.overwrites)
        if not self.reference_was_called:  # a JIT compiler has just run, out of the harness's sight
            call_reference(copy_inputs())
            self.first_call_seconds = max(seconds[0] - seconds[1], 0)
        self.reference_was_called = True
        return layout

    def describe(self, call: abi.Call) -> None:
        work, point = self.work, self.point
        point.calls = {}
        self.first_call_seconds = 0.0
        self.worker.be_python_unpin()
        make_imports(self.reference)
        self.free_threads(call)
        self.input_keywords = self.keywords(call, work.hooks["inputs"], 2)
        values = [value_of(call, p) for p in work.parameters.values() if not p.is_tuning]
        bytes_at = self.bytes_at.setdefault(repr(values), {})
        # `harness check` asks what each of its sizes costs, up to a million, and to find that out
        # here would be to make such a matrix and call the reference on it.
        most_cost = self.worker.be_python_most_cost(ctypes.addressof(call))
        if most_cost and (cost := COST_OF_BYTE * predict_bytes(bytes_at, call.size)) > most_cost:
            call.services[0].work(ctypes.addressof(call), cost, 0, 0)
            point.report(call, abi.DECLINED, "it is too large for a check")
            return
        try:
            key = repr((self.path, call.size, values))
            point.layout = point.recall(key, lambda: self.find_layout(call))
        except (Skip, MemoryError) as error:
            point.report(call, abi.DECLINED, str(error) or "there is not enough memory")
            return
        bytes_at[call.size] = sum(buffer.bytes for buffer in point.layout.buffers)
        self.declare(call, point.layout)
        point.calls[0] = self.calls_of(call, self.reference, host_arrays(self.reference))

    def declare(self, call: abi.Call, layout: Layout) -> None:
        work, services, address = self.work, call.services[0], ctypes.addressof(call)
        moved = 0
        for buffer in layout.buffers:
            kind = abi.TYPES.get(buffer.dtype.name, abi.OPAQUE)
            name = to_c(buffer.name)
            declared = services.declare(address, name, kind, buffer.count, buffer.flags)[0]
            declared.element_size = buffer.dtype.itemsize
            if buffer.flags & abi.OUT and buffer.dtype.kind in "fc":
                declared.tolerance = work.tolerance
                declared.element_tolerance = work.element_tolerance
                declared.flags |= abi.NONFINITE if work.nonfinite else 0
            moved += buffer.bytes * (2 if buffer.flags == abi.IN | abi.OUT else 1)
        if any(variant.overwrites for variant in work.variants):
            self.worker.be_python_allow_overwriting(address)
        if flops := work.hooks.get("flops"):
            count = flops(call.size, **self.keywords(call, flops, 1))
            services.work(address, call.size, moved, float(count))

    def fill(self, call: abi.Call) -> None:
        self.free_threads(call)
        layout = self.point.layout
        arrays = [value for value in self.make_inputs(call) if isinstance(value, np.ndarray)]
        forms = [(array.shape, array.dtype) for array in arrays]
        if forms != [(buffer.shape, buffer.dtype) for buffer in layout.inputs]:
            raise Misuse("the inputs must have the same shapes and dtypes each time at one size")
        for i, array in enumerate(arrays):
            np.copyto(host_view(call.data[i], layout.buffers[i]), array)

    def check(self, call: abi.Call) -> None:
        layout, function = self.point.layout, self.work.hooks["check"]

        def arrays(indices: Any, view: int) -> Any:
            buffers = [layout.buffers[i] for i in indices]
            data = call.services[0].data
            addresses = [data(ctypes.addressof(call), to_c(b.name), view) for b in buffers]
            if not all(addresses):
                return None
            views = tuple(map(host_view, addresses, buffers))
            for array in views:
                array.flags.writeable = False
            return views

        changed = [i for i, b in enumerate(layout.buffers) if b.flags & abi.OUT]
        outputs = layout.returned + [i for i in changed if i not in layout.returned]
        keywords = self.keywords(call, function, 2)
        if "expected" in argument_names(function):
            keywords["expected"] = arrays(outputs, abi.EXPECTED)
            if keywords["expected"] is None:  # the reference has failed, and that is reported
                return
        inputs = layout.arguments(arrays(range(len(layout.inputs)), abi.ORIGINAL))
        self.free_threads(call)
        try:
            verdict = function(inputs, arrays(outputs, abi.CURRENT), **keywords)
        except AssertionError as error:
            self.point.report(call, abi.WRONG, explain(error))
            return
        if verdict is not None and not isinstance(verdict, (bool, np.bool_)):
            raise Misuse(f"the check returned a {type(verdict).__name__}, not True, False or None")
        if verdict is not None and not verdict:
            self.point.report(call, abi.WRONG, "the check returned False")

    def prepare_variant(self, variant: Variant, call: abi.Call) -> None:
        """A variant's `describe`. Importing PyTorch in `setup` would count against max_time."""
        self.worker.be_python_unpin()
        try:
            import_seconds = make_imports(variant)
            start = now()
            arrays = self.arrays_of(call, variant)
        except Exception as error:
            if variant.backend != "cuda" and not isinstance(error, ImportError):
                raise
            cause = " ".join(str(error).split())[:400]
            self.point.report(call, abi.DECLINED, f"its libraries cannot start: {cause}")
            return
        setup = import_seconds + now() - start
        first_call = self.first_call_seconds if variant is self.reference else 0.0
        self.worker.be_python_prepay(ctypes.addressof(call), setup, first_call)
        limit_threads(call.threads)
        call.state = max(self.point.calls) + 1
        self.point.calls[call.state] = self.calls_of(call, variant, arrays)

    def arrays_of(self, call: abi.Call, variant: Variant) -> Arrays:
        if variant.backend != "cuda":
            return host_arrays(variant)
        device = self.worker.be_python_device(ctypes.addressof(call))
        return gpu_arrays(variant.arrays, device, call.stream)

    def calls_of(self, call: abi.Call, variant: Variant, arrays: Arrays) -> Calls:
        layout = self.point.layout
        keywords = self.keywords(call, variant.function, layout.argument_count)
        return Calls(variant.function, keywords, layout, arrays)

    def tear_down(self, call: abi.Call) -> None:
        arrays = self.point.calls.pop(call.state).arrays
        arrays.release()
