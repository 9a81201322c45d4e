"""Volume LBP (Zhao and Pietikainen 2007): one 14-bit pattern from three consecutive frames."""

import numpy as np

from handcue.arrays import Array
from handcue.cues.binary_patterns import RING, pattern_codes, three_deep
from handcue.cues.key_frame_cue import HistogramCue, grey_volume

OFFSETS = ((-1, 0, 0), *((t, y, x) for t in (-1, 0, 1) for y, x in RING[::2]), (1, 0, 0))


def vlbp(volume: Array) -> Array:
    """(16384,) shares of the patterns in a grey (T, height, width)."""
    codes = pattern_codes(three_deep(volume), OFFSETS)
    return np.bincount(codes.ravel(), minlength=2 ** len(OFFSETS)) / codes.size


class Vlbp(HistogramCue):
    name = "vlbp"

    def histograms(self, frames: Array) -> Array:
        return vlbp(grey_volume(frames))[None]
