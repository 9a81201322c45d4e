"""The shapes in which a hand takes hold of a control, and the values that it then gives."""

import cmath
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from handcue.arrays import Array
from handcue.detection.ticks import FORM, shapes_of
from handcue.hands.geometry import PALM, hand_size
from handcue.hands.shape import openness, raised_fingers
from handcue.spotting.smoothing import OneEuro

# Gaps between the tips of thumb and index, in hand sizes.
_CLOSED, _OPENED = 0.3, 0.45
# How far fingertips are from the wrist, in palm lengths: about 0.8 in a fist and 1.9 when straight.
_FIST, _CURLED, _SPREAD, _STRAIGHT = 1.1, 1.2, 1.6, 1.8
_UPRIGHT = 0.6  # the cosine of the most that a hand, or a lifted finger, may lean
_PLAINLY_FACING = 0.85  # the cosine between the palm and the camera
_FINGER = 0.85  # a straight index finger's length, as a share of its knuckle's distance from the wrist
_FLOWING = 0.05  # seconds; optical flow carries an unchanging hand over one frame, at a tenth the cost
_RESTING = 1.5  # seconds after which a gap that no longer changes is let go


@dataclass(frozen=True, eq=False)
class Posture:
    """One hand in one frame. Places are x + iy, in a hand track's units."""

    time: float
    points: Array  # (21,) complex
    palm: complex
    size: float
    gap: float
    index: float  # its reach
    others: float  # the mean reach of the three beyond it
    thumb: float  # 0 tucked in to 1 held out
    facing: float  # 1 with the palm to the camera, -1 with its back

    @classmethod
    def of(cls, time: float, points: Array) -> Posture:
        shape, flat = shapes_of(points[None]), points[:, 0] + 1j * points[:, 1]
        form, facing = shape[:, :FORM], float(shape[0, -1])
        index, others, gap = openness(form)[0].tolist()
        palm, thumb = complex(flat[PALM].mean()), float(raised_fingers(form)[0, 0])
        return cls(time, flat, palm, float(hand_size(points)), gap, index, others, thumb, facing)

    @property
    def is_upright(self) -> bool:
        return bool((self.points[0] - self.points[9]).imag > _UPRIGHT * self.size)

    @property
    def is_pinching(self) -> bool:
        """A talker's fingertips often meet, but with the other fingers loosely following the index."""
        curled = self.others < min(_CURLED, self.index - 0.15) and not self._may_be_a_loose_fist
        return self.gap < _CLOSED and self.index > _FIST and (self.others > _SPREAD or curled)

    @property
    def _may_be_a_loose_fist(self) -> bool:
        """A hand that rests on a desk reads as a pinch, but shows little palm and lifts no index finger."""
        knuckle, tip = self.points[[5, 8]].tolist()
        return bool(self.facing < _PLAINLY_FACING and (knuckle - tip).imag < _UPRIGHT * abs(knuckle - tip))

    @property
    def is_pointing(self) -> bool:
        return self.index > _STRAIGHT and self.others < _CURLED - 0.2


class Grip(ABC):
    """One hand's hold on some controls, from the posture in which it began."""

    controls: ClassVar[tuple[str, ...]]
    dwell: ClassVar[float]  # seconds for which the hand must be still in the opening shape
    interval: ClassVar[float] = _FLOWING  # the most seconds between two readings by the networks

    def __init__(self, first: Posture) -> None:
        self.first = first

    @staticmethod
    @abstractmethod
    def begins(hand: Posture) -> bool: ...

    @abstractmethod
    def lasts(self, hand: Posture) -> bool: ...

    @abstractmethod
    def values(self, hand: Posture) -> tuple[float, ...]:
        """One for each of `controls`, as the picture shows it. Call it once a frame."""

    def place(self, hand: Posture) -> complex:
        return hand.palm


class Pinch(Grip):
    """Hand sizes right and up, and degrees clockwise, since the fingers closed."""

    controls = ("drag_x", "drag_y", "dial")
    dwell = 0.35

    def __init__(self, first: Posture) -> None:
        super().__init__(first)
        self._shift, self._turn = OneEuro(1.0, 4.0), OneEuro(1.0, 0.08)
        self._angle = 0.0

    @staticmethod
    def begins(hand: Posture) -> bool:
        return hand.is_pinching

    def lasts(self, hand: Posture) -> bool:
        return hand.gap < _OPENED and hand.index > _FIST - 0.1

    def values(self, hand: Posture) -> tuple[float, ...]:
        first = self.first
        shift = self._shift(hand.time, (hand.palm - first.palm) / first.size)
        # The turn that best lays the first hand on this one, counted on past half a circle.
        angle = math.degrees(cmath.phase(np.vdot(first.points - first.palm, hand.points - hand.palm)))
        self._angle += math.remainder(angle - self._angle, 360)
        return shift.real, -shift.imag, self._turn(hand.time, self._angle).real


class Gap(Grip):
    """Hand sizes between the tips of thumb and index. It begins closed, or wide open as an L."""

    controls = ("gap",)
    dwell = 0.35
    interval = 0.0  # flow does not see fingers move, and they can open from one frame to the next

    def __init__(self, first: Posture) -> None:
        super().__init__(first)
        self._filter = OneEuro(2.0, 6.0)
        self._changed = first

    @staticmethod
    def begins(hand: Posture) -> bool:
        return hand.is_pinching or (hand.is_pointing and hand.thumb > 0.6)

    def lasts(self, hand: Posture) -> bool:
        if self.begins(hand) or abs(hand.gap - self._changed.gap) > 0.15:
            self._changed = hand
        same_fingers = abs(hand.others - self.first.others) < 0.55 and hand.index > _FIST - 0.1
        return same_fingers and hand.time - self._changed.time < _RESTING

    def values(self, hand: Posture) -> tuple[float, ...]:
        return (self._filter(hand.time, hand.gap).real,)


class Pointer(Grip):
    """The value is 1 while the thumb touches the index finger, and else 0."""

    controls = ("pointer",)
    dwell = 0.7

    def __init__(self, first: Posture) -> None:
        super().__init__(first)
        self._filter = OneEuro(0.5, 25.0)
        self._length = OneEuro(0.1, 3.0)  # the networks are least sure of how far down the wrist is
        self._pressed = False

    @staticmethod
    def begins(hand: Posture) -> bool:
        return hand.is_pointing

    def lasts(self, hand: Posture) -> bool:
        return hand.gap < _OPENED if hand.others > _CURLED + 0.1 else hand.index > _FIST

    def values(self, hand: Posture) -> tuple[float, ...]:
        self._pressed = hand.gap < (_OPENED if self._pressed else _CLOSED)
        return (float(self._pressed),)

    def place(self, hand: Posture) -> complex:
        """Where the index tip would be if the finger were straight, so that a click does not move it."""
        wrist, knuckle = hand.points[[0, 5]].tolist()
        length, angle = cmath.polar(knuckle - wrist)
        finger = cmath.rect(_FINGER * self._length(hand.time, length).real, angle)
        return self._filter(hand.time, knuckle + finger)


GRIPS: tuple[type[Grip], ...] = (Pinch, Gap, Pointer)
CONTROLS = tuple(name for grip in GRIPS for name in grip.controls)
