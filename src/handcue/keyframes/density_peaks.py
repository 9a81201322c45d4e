"""Density-peak clustering of an entropy curve's extrema (equations 6 to 8), without the table of all pairs.

Points are (frame, entropy). Frames are distinct whole numbers and entropies differ by at most 8, so the
gap in frames all but fixes a pair's distance. Each step uses that to look at only a few pairs a point,
and still gives the paper's result.
"""

from dataclasses import dataclass
from math import factorial

import numpy as np

from handcue.arrays import Array
from handcue.keyframes.entropy import extrema

KERNELS = ("gaussian", "cutoff")
NEAR_SHARE = 0.2  # of all pairs lie within the cutoff distance
FEW_POINTS = 512  # up to here the Gaussian density is summed pair by pair


@dataclass(frozen=True)
class DensityPeaks:
    """The decision graph of P extrema."""

    frames: Array  # (P,) in time order
    density: Array  # (P,) rho
    separation: Array  # (P,) delta: the distance to the nearest denser point; the densest takes the largest
    parent: Array  # (P,) that denser point, or -1

    def centres(self, count: int) -> Array:
        """The `count` points with the largest separation, or all of them, in time order."""
        return np.sort(np.lexsort((-self.separation, self.parent >= 0))[:count])

    def clusters(self, count: int) -> Array:
        """(P,) each point's cluster, numbered in time order: that of its nearest denser point."""
        centres = self.centres(count)
        cluster = np.full(len(self.frames), -1)
        cluster[centres] = np.arange(len(centres))
        for point in np.argsort(-self.density, kind="stable"):
            if cluster[point] < 0:
                cluster[point] = cluster[self.parent[point]]
        return cluster


def density_peaks(entropy: Array, kernel: str = "gaussian") -> DensityPeaks:
    """The decision graph of a curve of entropies, each 0 to 8."""
    x = extrema(entropy)
    if len(x) == 1:
        return DensityPeaks(x, np.zeros(1), np.zeros(1), np.full(1, -1))
    y = entropy[x]
    density_of = {"gaussian": _gaussian_density, "cutoff": _cutoff_density}[kernel]
    density = density_of(x, y, _cutoff_distance(x, y))
    return DensityPeaks(x, density, *_nearest_denser(x, y, density))


def _distance(x: Array, y: Array, first: Array, second: Array) -> Array:
    return np.sqrt((x[first] - x[second]) ** 2 + (y[first] - y[second]) ** 2)


def _split_pairs(x: Array, y: Array, shortest: float, longest: float) -> tuple[Array, Array, Array]:
    """Sort out the pairs i < j by their frames alone.

    Returns `near`, such that j < near[i] is surely closer than `shortest`, and the pairs (i, j) whose
    distance may lie between `shortest` and `longest`.
    """
    points = np.arange(len(x))
    sure_gap = np.floor(np.sqrt(max(shortest**2 - np.ptp(y) ** 2, 0)))
    near = np.maximum(np.searchsorted(x, x + sure_gap), points + 1)
    doubtful = np.searchsorted(x, x + longest, side="right") - near
    first = np.repeat(points, doubtful)
    second = np.arange(len(first)) + np.repeat(near - (np.cumsum(doubtful) - doubtful), doubtful)
    return near, first, second


def _cutoff_distance(x: Array, y: Array) -> float:
    """d_c: the k-th smallest distance between two points."""
    after = np.arange(1, len(x) + 1)
    k = max(1, int(NEAR_SHARE * (len(x) * (len(x) - 1) // 2) + 0.5))
    gap, widest = 1, int(x[-1] - x[0])
    while gap < widest:  # bisect for the k-th smallest gap in frames
        middle = (gap + widest) // 2
        if (np.searchsorted(x, x + middle, side="right") - after).sum() >= k:
            widest = middle
        else:
            gap = middle + 1
    near, first, second = _split_pairs(x, y, gap, np.hypot(gap, np.ptp(y)))
    rank = k - 1 - (near - after).sum()
    return float(np.partition(_distance(x, y, first, second), rank)[rank])


def _cutoff_density(x: Array, y: Array, cutoff: float) -> Array:
    points = np.arange(len(x))
    near, first, second = _split_pairs(x, y, cutoff, cutoff)
    close = _distance(x, y, first, second) < cutoff
    later = near - points - 1
    earlier = points - np.searchsorted(near, points, side="right")
    measured = np.bincount(np.concatenate([first[close], second[close]]), minlength=len(x))
    return (earlier + later + measured).astype(np.float64)


def _gaussian_density(x: Array, y: Array, cutoff: float) -> Array:
    if len(x) <= FEW_POINTS:
        points = np.arange(len(x))
        closeness = np.exp(-((_distance(x, y, points[:, None], points) / cutoff) ** 2))
        np.fill_diagonal(closeness, 0)
        return closeness.sum(axis=1)
    # With v = y / cutoff, the kernel is exp(-dx^2 / cutoff^2) exp(-v_i^2) exp(-v_j^2) exp(2 v_i v_j). Each
    # term of the last factor's series is one convolution over time. The cutoff exceeds 50 frames here,
    # so eight terms reach the precision of a float.
    v = (y - (y.min() + y.max()) / 2) / cutoff
    size = 1 << int(2 * x[-1] + 1).bit_length()
    lags = np.minimum(np.arange(size), size - np.arange(size))
    bell = np.fft.rfft(np.exp(-((lags / cutoff) ** 2)))
    density = np.full(len(x), -1.0)  # a point is not its own neighbour
    for power in range(8):
        factor = np.exp(-(v**2)) * v**power
        smoothed = np.fft.irfft(np.fft.rfft(np.bincount(x, factor), size) * bell, size)
        density += 2**power / factorial(power) * factor * smoothed[x]
    return density


def _nearest_denser(x: Array, y: Array, density: Array) -> tuple[Array, Array]:
    """Separation and parent, from windows that double for the few points still unsettled."""
    count = len(x)
    rank = np.empty(count, int)
    rank[np.argsort(-density, kind="stable")] = np.arange(count)
    separation, parent = np.zeros(count), np.full(count, -1)
    unsettled, reach = np.flatnonzero(rank > 0), 4
    while len(unsettled):
        window = np.clip(unsettled[:, None] + np.arange(-reach, reach + 1), 0, count - 1)
        apart = _distance(x, y, unsettled[:, None], window)
        apart[rank[window] >= rank[unsettled, None]] = np.inf
        separation[unsettled] = apart.min(axis=1)
        parent[unsettled] = window[np.arange(len(window)), apart.argmin(axis=1)]
        # Any point outside the window is more than `reach` frames away.
        unsettled = unsettled[separation[unsettled] > reach] if reach < count else unsettled[:0]
        reach *= 2
    separation[rank == 0] = separation.max()
    return separation, parent
