"""LBP-TOP (Zhao and Pietikainen 2007): binary patterns in the XY, XT and YT planes of a volume."""

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.cues.binary_patterns import CIRCLE, UNIFORM_BIN, pattern_codes, three_deep
from handcue.cues.key_frame_cue import HistogramCue, grey_volume

PLANES = (  # offsets as (t, y, x)
    [(0, -s, c) for c, s in CIRCLE],
    [(s, 0, c) for c, s in CIRCLE],
    [(c, -s, 0) for c, s in CIRCLE],
)


def lbp_top(volume: Array, uniform: bool = True) -> Array:
    """(3, 59) shares of each plane's patterns in a grey (T, height, width); (3, 256) if not `uniform`."""
    planes = []
    for offsets in PLANES:
        codes = pattern_codes(three_deep(volume), offsets)
        counts = np.sum([cv2.calcHist([frame], [0], None, [256], [0, 256]) for frame in codes], 0, float)
        shares = counts.ravel() / codes.size
        planes.append(np.bincount(UNIFORM_BIN, shares) if uniform else shares)
    return np.array(planes)


class LbpTop(HistogramCue):
    name = "lbp-top"

    def histograms(self, frames: Array) -> Array:
        return lbp_top(grey_volume(frames))
