"""As much of CuPy as the worker uses, for the pretend GPU, whose memory is the host's."""

import ctypes
from types import SimpleNamespace

import numpy as np

current_stream = None


class ndarray:
    def __init__(self, shape, dtype, memptr, order="C"):
        memory = (ctypes.c_char * memptr.size).from_address(memptr.address)
        self.values = np.ndarray(shape, dtype, memory, order=order)

    def __getattr__(self, name):
        return getattr(self.values, name)

    @property
    def data(self):
        return SimpleNamespace(ptr=self.values.ctypes.data)

    @property
    def T(self):
        return array(self.values.T)


def array(values):
    """The result of a kernel, which must have been launched on the harness's stream."""
    assert current_stream
    made = ndarray.__new__(ndarray)
    made.values = values
    return made


def ascontiguousarray(source):
    return array(np.ascontiguousarray(source.values))


def get_default_memory_pool():
    return SimpleNamespace(free_all_blocks=lambda: None)


class Stream:
    @classmethod
    def from_external(cls, foreign):
        stream = cls()
        version, stream.handle = foreign.__cuda_stream__()
        assert version == 0
        return stream

    def use(self):
        global current_stream
        current_stream = self.handle


cuda = SimpleNamespace(
    Device=lambda index: SimpleNamespace(use=lambda: None),
    Stream=Stream,
    UnownedMemory=lambda address, size, owner, device: SimpleNamespace(address=address, size=size),
    MemoryPointer=lambda memory, offset: memory,
)
