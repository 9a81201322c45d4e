"""Loops over paths. They are not compiled: loading Numba would double the time of a single `predict`."""

import math

import cv2
import numpy as np

from handcue.arrays import Array

_PAIRS_AT_ONCE = 8192  # few enough to stay in the processor's cache


def steady(path: Array, slack: float) -> Array:
    """Drag a point behind the path on a string of length `slack`, which removes tremor and keeps travel."""
    points = path.tolist()
    x, y = points[0]
    dragged: list[float] = []
    for lead_x, lead_y in points:
        distance = math.hypot(lead_x - x, lead_y - y)
        if distance > slack:
            pull = 1 - slack / distance
            x, y = x + pull * (lead_x - x), y + pull * (lead_y - y)
        dragged += (x, y)
    return np.array(dragged).reshape(-1, 2)


def warped_distances(first: Array, second: Array, band: int) -> Array:
    """Dynamic time warping of (n, steps, d) against (m, steps, d), as (n, m) mean squared distances."""
    # With these two more columns, a matrix product gives squared distances.
    squares = np.vecdot(first, first)[..., None]
    left = np.concatenate([-2 * first, squares, np.ones_like(squares)], axis=-1).transpose(1, 0, 2)
    right = np.ones((second.shape[1], second.shape[2] + 2, len(second)), second.dtype)
    # OpenCV transposes several times faster than NumPy.
    right[:, :-2] = cv2.transpose(second.reshape(len(second), -1)).reshape(*second.shape[1:], -1)
    np.einsum("sdm,sdm->sm", right[:, :-2], right[:, :-2], out=right[:, -1])
    rows = max(1, _PAIRS_AT_ONCE // len(second))
    blocks = [_warp(left[:, start : start + rows], right, band) for start in range(0, len(first), rows)]
    return np.maximum(np.concatenate(blocks), 0) / first.shape[1]


def _warp(left: Array, right: Array, band: int) -> Array:
    """Sweep the cells (i, j) by antidiagonals, for all pairs at once, keeping one total for each j - i."""
    steps, centre = len(left), band + 1
    totals = np.full((2 * centre + 1, left.shape[1], right.shape[2]), np.inf, np.float32)
    totals[centre] = 0
    for diagonal in range(2 * steps - 1):
        low = max(0, diagonal - steps + 1, (diagonal - band + 1) // 2)  # of j, and equally of i
        high = diagonal - low + 1
        start, stop = centre + 2 * low - diagonal, centre + 2 * high - diagonal - 1
        cells = totals[start:stop:2]
        np.minimum(cells, totals[start - 1 : stop - 1 : 2], out=cells)
        np.minimum(cells, totals[start + 1 : stop + 1 : 2], out=cells)
        cells += left[low:high][::-1] @ right[low:high]
    return totals[centre]
