"""breakeven/plugin.h and core/worker/python.c, for ctypes."""

from __future__ import annotations

from ctypes import (
    POINTER,
    PYFUNCTYPE,
    PyDLL,
    Structure,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_uint8,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any

REVISION = 2
INTEGER, REAL, CHOICE, PATH = range(4)
PER_VARIANT = 1
BACKENDS = {"serial": 0, "threaded": 1, "cuda": 2}
FLOPS_PER_S = 2
FAILED, DECLINED, WRONG = range(3)
CURRENT, ORIGINAL, EXPECTED = range(3)
IN, OUT, NONFINITE = 1, 2, 32
OPAQUE = 10
TYPES = {
    "bool": 0,
    "uint8": 0,
    "int8": 1,
    "uint16": 2,
    "int16": 3,
    "uint32": 4,
    "int32": 5,
    "uint64": 6,
    "int64": 7,
    "float32": 8,
    "float64": 9,
    "float16": 11,
    "complex64": 13,
    "complex128": 14,
}


class Buffer(Structure):
    _fields_ = [
        ("struct_size", c_uint64),
        ("name", c_char_p),
        ("type", c_int),
        ("flags", c_uint32),
        ("count", c_uint64),
        ("element_size", c_uint64),
        ("length_from", c_char_p),
        ("tolerance", c_double),
        ("element_tolerance", c_double),
    ]


class Services(Structure):
    """The part of be_services that is used here."""

    _fields_ = [
        ("struct_size", c_uint64),
        ("report", c_void_p),
        ("integer", PYFUNCTYPE(c_int64, c_void_p, c_char_p)),
        ("real", PYFUNCTYPE(c_double, c_void_p, c_char_p)),
        ("text", PYFUNCTYPE(c_char_p, c_void_p, c_char_p)),
        ("declare", PYFUNCTYPE(POINTER(Buffer), c_void_p, c_char_p, c_int, c_uint64, c_uint32)),
        ("work", PYFUNCTYPE(None, c_void_p, c_double, c_double, c_double)),
        ("scratch", c_void_p),
        ("set_size", c_void_p),
        ("buffer", c_void_p),
        ("data", PYFUNCTYPE(c_void_p, c_void_p, c_char_p, c_int)),
    ]


class Call(Structure):
    """The part of be_call that is used here."""

    _fields_ = [
        ("struct_size", c_uint64),
        ("services", POINTER(Services)),
        ("size", c_uint64),
        ("seed", c_uint64),
        ("threads", c_uint64),
        ("data", POINTER(c_void_p)),
        ("stream", c_void_p),
        ("state", c_void_p),
    ]


class Param(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("kind", c_int),
        ("flags", c_uint32),
        ("fallback", c_char_p),
        ("allowed", c_char_p),
        ("help", c_char_p),
    ]


class Variant(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("backend", c_int),
        ("flags", c_uint32),
        ("run", c_void_p),
        ("help", c_char_p),
        ("params", c_char_p),
        ("describe", c_void_p),
        ("setup", c_void_p),
        ("teardown", c_void_p),
        ("unavailable", c_char_p),
    ]


class Build(Structure):
    _fields_ = [
        ("struct_size", c_uint32),
        ("revision", c_uint32),
        ("compiler", c_char_p),
        ("flags", c_char_p),
        ("optimised", c_uint32),
        ("openmp", c_uint32),
    ]


class Plugin(Structure):
    _fields_ = [
        ("struct_size", c_uint64),
        ("build", POINTER(Build)),
        ("name", c_char_p),
        ("help", c_char_p),
        ("extends", c_char_p),
        ("supports", c_char_p),
        ("size_name", c_char_p),
        ("sizes", c_char_p),
        ("rate", c_uint64),
        ("params", POINTER(Param)),
        ("param_count", c_uint32),
        ("param_size", c_uint32),
        ("variants", POINTER(Variant)),
        ("variant_count", c_uint32),
        ("variant_size", c_uint32),
        ("describe", c_void_p),
        ("fill_resident", c_void_p),
        ("fill", c_void_p),
        ("reference", c_void_p),
        ("check", c_void_p),
        ("libraries", c_void_p),
    ]


class Hooks(Structure):
    _fields_ = [
        ("load", c_void_p),
        ("before_run", c_void_p),
        ("after_run", c_void_p),
        ("locate", c_void_p),
    ]


def open_worker(path: str) -> PyDLL:
    """A PyDLL keeps the GIL during a call, which be_python_run relies on."""
    worker = PyDLL(path)
    signatures: dict[str, list[Any]] = {
        "serve": [c_int, c_char_p, POINTER(Hooks)],
        "plan": [None, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p],
        "report": [None, c_void_p, c_int, c_char_p],
        "refuse": [None, c_void_p, c_char_p],
        "allow_overwriting": [None, c_void_p],
        "prepay": [None, c_void_p, c_double, c_double],
        "device": [c_uint32, c_void_p],
        "most_cost": [c_double, c_void_p],
        "unpin": [None],
    }
    for name, (result, *arguments) in signatures.items():
        function = getattr(worker, f"be_python_{name}")
        function.restype, function.argtypes = result, arguments
    worker.be_result_cache_put.restype = None
    worker.be_result_cache_get.restype = c_uint8
    for function in (worker.be_result_cache_put, worker.be_result_cache_get):
        function.argtypes = [c_uint64, c_char_p, c_size_t]
    return worker


def to_c(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
