"""LBP (Ojala et al. 2002): uniform patterns of eight neighbours, counted in a 4x4 grid."""

from handcue.arrays import Array
from handcue.cues.binary_patterns import RING, UNIFORM_BIN, UNIFORM_BINS, pattern_codes
from handcue.cues.key_frame_cue import HistogramCue, grey_volume, grid_histogram


def lbp(grey: Array, cells: int = 4) -> Array:
    """(cells * cells * 59,) counts."""
    return grid_histogram(UNIFORM_BIN[pattern_codes(grey, RING)], UNIFORM_BINS, cells)


class Lbp(HistogramCue):
    name = "lbp"

    def histograms(self, frames: Array) -> Array:
        return self.pool([lbp(grey) for grey in grey_volume(frames)])
