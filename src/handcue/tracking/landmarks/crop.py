"""The square crops in which the networks see a hand."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.hands.geometry import WRIST
from handcue.video import Frame

_STEADY = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # the landmarks that move least as fingers curl
_SHARPEST = 2560


@dataclass(frozen=True)
class Crop:
    """A turned square. Lengths are fractions of the picture's longer side."""

    centre: Array
    side: float
    up: Array  # unit vector

    @classmethod
    def around_palm(cls, centre: Array, size: float, wrist: Array, knuckle: Array) -> Crop:
        up = _unit(knuckle - wrist)
        return cls(centre + 0.5 * size * up, 2.6 * size, up)

    @classmethod
    def around_landmarks(cls, points: Array) -> Crop:
        points = points[:, :2]
        up = _unit((points[5] + points[13]) / 4 + points[9] / 2 - points[WRIST])
        axes = _axes(up)
        turned = points[_STEADY] @ axes
        low, high = turned.min(axis=0), turned.max(axis=0)
        width, height = high - low
        return cls(axes @ (low + high) / 2 + 0.1 * height * up, 2 * float(max(width, height)), up)

    @property
    def axes(self) -> Array:
        """Columns are the crop's right and down, as seen in the picture."""
        return _axes(self.up)

    def cut(self, frame: Frame, pixels: int) -> Array:
        """The crop as RGB, from a copy of the frame that is only as large as the crop needs."""
        picture = frame.rgb(resolution_for(self.side, 0.6 * pixels))
        scale = max(picture.shape[:2])
        step = self.axes * (self.side * scale / pixels)
        corner = self.centre * scale - 0.5 - step @ np.full(2, (pixels - 1) / 2)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        warp = np.column_stack([step, corner])
        return cv2.warpAffine(picture, warp, (pixels, pixels), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def resolution_for(length: float, pixels: float) -> int:
    """A size of the frame at which `length` spans `pixels`. There are few, so that callers share copies."""
    longest = 320
    while longest * length < pixels and longest < _SHARPEST:
        longest *= 2
    return longest


def _unit(vector: Array) -> Array:
    angle = math.atan2(vector[1], vector[0])
    return np.array([math.cos(angle), math.sin(angle)])


def _axes(up: Array) -> Array:
    return np.array([[-up[1], -up[0]], [up[0], -up[1]]])
