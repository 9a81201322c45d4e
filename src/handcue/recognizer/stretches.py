"""How near a stretch of a hand's movement comes to anything in some recordings."""

from collections.abc import Sequence

import numpy as np

from handcue.arrays import Array
from handcue.detection.segments import shape_features
from handcue.detection.ticks import Ticks

_MOMENTS = 8  # of a stretch, at which it is compared
_PACES = np.array([0.7, 1.0, 1.4])
_PATH = 1.5  # the weight of the path against the shape
_SMALL = 0.4  # hand sizes; a smaller path is not enlarged to look like a stroke
_SAME_WAY = 0.2  # the share of a distance that remains when the way through the picture is the very same


class Stretches:
    """Hands' ticks, end to end. Nothing is fitted, so whatever is in it is recognised when it comes again."""

    def __init__(self, hands: Sequence[Ticks]) -> None:
        lengths = np.array([len(hand) for hand in hands], int)
        self._lasts = np.repeat(np.cumsum(lengths) - 1, lengths)  # for each row, of its hand
        self._firsts = self._lasts - np.repeat(lengths - 1, lengths)
        if hands:
            self._shapes = shape_features(np.concatenate([hand.shapes for hand in hands]))
            self._course = _complex(np.concatenate([hand.course for hand in hands]))
            self._place = _complex(np.concatenate([hand.place for hand in hands]))

    def distance(self, ticks: Ticks, first: int, last: int, by_place: bool = False) -> float:
        """From the rows `first` to `last` to the most alike stretch, at a somewhat different pace too.

        `by_place` makes a movement nearer where it takes the same way through the picture. The fingers of a
        blurred hand are read differently each time that a video is watched, but its way is not.
        """
        if not len(self._lasts):
            return np.inf
        moments = np.linspace(first, last, _MOMENTS).round().astype(int)
        offsets = np.rint(_PACES[:, None] * (moments - moments.mean())).astype(int)[..., None]
        # (paces, moments, n): the rows of the stretch around each row
        rows = np.clip(np.arange(len(self._lasts)) + offsets, self._firsts, self._lasts)
        own = shape_features(ticks.shapes[moments])
        squared = (own**2).sum(axis=1)[:, None] - 2 * own @ self._shapes.T + (self._shapes**2).sum(axis=1)
        shape = np.take_along_axis(squared[None], rows, axis=2).mean(axis=1)
        course = _complex(ticks.course[moments])
        path = (self._course[rows] - course[:, None]).var(axis=1) / (course.var() + _SMALL**2)
        distances = np.sqrt(np.maximum(shape + _PATH**2 * path, 0))
        if by_place:
            place = _complex(ticks.place[moments])
            astray = np.median(np.abs(self._place[rows] - place[:, None]), axis=1) / (place.std() + 1e-6)
            distances *= np.fmin(_SAME_WAY + (1 - _SAME_WAY) * astray, 1)  # the scene's motion has no place
        return float(distances.min())


def _complex(points: Array) -> Array:
    return points[:, 0] + 1j * points[:, 1]
