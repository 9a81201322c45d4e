"""One physical hand through time."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from handcue.arrays import Array
from handcue.hands.geometry import MIRROR, hand_size, palm_centre, rightness

RATE = 20  # ticks a second: cues and detectors read a track on this even clock
USUAL_HAND = 0.12  # of the picture's longer side


@dataclass(frozen=True, eq=False)
class HandTrack:
    """A hand in each of the T frames that show it. All change from one row to the next is its own movement.

    Lengths are fractions of the picture's longer side. Depth is measured from the wrist, on the scale of
    the landmark network's own output.
    """

    identity: int
    times: Array  # (T,) seconds, increasing; a short loss leaves a gap
    points: Array  # (T, 21, 3) float32
    presence: Array  # (T,) how sure the networks were, up to 1; 0 where optical flow carried the hand

    def __post_init__(self) -> None:
        count = len(self.times)
        if not count or self.points.shape != (count, 21, 3) or self.presence.shape != (count,):
            raise ValueError("a hand track needs 21 points and a presence for each of its times")

    @property
    def start(self) -> float:
        return float(self.times[0])

    @property
    def end(self) -> float:
        return float(self.times[-1])

    @cached_property
    def centres(self) -> Array:
        """(T, 2) of the palm."""
        return palm_centre(self.points[..., :2])

    @cached_property
    def size(self) -> float:
        """The usual length of its palm."""
        return float(np.median(hand_size(self.points)))

    @property
    def side(self) -> str:
        """`left` or `right`, if the picture is not a mirror image."""
        return "right" if rightness(self.points).mean() > 0 else "left"

    def between(self, start: float, end: float) -> HandTrack | None:
        """The rows from `start` to `end`, or None if there are none."""
        rows = slice(np.searchsorted(self.times, start), np.searchsorted(self.times, end, "right"))
        if rows.start >= rows.stop:
            return None
        return HandTrack(self.identity, self.times[rows], self.points[rows], self.presence[rows])

    def mirrored(self, width: float) -> HandTrack:
        """As a mirror shows it, in a picture `width` wide."""
        return replace(self, points=self.points * MIRROR + np.array([width, 0, 0], np.float32))
