"""An observation laid out on an even clock, ready to be cut into windows."""

from functools import cached_property

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.cues.auto import fingers
from handcue.cues.auto.strokes import steady
from handcue.cues.cue import Observation
from handcue.tracking.landmarks.geometry import INDEX_TIP, palm_centre
from handcue.tracking.landmarks.roles import LEAD, PARTNER, assign_roles

_SLACK = 0.06  # hand sizes of tremor
_USUAL_HAND = 0.12  # of the picture's longer side
RATE = 20  # ticks a second
_GAP = 0.25  # seconds between a hand's rows beyond which it was out of view


class Timeline:
    """The gesturing hand and its partner at each of T ticks, and the scene's rows as they were logged."""

    def __init__(self, observation: Observation) -> None:
        start, end = observation["span"]
        # Counted back from the end, so that the newest frame of a stream is always a tick.
        self.times = end - np.arange(round((end - start) * RATE), -1, -1) / RATE
        self.observation = observation
        ticks = len(self.times)
        self.present = np.zeros((2, ticks), np.float32)  # lead, partner
        self.shapes = np.zeros((2, ticks, fingers.COLUMNS), np.float32)
        self.palm = self.tip = np.zeros((ticks, 2))  # of the lead, in its own hand sizes
        self.nearness = np.zeros(ticks)  # the log of its size
        self.drift = self._follow_flow(observation)  # the path of the dominant motion, in usual hand sizes
        if len(observation["hand.time"]) and len(observation["key.time"]):
            self._place_hands(observation)

    def _follow_flow(self, observation: Observation) -> Array:
        moved = np.zeros((len(self.times), 2))
        np.add.at(moved, nearest(self.times, observation["flow.time"]), observation["flow.shift"])
        return smooth(np.cumsum(moved, axis=0), 0.7) / _USUAL_HAND

    @cached_property
    def stroke(self) -> Array:
        """(T, 2) the path of a point between the palm and the index tip, without tremor."""
        return steady((self.palm + self.tip) / 2, _SLACK)

    @cached_property
    def course(self) -> Array:
        """(T, 2) the stroke, carried on by the dominant motion while no hand is in view."""
        seen = (self.present[0] > 0)[:, None]
        return np.cumsum(np.where(seen, steps(self.stroke), steps(steady(self.drift, _SLACK))), axis=0)

    def _place_hands(self, observation: Observation) -> None:
        times, identities = observation["hand.time"], observation["hand.identity"]
        roles = assign_roles(times, identities, observation["hand.points"], observation["hand.size"])
        readings = fingers.describe_hands(
            *(observation[f"key.{name}"] for name in ("points", "metres", "rightness"))
        )
        for role in (LEAD, PARTNER):
            rows = np.flatnonzero(roles == role)
            if not len(rows):
                continue
            key_times = observation["key.time"]
            keys = np.flatnonzero(
                identities[rows[nearest(times[rows], key_times)]] == observation["key.identity"]
            )
            if not len(keys):
                continue
            self.present[role] = np.abs(times[rows][nearest(times[rows], self.times)] - self.times) < _GAP / 2
            self.shapes[role] = readings[keys[_latest(key_times[keys], self.times)]]
            if role == LEAD:
                self._trace(times[rows], observation["hand.points"][rows], observation["hand.size"][rows])

    def _trace(self, times: Array, points: Array, sizes: Array) -> None:
        points = points.astype(np.float32)
        columns = np.column_stack(
            [palm_centre(points), points[:, INDEX_TIP], np.log(sizes, dtype=np.float32)]
        )
        placed = smooth(np.column_stack([np.interp(self.times, times, column) for column in columns.T]), 0.7)
        self.nearness = placed[:, 4]
        size = np.exp(smooth(placed[:, 4:], 8))
        self.palm = np.cumsum(steps(placed[:, :2]) / size, axis=0)
        self.tip = self.palm + (placed[:, 2:4] - placed[:, :2]) / size


def nearest(times: Array, wanted: Array) -> Array:
    """The index in sorted `times` closest to each of `wanted`."""
    return np.searchsorted((times[1:] + times[:-1]) / 2, wanted)


def _latest(times: Array, wanted: Array) -> Array:
    """A key frame comes soon after a change, so it speaks for the moment before it and until the next."""
    takes_over = times[1:] - np.minimum(np.diff(times) / 2, 0.1)
    return np.searchsorted(takes_over, wanted)


def steps(values: Array) -> Array:
    """The change from each row's predecessor; zero for the first."""
    change = np.zeros_like(values)
    change[1:] = values[1:] - values[:-1]
    return change


def smooth(values: Array, ticks: float) -> Array:
    """A Gaussian blur down the rows of (T, d)."""
    return cv2.GaussianBlur(values, (1, 0), sigmaX=0, sigmaY=ticks, borderType=cv2.BORDER_REPLICATE)
