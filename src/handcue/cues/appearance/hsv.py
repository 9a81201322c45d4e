"""Colour histograms: 8 hues x 3 saturations x 3 values, in a 4x4 grid."""

import cv2

from handcue.arrays import Array
from handcue.cues.key_frame_cue import HistogramCue, grid_histogram, rescale

HUES, SATURATIONS, VALUES = LEVELS = 8, 3, 3


def hsv(rgb: Array, cells: int = 4) -> Array:
    """(cells * cells * 72,) counts."""
    levels = cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV_FULL).astype(int) * LEVELS // 256
    return grid_histogram(levels @ (SATURATIONS * VALUES, VALUES, 1), HUES * SATURATIONS * VALUES, cells)


class Hsv(HistogramCue):
    name = "hsv"

    def histograms(self, frames: Array) -> Array:
        return self.pool([hsv(rgb) for rgb in rescale(frames)])
