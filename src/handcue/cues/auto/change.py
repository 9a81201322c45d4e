"""Cues of how the whole hand changes: its place, nearness, fingers and direction together.

They tell apart small movements of wrist and fingers, which the path of the hand hardly shows.
"""

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.cue import HandCue
from handcue.cues.auto.strokes import warped_distances
from handcue.cues.auto.timeline import Timeline
from handcue.cues.auto.weights import average, phases
from handcue.hands.geometry import length
from handcue.hands.paths import interpolate, looping, smooth, steps
from handcue.hands.shape import FACING, FORM, RIGHTNESS, openness

_MOMENTS = 16
_BAND = 4
_TREMOR = 0.02
_SMALL = 0.2  # a change of about this size is not enlarged to look like a gesture
_PHASES = 5


class Change(HandCue):
    """The course of the change, at even steps along it, compared by dynamic time warping."""

    name = "change"
    spread = 0.6

    def values(self, timeline: Timeline) -> Array:
        states = _states(timeline, opening=0.4, turning=0.85)
        effort = np.maximum(length(steps(states)) - _TREMOR, 0)
        done = np.cumsum(effort + 0.3 * effort.mean() + 1e-6)
        states = interpolate(np.linspace(done[0], done[-1], _MOMENTS), done, states)
        states -= states.mean(axis=0)
        states /= np.sqrt((states**2).sum(axis=1).mean() + _SMALL**2)
        heading = np.gradient(states, axis=0)
        return np.hstack([states, heading / np.hypot(length(heading), 0.1)[:, None]])

    def distances(self, first: Array, second: Array) -> Array:
        first, second = (each.reshape(len(each), _MOMENTS, -1) for each in (first, second))
        return warped_distances(first, second, _BAND)


class Tendency(HandCue):
    """How each measure rises and falls in each phase, how far it ranges, and which way the hand loops."""

    name = "tendency"
    spread = 4.0

    def values(self, timeline: Timeline) -> Array:
        states = _states(timeline, opening=0.8, turning=0.6)
        change = steps(states)
        effort = length(change) + 1e-6
        shares = phases(effort, _PHASES) @ np.maximum(np.hstack([change, -change]), 0)
        shapes = average(phases(effort, 3), timeline.shapes[0, timeline.with_hand > 0, :RIGHTNESS])
        ranges, palm, reach = states.std(axis=0), states[:, :2], states[:, 3:5] / 0.7
        parts = [
            np.sqrt(shares / (effort.sum() / _PHASES + 0.1)),
            0.3 * shapes,
            0.5 * ranges / (ranges.max() + 0.1),
            0.4 * np.log(ranges + 0.1),
            0.5 * np.array([looping(palm), looping(palm + reach), looping(reach)]),
            0.3 * np.log([effort.sum() + 0.3]),
        ]
        return np.concatenate([part.ravel() for part in parts])


def _states(timeline: Timeline, opening: float, turning: float) -> Array:
    """A row for each tick that shows the hand. The two weights are those of its fingers and its axes."""
    seen = timeline.with_hand > 0
    shapes = timeline.shapes[0, seen]
    columns = [timeline.palm[seen], 1.5 * timeline.nearness[seen], 0.7 * (timeline.tip - timeline.palm)[seen]]
    return smooth(
        np.hstack([*columns, opening * openness(shapes[:, FORM]), turning * shapes[:, FACING][:, 4:10]]), 1.0
    )
