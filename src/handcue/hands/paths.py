"""Series of points or values: measuring along them, resampling and smoothing them."""

import cv2
import numpy as np

from handcue.arrays import Array


def steps(values: Array) -> Array:
    """The change from each row's predecessor; zero for the first."""
    change = np.zeros_like(values)
    change[1:] = values[1:] - values[:-1]
    return change


def arc_length(path: Array) -> Array:
    """(n, d) to (n,): the distance travelled up to each point."""
    return np.cumsum(np.linalg.norm(steps(path), axis=1))


def interpolate(wanted: Array, known: Array, values: Array) -> Array:
    """The rows of `values` (n, ...), which lie at the rising places `known`, at the places `wanted`."""
    place = np.interp(wanted, known, np.arange(len(known)))
    low = place.astype(np.intp)
    share = (place - low).astype(values.dtype).reshape(place.shape + (1,) * (values.ndim - 1))
    before = values[low]
    return before + share * (values[np.minimum(low + 1, len(known) - 1)] - before)


def along(path: Array, shares: Array) -> Array:
    """The points at these shares of a path's length, however its speed varied."""
    travelled = arc_length(path)
    return interpolate(shares * travelled[-1], travelled, np.asarray(path, float))


def nearest(times: Array, wanted: Array) -> Array:
    """The index in sorted `times` closest to each of `wanted`."""
    return np.searchsorted((times[1:] + times[:-1]) / 2, wanted)


def smooth(values: Array, rows: float) -> Array:
    """A Gaussian blur down the rows of (T, d)."""
    return cv2.GaussianBlur(values, (1, 0), sigmaX=0, sigmaY=rows, borderType=cv2.BORDER_REPLICATE)


def looping(path: Array) -> float:
    """1 for a clockwise loop, -1 for the other way round, and 0 for none."""
    (x, y), (across, down) = (path - path.mean(axis=0)).T, steps(path).T
    return float(np.tanh(3 * (x @ down - y @ across) / (np.ptp(path, axis=0).max() ** 2 + 0.2)))
