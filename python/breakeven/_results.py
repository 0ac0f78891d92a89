"""Starting a run from Python, and reading the folder that it leaves."""

from __future__ import annotations

import base64
import csv
import html
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Union

from breakeven._program import program
from breakeven._workload import Workload

Cell = Union[int, float, str, None]

# These hold the user's own words, which stay text even if they look like numbers.
TEXT_COLUMNS = {"benchmark", "params", "variant", "baseline", "note", "file", "machine"}
IMAGE_TYPES = {".png": "image/png", ".svg": "image/svg+xml"}


class RunError(Exception):
    """The harness left no results. The text is the end of what it printed."""


@dataclass(frozen=True)
class Chart:
    """An image file, which a notebook shows."""

    path: Path

    def _repr_png_(self) -> bytes | None:
        return self.path.read_bytes() if self.path.suffix == ".png" else None

    def _repr_svg_(self) -> str | None:
        return self.path.read_text(encoding="utf-8") if self.path.suffix == ".svg" else None


def parse_column(name: str, cells: list[str]) -> list[Cell]:
    if name not in TEXT_COLUMNS and not name.endswith("_variant"):
        for kind in (int, float):
            try:
                return [kind(cell) if cell else None for cell in cells]
            except ValueError:
                continue
    # The file has an apostrophe before text that a spreadsheet would take for a formula.
    return [cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@") else cell for cell in cells]


@dataclass(frozen=True)
class Results:
    """A run's folder. A notebook shows its headline charts."""

    folder: Path

    def _columns(self, name: str) -> dict[str, list[Cell]]:
        path = self.folder / f"{name}.csv"
        if not path.exists():
            known = ", ".join(sorted(file.stem for file in self.folder.glob("*.csv")))
            raise KeyError(f"{self.folder} has no table {name!r}; it has: {known}")
        with path.open(newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        return {
            title: parse_column(title, [row[i] for row in rows]) for i, title in enumerate(header)
        }

    def table(self, name: str = "results") -> list[dict[str, Cell]]:
        """The rows of one CSV file, such as "results", "crossovers" or "decisions"."""
        columns = self._columns(name)
        return [dict(zip(columns, row)) for row in zip(*columns.values())]

    def frame(self, name: str = "results") -> Any:
        """The same table as a pandas DataFrame."""
        import pandas

        return pandas.DataFrame(self._columns(name))

    @property
    def failures(self) -> list[dict[str, Cell]]:
        """The rows of the results that were wrong, raised an error or timed out."""
        return [row for row in self.table() if row["status"] not in ("ok", "skipped")]

    @property
    def charts(self) -> dict[str, Chart]:
        """The charts that were drawn, by names such as "pysort-headline"."""
        files = sorted(self.folder.glob("charts/*"), reverse=True)  # a .png wins over its .svg
        found = {file.stem: Chart(file) for file in files if file.suffix in IMAGE_TYPES}
        return dict(sorted(found.items()))

    def _repr_html_(self) -> str:
        charts = self.charts
        shown = [name for name in charts if name.endswith("-headline")]
        page = f"<p>Results in <code>{html.escape(str(self.folder))}</code></p>"
        for name in shown or [name for name in charts if name.endswith("-time")]:
            path = charts[name].path
            data = base64.b64encode(path.read_bytes()).decode()
            source = f"data:{IMAGE_TYPES[path.suffix]};base64,{data}"
            page += f'<img alt="{html.escape(name)}" width="720" src="{source}">'
        return page


def call_harness(arguments: list[str], quiet: bool) -> tuple[int, str]:
    """Its status and its output. That is printed from here, or a notebook would not show it."""
    python = os.getenv("BREAKEVEN_PYTHON") or sys.executable
    lines = []
    with subprocess.Popen(
        [program(), *arguments],
        env={**os.environ, "BREAKEVEN_PYTHON": python},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as harness:
        try:
            for line in harness.stdout or ():
                lines.append(line)
                if not quiet:
                    print(line, end="", flush=True)
        except KeyboardInterrupt:  # a notebook's stop button may reach only this process
            harness.send_signal(signal.SIGINT)
            raise
    return harness.returncode, "".join(lines[-40:]).strip()


def load(folder: str | os.PathLike[str]) -> Results:
    """Opens a stored run. If its tables are missing, `harness report` writes them first."""
    path = Path(folder).absolute()
    if not (path / "results.csv").exists():
        _, output = call_harness(["report", str(path)], quiet=True)
        if not (path / "results.csv").exists():
            raise RunError(output)
    return Results(path)


def new_folder(name: str) -> Path:
    first = f"results/{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    folders = (Path(first if number == 1 else f"{first}-{number}") for number in count(1))
    return next(folder for folder in folders if not folder.exists())


def save_workload(work: Workload, folder: Path) -> Path:
    """Workers are new processes, so a workload from a notebook has to reach them as a file."""
    import cloudpickle

    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "pickled_workload.py"
    if (folder / "results.jsonl").exists():
        raise RunError(f"{folder} holds a run already: choose another `out`")
    path.write_text(
        "# Written by breakeven.run.\nimport pickle\nimport sys\n\n"
        f"sys.path[:] = {[os.path.abspath(entry) for entry in sys.path]!r}\n"
        f"work = pickle.loads({cloudpickle.dumps(work)!r})\n",
        encoding="utf-8",
    )
    return path


def spell(value: object) -> str:
    """A value as a config has it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ", ".join(map(spell, value))
    return str(value)


def run(
    what: Workload | str | os.PathLike[str],
    settings: Mapping[str, object] | None = None,
    /,
    *,
    out: str | os.PathLike[str] | None = None,
    quiet: bool = False,
    **keys: object,
) -> Results:
    """Measures a workload, a Python file or a config, in this interpreter's environment.

    `keys` are config keys and parameters, as in `sizes=[1000, 10**6]`. Those with a dot in their
    name go in `settings`. A variant that fails raises nothing: see `Results.failures`.
    """
    if "breakeven._worker" in sys.modules:
        raise RunError('a workload\'s file may call run only under `if __name__ == "__main__":`')
    name = what.name if isinstance(what, Workload) else Path(what).stem
    folder = (new_folder(name) if out is None else Path(out)).absolute()
    path = save_workload(what, folder) if isinstance(what, Workload) else Path(what).absolute()
    arguments = [str(path), "--out", str(folder)]
    for key, value in {**(settings or {}), **keys}.items():
        arguments += ["--set", f"{key}={spell(value)}"]
    status, output = call_harness(arguments, quiet)
    if status not in (0, 1) or not (folder / "results.csv").exists():
        raise RunError(output)
    return Results(folder)
