"""The 21 landmarks of a hand, numbered as MediaPipe numbers them. x is right, y down and z away."""

import numpy as np

from handcue.arrays import Array

WRIST, THUMB_TIP, INDEX_TIP = 0, 4, 8
PALM = [0, 1, 5, 9, 13, 17]
TIPS = [4, 8, 12, 16, 20]
MIRROR = np.array([-1, 1, 1], np.float32)
_CURLING = [1, 2, 3, 4, 7, 8, 11, 12, 15, 16, 19, 20]  # these lie on the palm's side of the hand


def mean_of(landmarks: list[int]) -> Array:
    """(21,) weights. One product with a matrix of them is quicker than indexing and averaging."""
    return np.eye(21, dtype=np.float32)[landmarks].mean(axis=0)


def between(*pairs: tuple[int, int]) -> Array:
    """(pairs, 21) weights that give the vector from each pair's first landmark to its second."""
    return np.array([mean_of([last]) - mean_of([first]) for first, last in pairs])


_CENTRE = mean_of(PALM)
_SPREAD = np.array([mean_of([each]) - _CENTRE for each in PALM])
_SIDES = np.vstack([between((WRIST, 5), (WRIST, 17)), mean_of(_CURLING) - mean_of([WRIST])])
_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


def palm_centre(points: Array) -> Array:
    """(..., 21, d) to (..., d)."""
    return _CENTRE @ points


def hand_size(points: Array) -> Array:
    """About the length of the palm. With depth, (..., 21, 3), it hardly changes as the hand turns."""
    spread = _SPREAD @ points
    return 2.3 * np.sqrt(np.einsum("...kd,...kd->...", spread, spread) / len(PALM)) + 1e-6


def rightness(points: Array) -> Array:
    """(..., 21, 3) to -1 for what looks like a left hand and 1 for a right one, by which way it curls."""
    sides = _SIDES @ points
    normal = unit(cross(sides[..., 0, :], sides[..., 1, :]))
    return np.tanh(25 * dot(sides[..., 2, :], normal) / hand_size(points))


def dot(first: Array, second: Array) -> Array:
    """Along the last axis. `np.einsum` and `np.vecdot` take five times as long over so short a one."""
    products = first * second
    rows = products.reshape(-1, products.shape[-1])
    return (rows @ np.ones(rows.shape[1], rows.dtype)).reshape(products.shape[:-1])


def length(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Array) -> Array:
    return vectors / (length(vectors)[..., None] + 1e-9)


def cross(first: Array, second: Array) -> Array:
    """As `np.cross`, which is several times slower on small arrays."""
    return first[..., _NEXT] * second[..., _LAST] - first[..., _LAST] * second[..., _NEXT]
