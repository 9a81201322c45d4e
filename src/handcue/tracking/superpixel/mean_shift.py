"""Mean-shift clustering with a flat kernel, quick enough to repeat several times a second."""

import numpy as np
from numba import njit

from handcue.arrays import Array

ROUNDS = 3
MOST_POINTS = 600


def mean_shift(points: Array, bandwidth: float) -> Array:
    """(clusters, d) the modes of float32 points (n, d).

    Only a spread-out subset climbs, and modes that end close together become one.
    """
    points = np.ascontiguousarray(points[:: 1 + len(points) // MOST_POINTS])
    modes = _thin_out(points, bandwidth)
    for _ in range(ROUNDS):
        near = (_squared_distances(modes, points) <= bandwidth**2).astype(np.float32)
        counts = near.sum(1, keepdims=True)
        modes = np.where(counts > 0, near @ points / np.maximum(counts, 1), modes)
    return _thin_out(modes[np.argsort(-counts[:, 0], kind="stable")], bandwidth / 2)


def nearest(points: Array, centres: Array) -> tuple[Array, Array]:
    """For each point, the index of the nearest centre and the distance to it."""
    squared = _squared_distances(points, centres)
    indices = squared.argmin(1)
    return indices, np.sqrt(np.maximum(squared[np.arange(len(points)), indices], 0))


def _squared_distances(first: Array, second: Array) -> Array:
    squared = first @ (-2 * second.T)
    squared += np.einsum("ij,ij->i", first, first)[:, None]
    squared += np.einsum("ij,ij->i", second, second)
    return squared


@njit(cache=True, fastmath=True)
def _thin_out(points: Array, spacing: float) -> Array:
    """The points, in order, that are not within `spacing` of one already kept."""
    kept = np.empty_like(points)
    count = 0
    for point in points:
        for other in range(count):
            squared = np.float32(0)
            for i in range(len(point)):
                squared += (point[i] - kept[other, i]) ** 2
            if squared <= spacing**2:
                break
        else:
            kept[count] = point
            count += 1
    return kept[:count]
