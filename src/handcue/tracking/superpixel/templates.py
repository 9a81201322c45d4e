"""Patches of the hand, and how well each place in a region matches one."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numba import njit

from handcue.arrays import Array
from handcue.tracking.superpixel.region import HAND, Region, cut_box
from handcue.tracking.superpixel.slic import CHROMA_GAIN

MISMATCH = 50.0  # a pixel that differs by this much is simply wrong, however much more it differs
PALM = 13  # cells across the middle of a box, which is hand in any pose
FLAT = 2.0  # grey levels; a palm with less contrast has no texture to match
SCENERY_WEIGHT = 0.1
SMALL_HAND = 11  # cells across a template for searching a whole picture
_PROFILE = np.exp(-0.5 * (np.linspace(-1, 1, HAND, dtype=np.float32) / 0.7) ** 2)
WINDOW = np.outer(_PROFILE, _PROFILE)


@dataclass(frozen=True)
class Template:
    colours: Array  # (HAND, HAND, 3)
    weights: Array  # (HAND, HAND) the hand's own cells count most, the scenery between its fingers least

    @classmethod
    def cut(cls, region: Region, hand: Array, cell: Array) -> Template:
        return cls(cut_box(region.colours, cell), WINDOW * (cut_box(hand, cell) + SCENERY_WEIGHT))

    def blend(self, newer: Template, rate: float) -> Template:
        return Template(
            self.colours + rate * (newer.colours - self.colours),
            self.weights + rate * (newer.weights - self.weights),
        )

    @cached_property
    def halved(self) -> Template:
        size = (SMALL_HAND, SMALL_HAND)
        return Template(
            *(cv2.resize(a, size, interpolation=cv2.INTER_AREA) for a in (self.colours, self.weights))
        )

    def similarity(self, colours: Array) -> Array:
        """0 to 1 for every box that fits in `colours`, where a hand is as large as this template."""
        return 1 - _mismatch(_planes(colours), _planes(self.colours), self.weights / self.weights.sum())

    def correlation(self, colours: Array) -> Array:
        """0 to 1 for the same boxes: whether the palm's texture is there, however faint and however lit."""
        trim = (HAND - PALM) // 2
        palm, grey = (a[trim:-trim, trim:-trim, 0].astype(np.float32) for a in (self.colours, colours))
        if palm.std() < FLAT:
            return np.zeros(np.subtract(grey.shape, PALM - 1), np.float32)
        # Cubed, because only a close match means anything.
        return np.maximum(cv2.matchTemplate(grey, palm, cv2.TM_CCOEFF_NORMED), 0) ** 3


def _planes(colours: Array) -> Array:
    scales = np.array([1, CHROMA_GAIN, CHROMA_GAIN], np.float32)[:, None, None] / MISMATCH
    return np.ascontiguousarray(colours.transpose(2, 0, 1), np.float32) * scales


@njit(cache=True, fastmath=True)
def _mismatch(planes: Array, patch: Array, weights: Array) -> Array:
    """The weighted mean of capped differences. Rows are laid end to end, to make one long vector loop."""
    side, stride = len(weights), planes.shape[2]
    rows, columns = planes.shape[1] - side + 1, stride - side + 1
    flat = planes.reshape(3, -1)
    length = (rows - 1) * stride + columns
    total = np.zeros(rows * stride, np.float32)
    for y in range(side):
        for x in range(y % 2, side, 2):  # a chequerboard of the cells matches as well as all of them
            start = y * stride + x
            lumas, reds, blues = flat[0, start:], flat[1, start:], flat[2, start:]
            luma, red, blue, weight = patch[0, y, x], patch[1, y, x], patch[2, y, x], 2 * weights[y, x]
            for i in range(length):
                difference = abs(lumas[i] - luma) + abs(reds[i] - red) + abs(blues[i] - blue)
                total[i] += np.float32(weight) * min(difference, np.float32(1))
    return total.reshape(rows, stride)[:, :columns]
