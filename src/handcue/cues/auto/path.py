"""Cues of where the hand goes. They are in the picture's axes, so left and right never merge."""

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.cue import HandCue, TimelineCue
from handcue.cues.auto.shape import Fingers
from handcue.cues.auto.strokes import steady, warped_distances
from handcue.cues.auto.timeline import Timeline
from handcue.cues.auto.weights import average, deviation, phases
from handcue.hands.paths import along, smooth, steps
from handcue.hands.shape import RAISED, RIGHTNESS

_POINTS = 24
_BAND = 5
_SMALL = 0.3  # a path of about this many hand sizes is not enlarged to look like a stroke
_DIRECTIONS = 8


class Path(TimelineCue):
    """The shape of the path, at even steps along it, compared by dynamic time warping."""

    name = "path"
    spread = 0.15

    def values(self, timeline: Timeline) -> Array:
        points = along(timeline.course, np.linspace(0, 1, _POINTS))
        points -= points.mean(axis=0)
        variance = (points**2).mean(axis=0)
        total = variance.sum()
        # Each axis is partly scaled by its own extent, since people draw one shape wide or narrow.
        points /= np.sqrt(0.65 * total + 0.7 * variance + _SMALL**2)
        heading = np.gradient(points, axis=0)
        heading *= np.sqrt(total / (total + _SMALL**2) / ((heading**2).sum(axis=1, keepdims=True) + 1e-9))
        return np.hstack([points, 0.7 * heading])

    def distances(self, first: Array, second: Array) -> Array:
        return warped_distances(first.reshape(-1, _POINTS, 4), second.reshape(-1, _POINTS, 4), _BAND)


class Directions(TimelineCue):
    """How much of each quarter of the path goes in each direction."""

    name = "directions"
    spread = 0.3

    def values(self, timeline: Timeline) -> Array:
        step = steps(timeline.course)
        length, angle = np.hypot(*step.T), np.arctan2(step[:, 1], step[:, 0]) * _DIRECTIONS / (2 * np.pi)
        off = (angle[:, None] - np.arange(_DIRECTIONS) + _DIRECTIONS / 2) % _DIRECTIONS - _DIRECTIONS / 2
        votes = phases(length, 4) @ (np.maximum(0, 1 - np.abs(off)) * length[:, None])
        return np.sqrt(votes / (length.sum() + 0.5))


class Amount(HandCue):
    """How far the hand moves along each axis while it is most open, in hand sizes."""

    name = "amount"
    spread = 0.6

    def values(self, timeline: Timeline) -> Array:
        travel = timeline.emphasis @ np.abs(steps(steady(timeline.palm, 0.02)))
        places = np.hstack([6 * timeline.palm, 6 * timeline.tip, 10 * timeline.nearness])
        return np.log(np.hstack([travel, deviation(timeline.emphasis, places)]) + 0.4)


class Circling(HandCue):
    """Which fingers are raised, and which way round the fingertip circles meanwhile."""

    name = "circling"
    spread = 0.4

    def values(self, timeline: Timeline) -> Array:
        orbit = timeline.tip - smooth(timeline.tip, 5)
        step = steps(orbit)
        reshaping = smooth(np.abs(steps(timeline.shapes[0, :, RAISED])).sum(axis=1, keepdims=True), 1.5)
        weights = timeline.emphasis * np.exp(-15 * reshaping[:, 0])
        swept = weights @ (orbit[:, 0] * step[:, 1] - orbit[:, 1] * step[:, 0])
        circled = weights @ (np.hypot(*orbit.T) * np.hypot(*step.T)) + 0.3
        roundness = swept / circled  # 1 or -1 for a circle that faces the camera
        # A flat loop is a circle in depth, and people mirror those when they change hands.
        side = average(timeline.with_hand, timeline.shapes[0, :, RIGHTNESS, None])[0]
        in_depth = 1.4 * np.tanh(5 * roundness) * side * max(0, 1 - roundness**2)
        return np.hstack([0.7 * Fingers().values(timeline), roundness**3, in_depth, 0.5 * np.log(circled)])
