"""The hands that make a gesture, laid out on an even clock."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.strokes import steady
from handcue.cues.auto.weights import average
from handcue.hands.geometry import INDEX_TIP, hand_size, palm_centre
from handcue.hands.observation import Observation
from handcue.hands.pairing import Performer
from handcue.hands.paths import interpolate, nearest, smooth, steps
from handcue.hands.shape import COLUMNS, RAISED, describe_hands
from handcue.hands.track import RATE, USUAL_HAND, HandTrack

_MOST_TICKS = 2400  # a longer clip gets a slower clock, so that memory does not follow its length
_SLACK = 0.06  # hand sizes of tremor
_MARGIN = 0.125  # seconds before a track's first frame and after its last in which the hand counts as there
_LEAST_HAND_SHARE = 0.3


class Timeline:
    """The gesturing hand and its partner at each of T ticks, and the scene as it was observed."""

    def __init__(self, observation: Observation, performer: Performer) -> None:
        ticks = min(round((observation.end - observation.start) * RATE) + 1, _MOST_TICKS)
        self.times = np.linspace(observation.start, observation.end, ticks)  # (T,) seconds
        self.scene = observation.scene
        self.present = np.zeros((2, ticks), np.float32)  # (2, T) 1 where the lead, or its partner, is seen
        self.shapes = np.zeros((2, ticks, COLUMNS), np.float32)  # (2, T, COLUMNS): see hands/shape.py
        self._moves = np.zeros((ticks, 5))  # of the lead's palm and index tip, and the log of its size
        for role, tracks in enumerate((performer.lead, performer.partner)):
            self._place(role, tracks)
        # (T, 2), (T, 2) and (T, 1): the paths of the lead's palm and index tip in its own hand sizes, and the
        # log of its size. They stand still while it is out of view.
        self.palm, self.tip, self.nearness = np.split(np.cumsum(self._moves, axis=0), [2, 4], axis=1)
        self.with_hand = self.present[0]  # (T,) 1 where the lead is seen
        self.has_hand = bool(self.with_hand.mean() > _LEAST_HAND_SHARE)

    def _place(self, role: int, tracks: Sequence[HandTrack]) -> None:
        for track in tracks:
            ticks = slice(*np.searchsorted(self.times, (track.start - _MARGIN, track.end + _MARGIN)))
            if ticks.start == ticks.stop:
                continue
            points = interpolate(self.times[ticks], track.times, track.points)
            self.present[role, ticks] = 1
            self.shapes[role, ticks] = describe_hands(points)
            if role == 0:
                columns = [palm_centre(points)[:, :2], points[:, INDEX_TIP, :2], np.log(hand_size(points))]
                placed = smooth(np.column_stack(columns).astype(float), 0.7)
                size = np.exp(smooth(placed[:, 4:], 8))
                palm, reach = steps(placed[:, :2]) / size, steps((placed[:, 2:4] - placed[:, :2]) / size)
                self._moves[ticks] += np.hstack([palm, palm + reach, steps(placed[:, 4:])])

    @cached_property
    def course(self) -> Array:
        """(T, 2) the path of a point between palm and index tip, or of the dominant motion without a hand."""
        flowed = np.zeros((len(self.times), 2))
        np.add.at(flowed, nearest(self.times, self.scene.flow_times), self.scene.shifts)
        drift = smooth(np.cumsum(flowed, axis=0), 0.7) / USUAL_HAND
        moves = np.where(self.with_hand[:, None], steps(self.palm + self.tip) / 2, steps(drift))
        return steady(np.cumsum(moves, axis=0), _SLACK)

    @cached_property
    def both_hands(self) -> Array:
        """(T, COLUMNS) the sum of the two hands' shapes."""
        return self.shapes.sum(axis=0)

    @cached_property
    def emphasis(self) -> Array:
        """(T,) 0 to 1: how likely each tick is to show the shape that was meant, and not the hand at rest.

        Resting fingers are curled or half curled, and are the same before a gesture and after it.
        """
        raised = self.both_hands[:, RAISED]
        each_hand = self.shapes[..., 1 : RAISED.stop]  # a raised thumb is often read as half raised
        undecided = (4 * each_hand * (1 - each_hand)).sum(axis=(0, 2))
        count = np.cumsum(self.with_hand)
        edges = self.with_hand * np.array([count <= 3, count > count[-1] - 3])
        from_edges = np.abs(average(edges, raised)[:, None] - raised).sum(axis=-1).min(axis=0)
        weights = np.exp(1.3 * raised.sum(axis=1) - 1.5 * undecided + 1.5 * from_edges) * self.with_hand
        # Capped at the level held for a while, so that one misread frame cannot take over.
        cap = np.sort(weights)[-1 - min(3, int(count[-1]) // 5)] + 1e-9
        return np.minimum(weights / cap, 1)
