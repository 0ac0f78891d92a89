"""The calls of one function at one point. be_python_run makes them, and this does all the rest."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np

from breakeven._worker import abi
from breakeven._worker.arrays import Arrays, HostArrays, check_form, host_view
from breakeven._worker.errors import Misuse
from breakeven._worker.layout import Layout, as_tuple
from breakeven._workload import Function


class Calls:
    def __init__(
        self,
        function: Function,
        keywords: dict[str, object],
        layout: Layout,
        arrays: Arrays,
    ) -> None:
        self.function = function
        self.keywords = keywords
        self.layout = layout
        self.arrays = arrays
        # These have an item for each call of the latest batch.
        self.arguments: list[tuple[object, ...]] = []
        self.outputs: list[list[Any]] = []
        self.results: list[Any] = []
        # The harness uses the same few addresses again and again, so their views are kept.
        self.views: dict[tuple[int, int], tuple[list[Any], list[Any]]] = {}
        self.flattened: list[tuple[Any, int]] | None = None
        # For each call and buffer, where its latest result lies. The worker reads that memory into
        # the cache before the next call, whose result will take its place.
        self.result_addresses = (ctypes.c_void_p * 0)()

    def prepare(self, tables: Any, most_calls: int) -> None:
        """`tables` has the address of each buffer for the first call, then for the second..."""
        key = (tables[0], most_calls)
        if key not in self.views:
            self.views[key] = self.make_views(tables, most_calls)
        self.arguments, self.outputs = self.views[key]
        self.results += [None] * (most_calls - len(self.results))
        self.flattened = None
        if len(self.result_addresses) < (needed := most_calls * len(self.layout.buffers)):
            self.result_addresses = (ctypes.c_void_p * needed)()

    def make_views(self, tables: Any, calls: int) -> tuple[list[Any], list[Any]]:
        layout = self.layout
        length, inputs = len(layout.buffers), layout.inputs
        arguments, outputs = [], []
        for call in range(calls):
            table = tables[call * length : (call + 1) * length]
            arguments.append(layout.arguments(list(map(self.arrays.view, table, inputs))))
            if isinstance(self.arrays, HostArrays):
                outputs.append([host_view(table[i], layout.buffers[i]) for i in layout.returned])
        return arguments, outputs

    def returned_by(self, call: int) -> tuple[Any, ...]:
        """Nothing, if the call has rightly left its results in its inputs."""
        result = self.results[call]
        if isinstance(result, BaseException):
            raise result
        values = as_tuple(result)
        returned = self.layout.returned
        if len(values) == len(returned):
            return values
        if not values and all(self.layout.buffers[i].flags & abi.IN for i in returned):
            return ()
        raise Misuse(
            f"it returned {len(values) or 'no'} value{'s' * (len(values) != 1)}, and the "
            f"reference gives {len(returned)}"
        )

    def collect(self, calls_made: int) -> None:
        """Copies what a CPU function has returned into the buffers."""
        if not isinstance(self.arrays, HostArrays):
            return
        buffers, returned = self.layout.buffers, self.layout.returned
        for call in range(calls_made):
            addresses: list[Any] = [None] * len(buffers)
            # The function may keep a list and fill it again, which would free the arrays in it.
            stays_alive = not isinstance(self.results[call], list)
            for value, output, i in zip(self.returned_by(call), self.outputs[call], returned):
                array, buffer = self.arrays.unwrap(value), buffers[i]
                # A lone number may have any dtype, since Python's own float and int have none.
                is_number = array.ndim == 0 and np.can_cast(array.dtype, buffer.dtype, "same_kind")
                dtype = buffer.dtype if is_number else array.dtype
                check_form(array.shape, dtype, buffer, buffer.dtype)
                np.copyto(output, array)
                if stays_alive and not is_number:
                    addresses[i] = self.arrays.address_of(value)
            self.result_addresses[call * len(buffers) : (call + 1) * len(buffers)] = addresses
        if calls_made > 1:
            self.refuse_shared_results()

    def refuse_shared_results(self) -> None:
        """Each call of a batch would overwrite the last one's result before it is verified."""
        for first, second in zip(self.returned_by(0), self.returned_by(1)):
            if isinstance(first, np.ndarray) and np.may_share_memory(first, second):
                raise Misuse(
                    "it returns the same memory from every call. To write into an array that "
                    "exists already, make that array one of the inputs"
                )

    def locate(self, addresses: Any) -> None:
        """Notes where on the GPU the results lie. A graph's are those of the captured call."""
        assert not isinstance(self.arrays, HostArrays)
        layout = self.layout
        if self.flattened is None:
            self.flattened = [
                self.arrays.flatten(value, layout.buffers[i])
                for value, i in zip(self.returned_by(0), layout.returned)
            ]
        for (_, address), i in zip(self.flattened, layout.returned):
            if layout.buffers[i].count > 0:
                addresses[i] = address
