"""One hand at twenty ticks a second, measured in its own size. Every frame rate gives the same ticks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from handcue.arrays import Array
from handcue.hands.geometry import INDEX_TIP, MIRROR, TIPS, cross, hand_size, length, palm_centre, rightness
from handcue.hands.observation import Scene
from handcue.hands.paths import interpolate, smooth, steps
from handcue.hands.shape import axes_of, form_of
from handcue.hands.track import RATE, USUAL_HAND, HandTrack

FORM, AXES = 21, 5  # how many of each describe a shape
_SMOOTHING = 0.7  # ticks
_TREMOR = 0.012  # hand sizes a tick
_DEPTH = 1.5  # hand sizes of travel that a hand's growing e-fold counts as; its size is a noisy measure


@dataclass(frozen=True, eq=False)
class Ticks:
    first: int  # the number of the first tick, counted from time 0
    points: Array  # (T, 21, 3) about the palm's centre; zeros where only the scene's motion is known
    moves: Array  # (T, 3) of the palm since the tick before
    place: Array  # (T, 3) x and y of the palm and its size, as fractions of the picture

    @classmethod
    def of(cls, track: HandTrack) -> Ticks:
        first = round(track.start * RATE)
        times = np.arange(first, round(track.end * RATE) + 1) / RATE
        points = interpolate(times, track.times, track.points)
        points = smooth(points.reshape(len(times), -1), _SMOOTHING).reshape(points.shape)
        centres, sizes = palm_centre(points), hand_size(points)[:, None]
        steady = smooth(sizes, 3)
        moves = np.hstack([steps(centres[:, :2]) / steady, -_DEPTH * steps(np.log(steady))])
        return cls(
            first, (points - centres[:, None]) / sizes[:, None], moves, np.hstack([centres[:, :2], steady])
        )

    @classmethod
    def of_scene(cls, scene: Scene, start: float, end: float) -> Ticks:
        """The dominant motion, as a hand without a shape."""
        first, last = round(start * RATE), round(end * RATE)
        moves = np.zeros((last - first + 1, 3), np.float32)
        ticks = np.round(scene.flow_times * RATE).astype(int) - first
        inside = (ticks >= 0) & (ticks < len(moves))
        np.add.at(moves[:, :2], ticks[inside], scene.shifts[inside] / USUAL_HAND)
        nowhere = np.full((len(moves), 3), np.nan, np.float32)
        return cls(first, np.zeros((len(moves), 21, 3), np.float32), smooth(moves, 1.2), nowhere)

    @classmethod
    def joined(cls, parts: Sequence[Ticks]) -> Ticks:
        """One hand's tracks in a row, in order of time. Between two, it stands still."""
        numbers = np.concatenate([part.first + np.arange(len(part)) for part in parts])
        wanted = np.arange(numbers[0], numbers[-1] + 1)
        rows = np.searchsorted(numbers, wanted)
        points, moves, place = (
            np.concatenate([getattr(part, name) for part in parts])[rows] for name in _ARRAYS
        )
        return cls(parts[0].first, points, moves * (numbers[rows] == wanted)[:, None], place)

    def __len__(self) -> int:
        return len(self.points)

    def at(self, rows: Array | slice, first: int = 0) -> Ticks:
        return Ticks(first, self.points[rows], self.moves[rows], self.place[rows])

    def beside(self, other: Ticks) -> Ticks:
        """This hand at the other's ticks. Outside its own, it stays as it was first or last seen."""
        rows = np.arange(len(other)) + other.first - self.first
        return self.at(np.clip(rows, 0, len(self) - 1), other.first)

    def track(self) -> HandTrack:
        """A hand that moves as this one does, in a picture of its own."""
        path = np.cumsum(self.moves, axis=0)
        sizes = USUAL_HAND * np.exp(np.clip(-path[:, 2:] / _DEPTH, -3, 3))
        centres = np.cumsum(self.moves * (1, 1, 0) * sizes, axis=0)
        points = (self.points * sizes[:, None] + centres[:, None]).astype(np.float32)
        return HandTrack(0, (self.first + np.arange(len(self))) / RATE, points, np.ones(len(self)))

    def mirrored(self) -> Ticks:
        return Ticks(self.first, self.points * MIRROR, self.moves * MIRROR, self.place * MIRROR)

    @cached_property
    def shapes(self) -> Array:
        return shapes_of(self.points)

    @cached_property
    def efforts(self) -> Array:
        """(T, 4) how far the palm, the index tip and the other tips moved, and how much the form changed."""
        tips = steps(self.points[:, TIPS, :2])
        travel = length(self.moves[:, :2]), length(self.moves[:, :2] + tips[:, 1]), length(tips).mean(axis=1)
        reshaping = 0.5 * length(steps(self.shapes[:, :FORM]))
        return np.maximum(np.column_stack([*travel, reshaping]) - _TREMOR, 0)

    @cached_property
    def palm(self) -> Array:
        """(T, 2) the path of the palm."""
        return np.cumsum(self.moves[:, :2], axis=0)

    @cached_property
    def course(self) -> Array:
        """(T, 2) the path of a point near the index tip, which is what draws a shape."""
        return self.palm + 0.7 * self.points[:, INDEX_TIP, :2]


_ARRAYS = ("points", "moves", "place")


def shapes_of(points: Array) -> Array:
    """(n, 21, 3) to (n, FORM + 3 * AXES): the form, and where thumb, index, hand, knuckles and palm point."""
    axes = axes_of(points)
    facing = cross(axes[:, 2], axes[:, 3]) * rightness(points)[:, None]
    return np.hstack([form_of(points), axes.reshape(len(points), 12), facing], dtype=np.float32)
