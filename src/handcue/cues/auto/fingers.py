"""One reading of a hand as numbers that do not depend on its size or place."""

import numpy as np

from handcue.arrays import Array
from handcue.tracking.landmarks.geometry import hand_size

# The columns that `describe_hands` returns.
RAISED = slice(0, 5)  # each finger from the thumb, 0 folded to 1 raised
AIM = slice(5, 9)  # how far the raised thumb and index point down, and sideways either way
FORM = slice(9, 30)  # distances and bends within the hand, the same for a hand and its mirror image
FACING = slice(30, 43)  # directions in the picture, which a mirror changes
RIGHTNESS = 43  # -1 for a left hand to 1 for a right one
COLUMNS = 44

_BASES = np.array([1, 5, 9, 13, 17])
_TIPS = _BASES + 3


def describe_hands(points: Array, metres: Array, rightness: Array) -> Array:
    """Landmarks in the picture and in metres, both (n, 21, 3), to (n, COLUMNS)."""
    points = points.astype(np.float32)
    both = _form(np.concatenate([points, metres.astype(np.float32)]))
    seen, modelled = both[: len(points)], both[len(points) :]
    thumb = (seen[:, 10] + seen[:, 11] - 0.55) / 0.5
    raised = np.clip(np.column_stack([thumb, (seen[:, 1:5] - 1.05) / 0.55]), 0, 1)

    axes = _unit(points[:, [4, 8, 9, 5]] - points[:, [2, 5, 0, 17]])
    pointing = (axes[:, :2, :2] * raised[:, :2, None]).reshape(-1, 4)
    aim = np.column_stack([pointing[:, 1::2], np.abs(pointing[:, ::2])])
    side = 2 * rightness.astype(np.float32)[:, None] - 1
    up, across = axes[:, 2], axes[:, 3]
    normal = (up[:, [1, 2, 0]] * across[:, [2, 0, 1]] - up[:, [2, 0, 1]] * across[:, [1, 2, 0]]) * side
    return np.hstack([raised, aim, (seen + modelled) / 2, pointing, up, across, normal, side])


def _form(points: Array) -> Array:
    size = hand_size(points)[:, None] + 1e-6
    from_wrist = points - points[:, :1]
    reach = _length(from_wrist[:, _TIPS]) / (_length(from_wrist[:, _BASES[1:]]).mean(axis=1)[:, None] + 1e-6)
    straight = (_unit(points[:, _TIPS] - points[:, _BASES + 1]) * _unit(from_wrist[:, _BASES])).sum(axis=-1)
    thumb_to_hand = _length(points[:, 4:5] - points[:, [17, 10, 6, 14]]) / size
    gaps = _length(points[:, _TIPS[1:]] - points[:, _TIPS[:-1]]) / size
    pinches = _length(points[:, 4:5] - points[:, _TIPS[2:]]) / size
    return np.hstack([reach, 0.5 * straight, 0.5 * thumb_to_hand, 0.5 * gaps, 0.3 * pinches])


def _length(vectors: Array) -> Array:
    return np.sqrt((vectors * vectors).sum(axis=-1))


def _unit(vectors: Array) -> Array:
    return vectors / (_length(vectors)[..., None] + 1e-6)
