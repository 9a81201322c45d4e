"""HOG (Dalal and Triggs 2005): 9 unsigned directions in an 8x8 grid, normalised in overlapping 2x2 blocks."""

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.cues.key_frame_cue import HistogramCue, grey_volume, grid_histogram, unit_rows

DIRECTIONS = 9


def hog(grey: Array, cells: int = 8) -> Array:
    """((cells - 1)^2 * 36,). The grid stretches with the picture, so any size gives the same length."""
    across, down = (cv2.Sobel(grey, cv2.CV_32F, dx, 1 - dx, ksize=1) for dx in (1, 0))
    strength, angle = cv2.cartToPolar(across, down)
    upper_share, lower = np.modf(angle * (DIRECTIONS / np.pi))
    grid = grid_histogram(lower.astype(int) % DIRECTIONS, DIRECTIONS, cells, strength * (1 - upper_share))
    grid += grid_histogram((lower.astype(int) + 1) % DIRECTIONS, DIRECTIONS, cells, strength * upper_share)
    windows = np.lib.stride_tricks.sliding_window_view(grid.reshape(cells, cells, -1), (2, 2), (0, 1))
    blocks = unit_rows(windows.reshape(-1, 4 * DIRECTIONS))
    return unit_rows(np.minimum(blocks, 0.2)).ravel()


class Hog(HistogramCue):
    name = "hog"

    def histograms(self, frames: Array) -> Array:
        return self.pool([hog(grey) for grey in grey_volume(frames)])
