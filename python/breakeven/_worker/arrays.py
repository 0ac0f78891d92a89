"""NumPy's, CuPy's and PyTorch's views of the harness's buffers. No view copies anything."""

from __future__ import annotations

import functools
import importlib
from types import SimpleNamespace
from typing import Any, Union

import numpy as np

from breakeven._worker.errors import Misuse
from breakeven._worker.layout import Buffer
from breakeven._workload import Variant


def host_view(address: int, buffer: Buffer) -> Any:
    memory = {"version": 3, "data": (address, False), "shape": (buffer.bytes,), "typestr": "|u1"}
    flat = np.asarray(SimpleNamespace(__array_interface__=memory))
    return flat.view(buffer.dtype).reshape(buffer.shape, order=buffer.order)


def check_form(shape: tuple[int, ...], dtype: object, buffer: Buffer, expected: object) -> None:
    if shape != buffer.shape:
        raise Misuse(
            f'"{buffer.name}" has the shape {shape}, expected {buffer.shape}. A shape must be the '
            "same for every variant, and for every input of one size"
        )
    if dtype != expected:
        raise Misuse(f'"{buffer.name}" has the dtype {dtype}, and the reference\'s is {expected}')


class HostArrays:
    """NumPy's."""

    def view(self, address: int, buffer: Buffer) -> Any:
        return self.wrap(host_view(address, buffer))

    def wrap(self, array: Any) -> Any:
        return array

    def unwrap(self, result: Any) -> Any:
        """JAX and Dask return at once, and their work would be done here, after the clock."""
        if not isinstance(result, (np.ndarray, np.generic, int, float, complex, list)):
            raise Misuse(
                f"it returned a {type(result).__name__}, which is no NumPy array or number. Return "
                "np.asarray(...) of it, so that all the work is done within the timed call"
            )
        return np.asarray(result)

    def address_of(self, result: Any) -> int | None:
        """Where its elements begin, if they lie side by side."""
        is_dense = isinstance(result, np.ndarray) and result.flags.forc
        return int(result.ctypes.data) if is_dense else None

    def prepare(self, threads: int) -> None:
        """Comes before each batch of calls."""

    def release(self) -> None:
        """Comes after a point's last call."""


class HostTorch(HostArrays):
    def __init__(self) -> None:
        self.torch = importlib.import_module("torch")

    def wrap(self, array: Any) -> Any:
        return self.torch.from_numpy(array)

    def unwrap(self, result: Any) -> Any:
        if isinstance(result, self.torch.Tensor):
            return result.detach().resolve_conj().resolve_neg().numpy()
        return super().unwrap(result)

    def address_of(self, result: Any) -> int | None:
        if isinstance(result, self.torch.Tensor) and result.is_contiguous():
            return int(result.data_ptr())
        return super().address_of(result)

    def prepare(self, threads: int) -> None:
        self.torch.set_num_threads(threads)


def refuse_host_result(result: object, kind: str) -> Misuse:
    return Misuse(
        f"it returned a {type(result).__name__} that is not {kind} on the GPU. Leave each result "
        "there: the harness downloads it under the timings that include that"
    )


class ForeignStream:
    """The harness's stream, in the CUDA stream protocol."""

    def __init__(self, handle: int) -> None:
        self.handle = handle

    def __cuda_stream__(self) -> tuple[int, int]:
        return (0, self.handle)


class CupyArrays:
    def __init__(self, device: int, stream: int) -> None:
        self.cupy = importlib.import_module("cupy")
        self.device = device
        cuda = self.cupy.cuda
        cuda.Device(device).use()
        if hasattr(cuda.Stream, "from_external"):  # since CuPy 14
            self.stream = cuda.Stream.from_external(ForeignStream(stream))
        else:
            self.stream = cuda.ExternalStream(stream)

    def view(self, address: int, buffer: Buffer) -> Any:
        cuda = self.cupy.cuda
        memory = cuda.UnownedMemory(address, buffer.bytes, None, self.device)
        pointer = cuda.MemoryPointer(memory, 0)
        return self.cupy.ndarray(buffer.shape, buffer.dtype, pointer, order=buffer.order)

    def flatten(self, result: Any, buffer: Buffer) -> tuple[Any, int]:
        """The result as one piece of memory in the buffer's order, and its address."""
        if not isinstance(result, self.cupy.ndarray):
            raise refuse_host_result(result, "a CuPy array")
        check_form(result.shape, result.dtype, buffer, buffer.dtype)
        if buffer.order == "F":
            result = result.T
        if not result.flags.c_contiguous:
            result = self.cupy.ascontiguousarray(result)
        return result, result.data.ptr

    def prepare(self, threads: int) -> None:
        self.stream.use()

    def release(self) -> None:
        """The next point's buffers may need the memory that the pool holds."""
        self.cupy.get_default_memory_pool().free_all_blocks()


def transposed(tensor: Any) -> Any:
    return tensor.permute(*reversed(range(tensor.ndim)))


class TorchArrays:
    def __init__(self, device: int, stream: int) -> None:
        self.torch = importlib.import_module("torch")
        self.device = self.torch.device("cuda", device)
        self.torch.cuda.init()
        self.torch.cuda.set_device(self.device)
        self.stream = self.torch.cuda.ExternalStream(stream, device=self.device)
        self.dtypes: dict[np.dtype[Any], Any] = {}

    def dtype_of(self, buffer: Buffer) -> Any:
        if buffer.dtype not in self.dtypes:  # a dtype's name is slow to get, and this may be timed
            self.dtypes[buffer.dtype] = getattr(self.torch, buffer.dtype.name)
        return self.dtypes[buffer.dtype]

    def view(self, address: int, buffer: Buffer) -> Any:
        dtype = self.dtype_of(buffer)
        if buffer.count == 0:
            return self.torch.empty(buffer.shape, dtype=dtype, device=self.device)
        memory = {
            "version": 2,
            "data": (address, False),
            "shape": (buffer.bytes,),
            "typestr": "|u1",
        }
        holder = SimpleNamespace(__cuda_array_interface__=memory)
        flat = self.torch.as_tensor(holder, device=self.device).view(dtype)
        assert flat.data_ptr() == address, "PyTorch has copied the buffer"
        if buffer.order == "F":
            return transposed(flat.reshape(buffer.shape[::-1]))
        return flat.reshape(buffer.shape)

    def flatten(self, result: Any, buffer: Buffer) -> tuple[Any, int]:
        if not (isinstance(result, self.torch.Tensor) and result.is_cuda):
            raise refuse_host_result(result, "a tensor")
        check_form(tuple(result.shape), result.dtype, buffer, self.dtype_of(buffer))
        if buffer.order == "F":
            result = transposed(result)
        result = result.resolve_conj().resolve_neg().contiguous()
        return result, result.data_ptr()

    def prepare(self, threads: int) -> None:
        self.torch.cuda.set_stream(self.stream)

    def release(self) -> None:
        self.torch.cuda.empty_cache()


Arrays = Union[HostArrays, CupyArrays, TorchArrays]


def host_arrays(variant: Variant) -> HostArrays:
    return HostTorch() if variant.arrays == "torch" else HostArrays()


@functools.cache
def gpu_arrays(kind: str, device: int, stream: int) -> Arrays:
    """They last as long as the worker, since a library goes on using its current stream."""
    return (TorchArrays if kind == "torch" else CupyArrays)(device, stream)
