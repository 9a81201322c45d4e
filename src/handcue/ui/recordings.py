"""Whether the browser kept up while it recorded. On a busy computer it drops frames without a word."""

from pathlib import Path

import numpy as np

from handcue.errors import ClipError, HandcueError
from handcue.video import read_frames

_LEAST_RATE = 4  # frames a second; in poor light a webcam slows to 5
_LONGEST_GAP = 0.5  # seconds, in which a whole swipe fits


class ChoppyError(HandcueError):
    """A recording lacks too many of its frames. Sending it again will not help."""


def check_recording(video: Path, seconds: float, shows_gesture: bool) -> None:
    """`seconds` is how long the browser recorded. A gap matters only if it could hide a gesture."""
    try:
        times = [frame.time for frame in read_frames(video)]
    except ClipError:
        times = []
    if len(times) < _LEAST_RATE * seconds:
        fault = f"{len(times)} frame{'s' * (len(times) != 1)} in {seconds:.0f} s"
    elif shows_gesture and (gap := np.diff([*times, seconds]).max()) > _LONGEST_GAP:
        fault = f"no picture for {gap:.1f} s"
    else:
        return
    raise ChoppyError(f"The computer or the camera did not keep up: {fault}. Record it again.")
