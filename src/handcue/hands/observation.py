"""All that the default method keeps of a clip. Nothing in it is learnt, and none of it is a picture."""

from dataclasses import dataclass, fields, replace
from itertools import pairwise

import numpy as np

from handcue.arrays import Array, Arrays
from handcue.hands.track import HandTrack

CELLS = 6
DIRECTIONS = 8
_GRID = (CELLS, CELLS, DIRECTIONS)


@dataclass(frozen=True, eq=False)
class Scene:
    """Coarse motion and appearance, which need no hand. Grids are bytes: roots of shares of the largest."""

    flow_times: Array  # (F,) of each step of motion
    shifts: Array  # (F, 2) of the dominant motion, in fractions of the picture's longer side
    amounts: Array  # (F,)
    flow: Array  # (F, CELLS, CELLS, DIRECTIONS) histograms of its directions
    look_times: Array  # (L,) of each key frame of appearance
    looks: Array  # (L, CELLS, CELLS, DIRECTIONS) histograms of edge orientations

    def between(self, start: float, end: float) -> Scene:
        steps = slice(*np.searchsorted(self.flow_times, (start, end + 1e-6)))
        first, last = np.searchsorted(self.look_times, (start, end), "right")
        looks = slice(max(first - 1, 0), max(last, 1))  # the one before says how things looked at the start
        flow = (self.flow_times[steps], self.shifts[steps], self.amounts[steps], self.flow[steps])
        return Scene(*flow, self.look_times[looks], self.looks[looks])


NO_SCENE = Scene(
    np.zeros(0),
    np.zeros((0, 2), np.float16),
    np.zeros(0, np.float16),
    np.zeros((0, *_GRID), np.uint8),
    np.zeros(0),
    np.zeros((0, *_GRID), np.uint8),
)
_STORED_SCENE = ("flow.time", "flow.shift", "flow.amount", "flow.grid", "look.time", "look.grid")


@dataclass(frozen=True, eq=False)
class Observation:
    """What the method `auto` keeps of a clip: a track for each hand, and the coarse motion of the scene."""

    start: float  # seconds
    end: float
    hands: tuple[HandTrack, ...]
    scene: Scene = NO_SCENE  # landmarks bring none

    def focused(self, start: float, end: float, context: float = 0.5) -> Observation:
        """Only this stretch. The tracks of its hands keep `context` seconds on either side."""
        start, end = min(max(start, self.start), self.end), min(end, self.end)
        inside = [hand for hand in self.hands if hand.start <= end and hand.end >= start]
        hands = tuple(filter(None, (hand.between(start - context, end + context) for hand in inside)))
        return Observation(start, end, hands, self.scene.between(start, end))

    def only(self, *hands: HandTrack) -> Observation:
        """These hands alone. The scene goes too if it shows others."""
        return replace(self, hands=hands, scene=self.scene if len(hands) == len(self.hands) else NO_SCENE)

    def to_arrays(self) -> Arrays:
        """As it is cached and saved; docs/model-format.md lists the arrays."""
        hands = self.hands
        return {
            "span": np.array([self.start, self.end], float),
            "track.rows": np.array([len(hand.times) for hand in hands], np.int64),
            "hand.time": np.concatenate([np.zeros(0), *(hand.times for hand in hands)]),
            "hand.points": np.concatenate(
                [np.zeros((0, 21, 3), np.float32), *(hand.points for hand in hands)]
            ),
            "hand.presence": np.concatenate([np.zeros(0, np.float16), *(hand.presence for hand in hands)]),
        } | {
            name: getattr(self.scene, each.name)
            for name, each in zip(_STORED_SCENE, fields(Scene), strict=True)
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Observation:
        start, end = arrays["span"].tolist()
        edges = [0, *np.cumsum(arrays["track.rows"]).tolist()]
        columns = [arrays[f"hand.{name}"] for name in ("time", "points", "presence")]
        hands = tuple(
            HandTrack(number, *(column[first:last] for column in columns))
            for number, (first, last) in enumerate(pairwise(edges))
        )
        return cls(start, end, hands, Scene(*(arrays[name] for name in _STORED_SCENE)))
