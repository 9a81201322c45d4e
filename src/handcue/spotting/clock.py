"""The times that a caller gives with its frames."""

import math
from numbers import Real

from handcue.errors import HandcueError

_MOST_REPEATS = 10  # a coarse clock gives a few frames the same time
_LONG_STEP = 4.0  # in milliseconds, frames are at least this far apart
_MOST_LONG_STEPS = 5  # in a row; a few may be a tracker's stray sightings


class TimeCheck:
    """Explains times with which no gesture could ever be found."""

    def __init__(self) -> None:
        self._repeats = self._long_steps = 0

    def __call__(self, time: object, last: float, in_seconds: bool = False) -> float:
        """`in_seconds` says that the unit is beyond doubt, as it is for a time-lapse video's frames."""
        if not isinstance(time, Real) or not math.isfinite(time):
            raise HandcueError(
                f"a frame needs its time in seconds, such as time.monotonic() or number / fps, not {time!r}"
            )
        step = float(time) - last
        if step < 0:
            raise HandcueError(f"frame times must increase, but {time} follows {last}")
        self._repeats = self._repeats + 1 if step == 0 else 0
        self._long_steps = self._long_steps + 1 if _LONG_STEP <= step < math.inf and not in_seconds else 0
        if self._repeats >= _MOST_REPEATS:
            raise HandcueError(
                f"frame times must increase, but {self._repeats + 1} frames in a row have the time {time}; "
                "for a camera, use time.monotonic()"
            )
        if self._long_steps >= _MOST_LONG_STEPS:
            raise HandcueError(
                f"frame times must be in seconds, but these are {step:g} apart; divide milliseconds by 1000"
            )
        return float(time)
