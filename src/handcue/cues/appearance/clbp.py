"""Completed LBP (Guo et al. 2010): the joint histogram of sign pattern, magnitude pattern and centre."""

import numpy as np

from handcue.arrays import Array
from handcue.cues.binary_patterns import IS_UNIFORM, RING, interior, neighbours, pattern_codes
from handcue.cues.key_frame_cue import HistogramCue, grey_volume, grid_histogram

# Rotation does not change the number of set bits: 0 to 8 for a uniform pattern, and 9 for all others.
_ROTATION_FREE = np.where(IS_UNIFORM, np.bitwise_count(np.arange(256)), 9).astype(int)


def clbp(grey: Array, cells: int = 4) -> Array:
    """(cells * cells * 200,) counts, each cell as 10 signs x 10 magnitudes x 2 centres."""
    centre = interior(grey).astype(np.int16)
    steps = np.abs(np.stack(list(neighbours(grey, RING))) - centre)
    magnitudes = np.packbits(steps >= steps.mean(), axis=0, bitorder="little")[0]
    patterns = _ROTATION_FREE[pattern_codes(grey, RING)] * 10 + _ROTATION_FREE[magnitudes]
    return grid_histogram(patterns * 2 + (centre >= grey.mean()), 200, cells)


class Clbp(HistogramCue):
    name = "clbp"

    def histograms(self, frames: Array) -> Array:
        return self.pool([clbp(grey) for grey in grey_volume(frames)])
