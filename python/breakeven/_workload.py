"""What a user declares. Nothing is called or measured here."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar, Union, overload

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)
Value = Union[bool, int, float, str, Path]
Backend = Literal["serial", "threaded", "cuda"]


class Skip(Exception):
    """Raise it in the `inputs` function to leave a point out. Its text is the reason."""


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Value
    allowed: str | Sequence[Value] | None
    help: str
    is_tuning: bool


@dataclass(frozen=True)
class Variant:
    name: str
    function: Function
    backend: Backend
    arrays: str
    overwrites: bool
    imports: tuple[str, ...]  # the modules that it cannot run without


def imports_of(function: Function) -> tuple[str, ...]:
    """The modules that the function's body imports, other than under `if` or `try`."""
    try:
        definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, TypeError, SyntaxError):  # it is built in, or its source is gone
        return ()
    names: list[str] = []
    for statement in definition.body if isinstance(definition, ast.FunctionDef) else []:
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            names.append(statement.module)
    return tuple(names)


class VariantDecorator:
    """`work.serial`, `work.threaded` or `work.cuda`, which may be used with or without options.

    name: the variant's, if it is not to be the function's.
    arrays: the kind that it takes: "numpy" or "torch" on the CPU, "cupy" or "torch" on the GPU.
    overwrites: True if it changes its inputs on the way to the result that it returns.
    """

    def __init__(self, variants: list[Variant], backend: Backend) -> None:
        self._variants = variants
        self._backend: Backend = backend

    @overload
    def __call__(
        self, function: F, /, *, name: str = "", arrays: str = "", overwrites: bool = False
    ) -> F: ...

    @overload
    def __call__(
        self, /, *, name: str = "", arrays: str = "", overwrites: bool = False
    ) -> Callable[[F], F]: ...

    def __call__(
        self,
        function: Function | None = None,
        /,
        *,
        name: str = "",
        arrays: str = "",
        overwrites: bool = False,
    ) -> Function:
        kinds = ("cupy", "torch") if self._backend == "cuda" else ("numpy", "torch")
        if arrays and arrays not in kinds:
            raise ValueError(f'arrays must be "{kinds[0]}" or "{kinds[1]}" here, not {arrays!r}')
        kind = arrays or kinds[0]

        def add(function: Function) -> Function:
            if not callable(function):
                raise TypeError(f"{function!r} is no function: name each option, as in arrays=...")
            own_name = name or getattr(function, "__name__", "")
            imports = (kind, *imports_of(function))
            self._variants[:] = [
                old
                for old in self._variants
                if not (old.name == own_name and is_redefined(old.function, function))
            ]
            self._variants.append(
                Variant(own_name, function, self._backend, kind, overwrites, imports)
            )
            return function

        return add if function is None else add(function)


def is_redefined(old: Function, new: Function) -> bool:
    """As when a notebook's cell is run again. Two functions of one name in a file are a mistake."""
    first, second = (getattr(inspect.unwrap(f), "__code__", None) for f in (old, new))
    if not (first and second):
        return old is new
    return bool(
        first.co_filename != second.co_filename or first.co_firstlineno == second.co_firstlineno
    )


class Workload:
    """A routine to measure: its inputs, and the variants that compute it.

    sizes: the sweep, as a config spells it ("1k..16M x4") or as numbers.
    size_name: what a size counts, in the plural.
    tolerance: the error allowed in a real, as a share of the largest magnitude in its array.
    element_tolerance: the same, as a share of the element's own magnitude.
    nonfinite: True if results may rightly hold infinities or NaNs.
    """

    def __init__(
        self,
        name: str,
        *,
        sizes: str | Iterable[int] = "",
        size_name: str = "elements",
        tolerance: float = 0,
        element_tolerance: float = 0,
        nonfinite: bool = False,
        help: str = "",
    ) -> None:
        self.name = name
        self.sizes = sizes if isinstance(sizes, str) else ", ".join(map(str, sizes))
        self.size_name = size_name
        self.tolerance = tolerance
        self.element_tolerance = element_tolerance
        self.nonfinite = nonfinite
        self.help = help
        self.parameters: dict[str, Parameter] = {}
        self.variants: list[Variant] = []
        self.hooks: dict[str, Function] = {}
        self.serial = VariantDecorator(self.variants, "serial")
        self.threaded = VariantDecorator(self.variants, "threaded")
        self.cuda = VariantDecorator(self.variants, "cuda")

    def param(
        self,
        name: str,
        default: Value,
        allowed: str | Sequence[Value] | None = None,
        help: str = "",
    ) -> None:
        """Declares a parameter of the problem. Any function with an argument of its name gets it.

        The default's type is the parameter's. `allowed` is a list, or for numbers a range: "1..32".
        """
        self._add(Parameter(name, default, allowed, help, is_tuning=False))

    def tuning(
        self,
        name: str,
        default: Value,
        allowed: str | Sequence[Value] | None = None,
        help: str = "",
    ) -> None:
        """Like `param`, for a value that changes no result. Only variants can take it."""
        self._add(Parameter(name, default, allowed, help, is_tuning=True))

    def _add(self, parameter: Parameter) -> None:
        default, allowed = parameter.default, parameter.allowed
        if not isinstance(default, (int, float, str, Path)):
            raise TypeError(f"the default of {parameter.name} must be a number, bool, str or Path")
        if isinstance(default, str) and (allowed is None or isinstance(allowed, str)):
            raise TypeError(f"list the choices of {parameter.name}, as in [{default!r}, ...]")
        self.parameters[parameter.name] = parameter

    def inputs(self, function: F) -> F:
        """Marks `function(size, rng)`, which returns the variants' arguments."""
        self.hooks["inputs"] = function
        return function

    def reference(self, function: F) -> F:
        """Marks the function that gives the right results. It is not timed."""
        self.hooks["reference"] = function
        return function

    def check(self, function: F) -> F:
        """Marks `function(inputs, results)`, which asserts that two tuples of arrays fit together.

        It replaces the comparison with the reference, whose results it gets if it has an argument
        called `expected`.
        """
        self.hooks["check"] = function
        return function

    def flops(self, function: F) -> F:
        """Marks `function(size)`, which counts the floating-point operations of one call."""
        self.hooks["flops"] = function
        return function
