"""Loading the user's file, and finding the files and libraries that it rests on."""

from __future__ import annotations

import ast
import importlib.util
import sys
import types
from pathlib import Path

from breakeven._worker.errors import Misuse
from breakeven._workload import Workload


def is_installed(module: str) -> bool:
    top = module.partition(".")[0]
    return top in sys.modules or importlib.util.find_spec(top) is not None


def why_missing(module: str) -> str:
    return f"{module.partition('.')[0]} is not installed for {sys.executable}"


def load_workload(path: Path) -> Workload:
    """Runs the file as `python` would, but under its own name and not as `__main__`."""
    sys.path.insert(0, str(path.parent))
    sys.argv[:] = [str(path)]
    module = types.ModuleType(path.stem)
    module.__file__ = str(path)
    sys.modules.setdefault(path.stem, module)
    exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))

    found = list({id(v): v for v in vars(module).values() if isinstance(v, Workload)}.values())
    if len(found) != 1:
        raise Misuse(f"it must define one breakeven.Workload, and it has {len(found)}")
    if "inputs" not in found[0].hooks:
        raise Misuse("it has no function with @work.inputs, to make the variants' arguments")
    return found[0]


def imported_names(path: Path) -> set[str]:
    """The first part of each name that the file imports, in its functions too."""
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):  # it is reported if the file is ever imported
        return set()
    names: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return {name.partition(".")[0] for name in names}


def find_helpers(path: Path) -> tuple[list[Path], set[str]]:
    """The modules and packages beside the file that it imports, directly or through each other.

    Also gives the names of all that these import.
    """
    files = [path]
    names: set[str] = set()
    for file in files:  # the list grows on the way
        for name in sorted(imported_names(file) - names - {"breakeven"}):
            names.add(name)
            own = [*path.parent.glob(f"{name}.py"), *path.parent.glob(f"{name}/**/*.py")]
            files += sorted(found for found in own if found.is_file() and found not in files)
    return files[1:], names


def describe_libraries(names: set[str]) -> str:
    """Such as "cupy-cuda13x 14.2.0, numpy 2.4.6". None of them has to be imported for this."""
    from importlib import metadata

    found = set()
    for package in metadata.distributions():
        name = package.metadata["Name"] or ""
        if name.lower().replace("-", "_") in names or ("cupy" in names and name.startswith("cupy")):
            found.add(f"{name} {package.version}")
    return ", ".join(sorted(found))
