"""The largest clips that are read. Beyond these a file is more likely broken than meant."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real

from handcue.errors import ClipError, HandcueError

MAX_SIDE = 8192
MAX_PIXELS = MAX_SIDE * MAX_SIDE
MAX_SECONDS = 24 * 3600
ROUNDING = 1e-3  # seconds; Matroska and people round times to milliseconds
MAX_EXAMPLE_SECONDS = 3600

_is_example = ContextVar("is_example", default=False)


@contextmanager
def reading_example(is_example: bool = True) -> Iterator[None]:
    """Hold whatever clip is read in this block, by whichever method, to the length of an example."""
    before = _is_example.set(is_example)
    try:
        yield
    finally:
        _is_example.reset(before)


def check_size(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise ClipError(f"{name}: {width}x{height} pixels is over the limit of {MAX_SIDE}x{MAX_SIDE}")


def check_length(name: str, seconds: float) -> None:
    if seconds > MAX_EXAMPLE_SECONDS and _is_example.get():
        raise ClipError(
            f"{name}: an example lasts at most {MAX_EXAMPLE_SECONDS // 60} minutes, and this is longer; "
            "list its parts in a CSV file with start and end"
        )
    if seconds > MAX_SECONDS:
        raise ClipError(f"{name}: lasts {seconds / 3600:.1f} hours, over the limit of {MAX_SECONDS // 3600}")


def check_fps(fps: float) -> None:
    if not (isinstance(fps, Real) and math.isfinite(fps) and fps > 0):
        raise HandcueError(f"fps must be a number above 0, got {fps!r}")
