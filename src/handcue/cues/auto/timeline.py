"""An observation laid out on an even clock, ready to be cut into windows."""

import math
from functools import cached_property

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.fingers import COLUMNS, RAISED, describe_hands
from handcue.cues.auto.strokes import steady
from handcue.cues.cue import Observation
from handcue.tracking.landmarks.geometry import INDEX_TIP, palm_centre
from handcue.tracking.landmarks.roles import LEAD, PARTNER, assign_roles

_SLACK = 0.06  # hand sizes of tremor
_USUAL_HAND = 0.12  # of the picture's longer side
_STILL = 0.35  # hand sizes a second
_FINGER_FLICKER = 0.25
_RAISING_A_FINGER = 0.3  # counts as this many hand sizes of travel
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
        self.shapes = np.zeros((2, ticks, COLUMNS), np.float32)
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
    def course(self) -> Array:
        """(T, 2) the path of a point between palm and index tip, or of the dominant motion without a hand."""
        seen = (self.present[0] > 0)[:, None]
        moves = np.where(seen, steps(self.palm + self.tip) / 2, steps(self.drift))
        return steady(np.cumsum(moves, axis=0), _SLACK)

    @cached_property
    def fingers(self) -> Array:
        """(T, 6) how raised each finger is, and how far the thumb points down; summed over both hands."""
        return (self.shapes[..., : RAISED.stop + 1] * self.present[..., None]).sum(axis=0)

    @cached_property
    def effort(self) -> Array:
        """(T,) travel and change of shape, in hand sizes; zero where the hand is as good as still."""
        reshaping = np.maximum(np.abs(steps(self.fingers[:, RAISED])) - _FINGER_FLICKER, 0).sum(axis=1)
        amount = np.hypot(*steps(self.course).T) + _RAISING_A_FINGER * reshaping
        return np.where(amount > _STILL / RATE, amount, 0)

    @cached_property
    def flow(self) -> Array:
        """(rows, cells and directions) the logged flow. Strong steps count more, but not in proportion."""
        grids = self.observation["flow.grid"]
        grids = np.square(grids.reshape(len(grids), math.prod(grids.shape[1:])), dtype=np.float32)
        strength = np.sqrt(self.observation["flow.amount"], dtype=np.float32)
        return grids * (strength / (grids.sum(axis=1) + 1e-9))[:, None]

    def _place_hands(self, observation: Observation) -> None:
        times, identities = observation["hand.time"], observation["hand.identity"]
        roles = assign_roles(times, identities, observation["hand.points"], observation["hand.size"])
        readings = describe_hands(*(observation[f"key.{name}"] for name in ("points", "metres", "rightness")))
        for role in (LEAD, PARTNER):
            rows = np.flatnonzero((roles == role) & ~observation["hand.lost"])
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
