"""One reading of a hand as numbers that do not depend on its size or place."""

import numpy as np

from handcue.arrays import Array
from handcue.hands.geometry import cross, hand_size, length, rightness, unit

# The columns that `describe_hands` returns.
RAISED = slice(0, 5)  # each finger from the thumb, 0 folded to 1 raised
AIM = slice(5, 9)  # how far the raised thumb and index point down, and sideways either way
FORM = slice(9, 30)  # distances and bends within the hand, the same for a hand and its mirror image
FACING = slice(30, 43)  # directions in the picture, which a mirror changes
RIGHTNESS = 43  # -1 for a left hand to 1 for a right one
COLUMNS = 44

_BASES = np.array([1, 5, 9, 13, 17])
_TIPS = _BASES + 3


def describe_hands(points: Array) -> Array:
    """(n, 21, 3) to (n, COLUMNS)."""
    form = form_of(points)
    raised = raised_fingers(form)
    axes = unit(points[:, [4, 8, 9, 5]] - points[:, [2, 5, 0, 17]])
    pointing = (axes[:, :2, :2] * raised[:, :2, None]).reshape(-1, 4)
    aim = np.column_stack([pointing[:, 1::2], np.abs(pointing[:, ::2])])
    side = rightness(points)[:, None]
    up, across = axes[:, 2], axes[:, 3]
    return np.hstack([raised, aim, form, pointing, up, across, cross(up, across) * side, side])


def form_of(points: Array) -> Array:
    """(n, 21, 3) to the 21 columns of FORM."""
    size = hand_size(points)[:, None]
    from_wrist = points - points[:, :1]
    reach = length(from_wrist[:, _TIPS]) / (length(from_wrist[:, _BASES[1:]]).mean(axis=1)[:, None] + 1e-6)
    straight = (unit(points[:, _TIPS] - points[:, _BASES + 1]) * unit(from_wrist[:, _BASES])).sum(axis=-1)
    thumb_to_hand = length(points[:, 4:5] - points[:, [17, 10, 6, 14]]) / size
    gaps = length(points[:, _TIPS[1:]] - points[:, _TIPS[:-1]]) / size
    pinches = length(points[:, 4:5] - points[:, _TIPS[2:]]) / size
    return np.hstack([reach, 0.5 * straight, 0.5 * thumb_to_hand, 0.5 * gaps, 0.3 * pinches])


def raised_fingers(form: Array) -> Array:
    thumb = (form[:, 10] + form[:, 11] - 0.55) / 0.5
    return np.clip(np.column_stack([thumb, (form[:, 1:5] - 1.05) / 0.55]), 0, 1)


def held_out(points: Array) -> Array:
    """(n, 21, 3) to (n, 5): whether each finger is raised and straight. A relaxed one is bent."""
    form = form_of(points)
    return (raised_fingers(form) > 0.7) & (form[:, 5:10] > 0.25)


def openness(form: Array) -> Array:
    """(n, 3) how far the index finger reaches, how far the three beyond it do, and the gap of a pinch."""
    return np.column_stack([form[:, 1], form[:, 2:5].mean(axis=1), 2 * form[:, 14]])
