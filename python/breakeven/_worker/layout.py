"""The arrays of a point. Python declares no shapes, so they are found by calling the reference."""

from __future__ import annotations

import inspect
import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from breakeven._worker import abi
from breakeven._worker.errors import Misuse
from breakeven._workload import Function

# Work in place may change nothing in so few, as when they happen to be sorted already.
FEW_ELEMENTS = 64


@dataclass(frozen=True)
class Buffer:
    name: str
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    order: Literal["C", "F"]
    flags: int

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def bytes(self) -> int:
        return self.count * self.dtype.itemsize


@dataclass(frozen=True)
class Layout:
    """For `f(x, 0.5)` that returns y: the buffers x and y, the constants {1: 0.5}, returned [1]."""

    buffers: list[Buffer]  # the inputs come first, in the order of the arguments
    constants: dict[int, object]  # the arguments that are no arrays, by position
    returned: list[int]  # the buffer for each value that a variant returns

    @property
    def inputs(self) -> list[Buffer]:
        return [buffer for buffer in self.buffers if buffer.flags & abi.IN]

    @property
    def argument_count(self) -> int:
        return len(self.inputs) + len(self.constants)

    def arguments(self, arrays: Sequence[object]) -> tuple[object, ...]:
        """From an array for each input buffer, or for each buffer."""
        unused = iter(arrays)
        return tuple(
            self.constants[at] if at in self.constants else next(unused)
            for at in range(self.argument_count)
        )


def as_tuple(result: Any) -> tuple[Any, ...]:
    """The values that a function has returned. A list of numbers is one value."""
    if result is None:
        return ()
    if isinstance(result, tuple):
        return result
    if isinstance(result, list) and result and getattr(result[0], "ndim", 0) > 0:
        return tuple(result)
    return (result,)


def argument_names(function: Function, count: int | None = None) -> list[str]:
    """Its first `count` positional arguments, or all its named ones."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):  # some functions in C have no signature
        return []
    if count is not None:
        return [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD][:count]
    return [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]


def is_constant(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(is_constant, value))
    return value is None or isinstance(value, (int, float, complex, str, bytes, np.generic))


def buffer_for(name: str, array: Any, flags: int) -> Buffer:
    dtype = array.dtype
    is_number = dtype.name in abi.TYPES and dtype.isnative
    if dtype.hasobject or dtype.itemsize == 0 or (dtype.kind in "iufc" and not is_number):
        raise Misuse(f'"{name}" has the dtype {dtype}, which cannot be copied and compared')
    by_columns = flags & abi.IN and array.flags.f_contiguous and not array.flags.c_contiguous
    return Buffer(name, array.shape, dtype, "F" if by_columns else "C", flags)


def describe_inputs(values: tuple[Any, ...], reference: Function) -> Layout:
    layout = Layout([], {}, [])
    names = argument_names(reference, len(values))
    for at, value in enumerate(values):
        if isinstance(value, np.ndarray):
            name = names[at] if at < len(names) else f"input{at}"
            layout.buffers.append(buffer_for(name, value, abi.IN))
        elif is_constant(value):
            layout.constants[at] = value
        else:
            raise Misuse(
                f"the inputs must be NumPy arrays, numbers or strings, and number {at + 1} is a "
                f"{type(value).__module__}.{type(value).__name__}"
            )
    return layout


def checksum(array: Any) -> int:
    return zlib.crc32(array.ravel(order="K").view(np.uint8))


def is_same_view(one: Any, other: Any) -> bool:
    return bool(one.__array_interface__ == other.__array_interface__)


def add_outputs(
    layout: Layout, arrays: list[Any], call: Callable[[], list[Any]], overwrites: bool
) -> None:
    """`call` runs the reference on `arrays`, and gives what it returned as NumPy arrays."""
    before = [checksum(array) for array in arrays]
    results = call()
    changed = [i for i, array in enumerate(arrays) if checksum(array) != before[i]]
    if not (results or changed or 0 < sum(array.size for array in arrays) <= FEW_ELEMENTS):
        raise Misuse(
            "the reference returns nothing and changes no input, so there is nothing to verify. "
            "Let it return its result, or the input that holds it"
        )
    if not results:  # it works in place
        layout.returned.extend(changed or range(len(arrays)))
    for at, result in enumerate(results):
        same = [i for i, array in enumerate(arrays) if is_same_view(result, array)]
        if not same:
            name = "result" if len(results) == 1 else f"result{at}"
            while any(buffer.name == name for buffer in layout.buffers):
                name += "_"
            layout.buffers.append(buffer_for(name, result, abi.OUT))
        layout.returned.append(same[0] if same else len(layout.buffers) - 1)
    for i in layout.returned + ([] if overwrites else changed):
        layout.buffers[i] = replace(layout.buffers[i], flags=layout.buffers[i].flags | abi.OUT)
