"""The 21 landmarks of a hand, numbered as MediaPipe numbers them. x is right, y down and z away."""

import numpy as np

from handcue.arrays import Array

WRIST, THUMB_TIP, INDEX_TIP = 0, 4, 8
PALM = [0, 1, 5, 9, 13, 17]
TIPS = [4, 8, 12, 16, 20]
_CURLING = [1, 2, 3, 4, 7, 8, 11, 12, 15, 16, 19, 20]  # these lie on the palm's side of the hand


def palm_centre(points: Array) -> Array:
    """(..., 21, d) to (..., d)."""
    return points[..., PALM, :].mean(axis=-2)


def hand_size(points: Array) -> Array:
    """About the length of the palm. With depth, (..., 21, 3), it hardly changes as the hand turns."""
    spread = points[..., PALM, :] - palm_centre(points)[..., None, :]
    return 2.3 * np.sqrt((spread**2).sum(axis=-1).mean(axis=-1)) + 1e-6


def rightness(points: Array) -> Array:
    """(..., 21, 3) to -1 for what looks like a left hand and 1 for a right one, by which way it curls."""
    from_wrist = points - points[..., :1, :]
    normal = unit(cross(from_wrist[..., 5, :], from_wrist[..., 17, :]))
    curl = (from_wrist[..., _CURLING, :].mean(axis=-2) * normal).sum(axis=-1) / hand_size(points)
    return np.tanh(25 * curl)


def length(vectors: Array) -> Array:
    return np.sqrt(np.einsum("...d,...d->...", vectors, vectors))


def unit(vectors: Array) -> Array:
    return vectors / (length(vectors)[..., None] + 1e-9)


def cross(first: Array, second: Array) -> Array:
    """As `np.cross`, which is several times slower on small arrays."""
    return first[..., [1, 2, 0]] * second[..., [2, 0, 1]] - first[..., [2, 0, 1]] * second[..., [1, 2, 0]]
