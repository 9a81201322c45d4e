"""Telling which hand is which from one sighting to the next, by where each was heading."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from handcue.arrays import Array
from handcue.hands.geometry import hand_size, palm_centre, rightness

MEMORY = 1.0  # seconds for which a lost hand keeps its identity
_REACH = 0.9  # hand sizes by which a hand may miss where it was heading
_FRAME_REACH = 0.7  # and further, for each 1/30 s between two frames: it may have just set off
_MOST_FRAME_REACH = 2.2
_SIZE_RATIO = 1.8
_OTHER_SIDE = 0.4  # added to the mismatch of a left hand with a right one
_SMOOTHING = 0.08  # seconds over which velocity is averaged


class Sighting(NamedTuple):
    place: complex  # of the palm, as x + iy
    size: float
    rightness: float

    @classmethod
    def of_each(cls, points: Array) -> list[Sighting]:
        """(n, 21, 3) to n sightings."""
        centres = palm_centre(points)
        columns = centres[:, 0] + 1j * centres[:, 1], hand_size(points), rightness(points)
        return [cls(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


@dataclass
class Course:
    """Where a hand was last seen, and how it was moving."""

    time: float
    place: complex
    size: float
    rightness: float
    velocity: complex = 0j

    def update(self, time: float, seen: Sighting) -> None:
        elapsed = max(time - self.time, 1e-3)
        share = elapsed / (elapsed + _SMOOTHING)
        self.velocity += share * ((seen.place - self.place) / elapsed - self.velocity)
        self.rightness += 0.3 * share * (seen.rightness - self.rightness)
        self.time, self.place, self.size = time, seen.place, seen.size

    def expected(self, time: float) -> complex:
        return self.place + self.velocity * (time - self.time)

    def mismatch(self, time: float, seen: Sighting, frame_step: float) -> float:
        """0 for a sighting just where this hand was heading, and infinite where it cannot be this hand."""
        if time - self.time > MEMORY or not 1 / _SIZE_RATIO < seen.size / self.size < _SIZE_RATIO:
            return math.inf
        # It may have stopped or gone on, so measure from the nearest point of its way.
        way, moved = self.expected(time) - self.place, seen.place - self.place
        done = min(max((moved * way.conjugate()).real / (abs(way) ** 2 + 1e-12), 0), 2)
        reach = self.size * (_REACH + min(30 * frame_step * _FRAME_REACH, _MOST_FRAME_REACH)) + 0.3 * abs(way)
        if abs(moved - done * way) > reach:
            return math.inf
        return abs(moved - way) / reach + _OTHER_SIDE * abs(seen.rightness - self.rightness) / 2


class Linker:
    """Gives identities to the landmarks of another tracker, whose order may change with every frame."""

    def __init__(self) -> None:
        self._courses: dict[int, Course] = {}
        self._count = 0
        self._time = -math.inf

    def link(self, time: float, sightings: Sequence[Sighting]) -> list[int]:
        step, self._time = time - self._time, time
        self._courses = {key: each for key, each in self._courses.items() if time - each.time <= MEMORY}
        pairs = sorted(
            (course.mismatch(time, seen, step), slot, identity)
            for identity, course in self._courses.items()
            for slot, seen in enumerate(sightings)
        )
        found: dict[int, int] = {}
        for mismatch, slot, identity in pairs:
            if np.isfinite(mismatch) and slot not in found and identity not in found.values():
                found[slot] = identity
                self._courses[identity].update(time, sightings[slot])
        for slot, seen in enumerate(sightings):
            if slot not in found:
                found[slot], self._count = self._count, self._count + 1
                self._courses[found[slot]] = Course(time, *seen)
        return [found[slot] for slot in range(len(sightings))]
