"""Ways to choose key frames from an entropy curve: the paper's own, and those it compares with."""

import numpy as np
from numpy.typing import ArrayLike

from handcue.arrays import Array
from handcue.errors import HandcueError
from handcue.keyframes.density_peaks import KERNELS, density_peaks
from handcue.keyframes.entropy import extrema

SELECTORS = ("density-peaks", "even", "all", "k-means", "dbscan", "optics")


def check_selection(count: int, selector: str, kernel: str) -> None:
    """Raise HandcueError unless `select_key_frames` accepts these settings."""
    if isinstance(count, bool) or not isinstance(count, int | np.integer) or count < 1:
        raise HandcueError(f"the number of key frames must be a whole number from 1, not {count!r}")
    if selector not in SELECTORS:
        raise HandcueError(f"unknown selector {selector!r}: choose from {', '.join(SELECTORS)}")
    if kernel not in KERNELS:
        raise HandcueError(f"unknown kernel {kernel!r}: choose from {', '.join(KERNELS)}")


def select_key_frames(
    entropy: ArrayLike, count: int = 5, selector: str = "density-peaks", kernel: str = "gaussian"
) -> Array:
    """`count` distinct frame numbers in time order; every frame if the clip has no more, or for "all"."""
    check_selection(count, selector, kernel)
    curve = np.asarray(entropy, np.float64)
    if curve.ndim != 1 or not len(curve) or not ((curve >= 0) & (curve <= 8 + 1e-9)).all():
        raise HandcueError("an entropy curve needs one value from 0 to 8 for each frame")
    if selector == "all" or len(curve) <= count:
        return np.arange(len(curve))
    if selector == "even":
        return np.linspace(0, len(curve) - 1, count).round().astype(int)
    if selector == "density-peaks":
        peaks = density_peaks(curve, kernel)
        chosen = peaks.frames[peaks.centres(count)]
    else:
        chosen = _cluster_centres(curve, count, selector)
    return _fill_widest_gaps(chosen, count, len(curve))


def _cluster_centres(curve: Array, count: int, selector: str) -> Array:
    """The extremum nearest the middle of each of the `count` largest clusters."""
    from sklearn.cluster import DBSCAN, OPTICS, KMeans

    frames = extrema(curve)
    if len(frames) <= count:
        return frames
    points = np.column_stack([frames, curve[frames]])
    # The paper gives no settings. Here a cluster ends at a gap well above the usual one.
    usual_gap = float(np.median(np.diff(frames)))
    clusterer = {
        "k-means": KMeans(count, n_init=1, random_state=0),
        "dbscan": DBSCAN(eps=1.5 * usual_gap, min_samples=2),
        "optics": OPTICS(min_samples=2),
    }[selector]
    labels = clusterer.fit_predict(points)
    clusters = [points[labels == label] for label in range(labels.max() + 1)]
    largest = sorted(clusters, key=len, reverse=True)[:count]
    return np.array([c[np.linalg.norm(c - c.mean(axis=0), axis=1).argmin(), 0] for c in largest], int)


def _fill_widest_gaps(chosen: Array, count: int, length: int) -> Array:
    """Add the frame farthest from all chosen ones until there are `count`: flat curves have few extrema."""
    frames = np.arange(length)
    clearance = np.full(length, length)
    for taken in range(count):
        frame = chosen[taken] if taken < len(chosen) else clearance.argmax()
        clearance = np.minimum(clearance, np.abs(frames - frame))
    return np.flatnonzero(clearance == 0)
