"""The 21 landmarks of a hand, and the square crops in which the networks see it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.video import Frame

WRIST, THUMB_TIP, INDEX_TIP = 0, 4, 8
PALM = [0, 1, 5, 9, 13, 17]
TIPS = [4, 8, 12, 16, 20]
_STEADY = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # the landmarks that move least as fingers curl
_SHARPEST = 1920


def palm_centre(points: Array) -> Array:
    """(..., 21, d) to (..., d)."""
    return points[..., PALM, :].mean(axis=-2)


def hand_size(points: Array) -> Array:
    """About the length of the palm. With depth, (..., 21, 3), it hardly changes as the hand turns."""
    spread = points[..., PALM, :] - palm_centre(points)[..., None, :]
    return 2.3 * np.sqrt((spread**2).sum(axis=-1).mean(axis=-1))


@dataclass(frozen=True)
class Crop:
    """A turned square. Lengths are fractions of the picture's longer side."""

    centre: Array
    side: float
    up: Array  # unit vector

    @classmethod
    def around_palm(cls, centre: Array, size: float, wrist: Array, knuckle: Array) -> "Crop":
        up = _unit(knuckle - wrist)
        return cls(centre + 0.5 * size * up, 2.6 * size, up)

    @classmethod
    def around_landmarks(cls, points: Array) -> "Crop":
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
        longest = 320
        while longest * self.side < 0.6 * pixels and longest < _SHARPEST:
            longest *= 2
        picture = frame.rgb(longest)
        scale = max(picture.shape[:2])
        step = self.axes * (self.side * scale / pixels)
        corner = self.centre * scale - 0.5 - step @ np.full(2, (pixels - 1) / 2)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        warp = np.column_stack([step, corner])
        return cv2.warpAffine(picture, warp, (pixels, pixels), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _unit(vector: Array) -> Array:
    angle = math.atan2(vector[1], vector[0])
    return np.array([math.cos(angle), math.sin(angle)])


def _axes(up: Array) -> Array:
    return np.array([[-up[1], -up[0]], [up[0], -up[1]]])
