"""The largest clips that are read. Beyond these a file is more likely broken than meant."""

import math
from numbers import Real

from handcue.errors import ClipError, HandcueError

MAX_SIDE = 8192
MAX_PIXELS = MAX_SIDE * MAX_SIDE
MAX_SECONDS = 24 * 3600


def check_size(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise ClipError(f"{name}: {width}x{height} pixels is over the limit of {MAX_SIDE}x{MAX_SIDE}")


def check_length(name: str, seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise ClipError(f"{name}: lasts {seconds / 3600:.1f} hours, over the limit of {MAX_SECONDS // 3600}")


def check_fps(fps: float) -> None:
    if not (isinstance(fps, Real) and math.isfinite(fps) and fps > 0):
        raise HandcueError(f"fps must be a number above 0, got {fps!r}")
