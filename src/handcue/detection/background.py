"""Hands that mean nothing, in the forms in which poses and movements are trained against them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from handcue.arrays import Array, blocks
from handcue.detection.segments import LENGTHS, Segments, Series
from handcue.detection.takes import speed
from handcue.detection.ticks import FORM, RATE, Ticks
from handcue.detection.variations import varied_segments
from handcue.hands.posing import in_own_axes, normalised
from handcue.hands.skeleton import any_fingers

_SEGMENTS_A_TICK = 2
_BLOCK = 2000


class Background:
    def __init__(self, hands: Sequence[Ticks], most_segments: int = 30_000) -> None:
        self._most_segments = most_segments
        self.hands = hands
        self.hours = sum(map(len, hands)) / RATE / 3600

    @cached_property
    def points(self) -> Array:
        return np.concatenate([hand.points for hand in self.hands])

    @cached_property
    def shapes(self) -> Array:
        return np.concatenate([hand.shapes for hand in self.hands])

    @property
    def forms(self) -> Array:
        return self.shapes[:, :FORM]

    @cached_property
    def speeds(self) -> Array:
        return np.concatenate([speed(hand) for hand in self.hands])

    @cached_property
    def places(self) -> Array:
        """Each hand's lie far from the others', so that nothing is held from one hand into the next."""
        return np.concatenate(
            [
                np.hstack([hand.palm, hand.course]) + 1e3 * (number % 2)
                for number, hand in enumerate(self.hands)
            ]
        )

    @cached_property
    def fingers(self) -> Array:
        """Hands in their own axes: half are these, and half show fingers on purpose."""
        random = np.random.default_rng(0)
        shown = normalised(any_fingers(300, random))
        return in_own_axes(np.concatenate([shown, self.points[random.integers(len(self.points), size=300)]]))

    @cached_property
    def segments(self) -> Segments:
        """Stretches of every length, chosen by chance."""
        random, series = np.random.default_rng(0), Series(self.hands)
        count = min(self._most_segments, _SEGMENTS_A_TICK * (series.lasts[-1] + 1))
        rows = random.integers(series.lasts[-1] + 1, size=count)
        hands = np.searchsorted(series.lasts, rows)
        ends = rows - series.firsts[hands]
        chances = LENGTHS**-0.6
        starts = np.maximum(ends - random.choice(LENGTHS, count, p=chances / chances.sum()), 0)
        long_enough = ends - starts >= min(LENGTHS[0], (ends - starts).max())
        hands, starts, ends = hands[long_enough], starts[long_enough], np.maximum(ends[long_enough], 1)
        cuts = (series.cut(hands[r], starts[r], ends[r]) for r in blocks(len(hands), _BLOCK))
        return Segments.joined([varied_segments(each, self.forms, random, 0.4) for each in cuts])

    @cached_property
    def features(self) -> Array:
        return np.concatenate([self.segments[r].features() for r in blocks(len(self.segments), _BLOCK)])
