"""Exceptions, as text for the report."""

from __future__ import annotations

import os
import traceback

# The harness keeps 2,047 bytes of a cause, and adds words of its own.
MOST_BYTES = 1700


class Misuse(Exception):
    """The workload breaks a rule of ours. The text says all, so it is shown with no traceback."""


def explain(error: BaseException) -> str:
    """The exception's own line, then its traceback without our frames."""
    if isinstance(error, Misuse):
        return str(error)
    headline = f"{type(error).__name__}: {error}".removesuffix(": ")
    ours = (os.path.dirname(os.path.dirname(__file__)) + os.sep, "<frozen importlib")
    frames = traceback.extract_tb(error.__traceback__)
    lines = traceback.format_list([f for f in frames if not f.filename.startswith(ours)])
    if isinstance(error, SyntaxError):
        lines += traceback.format_exception_only(type(error), error)[:-1]
    if error.__cause__:
        headline += f" (caused by {type(error.__cause__).__name__}: {error.__cause__})"
    headline = headline.encode(errors="replace")[: MOST_BYTES // 2].decode(errors="ignore")

    # A deep traceback loses its middle. Its first frame is the user's, and its last one raised.
    left_out = 0
    while len(lines) > 2 and len((headline + "".join(lines)).encode(errors="replace")) > MOST_BYTES:
        del lines[len(lines) // 2]
        left_out += 1
    if left_out:
        lines.insert((len(lines) + 1) // 2, f"  ... {left_out} more calls ...\n")
    if not lines:
        return headline
    return f"{headline}\nTraceback (most recent call last):\n{''.join(lines).rstrip()}"
