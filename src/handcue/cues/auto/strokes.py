"""Compiled loops over paths."""

import numba
import numpy as np

from handcue.arrays import Array


@numba.njit(cache=True)
def steady(path: Array, slack: float) -> Array:
    """Drag a point behind the path on a string of length `slack`, which removes tremor and keeps travel."""
    dragged = path.copy()
    for i in range(1, len(path)):
        across, down = path[i, 0] - dragged[i - 1, 0], path[i, 1] - dragged[i - 1, 1]
        pull = max(0.0, 1 - slack / (np.hypot(across, down) + 1e-9))
        dragged[i, 0] = dragged[i - 1, 0] + pull * across
        dragged[i, 1] = dragged[i - 1, 1] + pull * down
    return dragged


@numba.njit(cache=True, fastmath=True, nogil=True)
def warped_distances(first: Array, second: Array, band: int) -> Array:
    """Dynamic time warping of (n, steps, 4) against (steps, 4, m), as (n, m) mean squared distances.

    The examples are the innermost axis so that the processor compares eight at once.
    """
    steps, count = first.shape[1], second.shape[2]
    distances = np.empty((len(first), count), np.float32)
    above = np.empty((steps + 1, count), np.float32)
    row = np.empty((steps + 1, count), np.float32)
    for n in range(len(first)):
        above.fill(1e9)
        above[0].fill(0)
        for i in range(steps):
            low, high = max(0, i - band), min(steps, i + band + 1)
            row[low].fill(1e9)
            row[min(high + 1, steps)].fill(1e9)
            a, b, c, d = first[n, i, 0], first[n, i, 1], first[n, i, 2], first[n, i, 3]
            for j in range(low, high):
                w, x, y, z = second[j, 0], second[j, 1], second[j, 2], second[j, 3]
                diagonal, up, left, here = above[j], above[j + 1], row[j], row[j + 1]
                for m in range(count):
                    cost = (a - w[m]) ** 2 + (b - x[m]) ** 2 + (c - y[m]) ** 2 + (d - z[m]) ** 2
                    here[m] = cost + min(diagonal[m], min(up[m], left[m]))
            above, row = row, above
        for m in range(count):
            distances[n, m] = above[steps, m] / steps
    return distances
