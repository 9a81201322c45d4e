"""One reading of a hand as numbers that do not depend on its size or place."""

from itertools import pairwise

import numpy as np

from handcue.arrays import Array
from handcue.hands.geometry import (
    THUMB_TIP,
    TIPS,
    WRIST,
    between,
    cross,
    dot,
    hand_size,
    length,
    rightness,
    unit,
)

# The columns that `describe_hands` returns.
RAISED = slice(0, 5)  # each finger from the thumb, 0 folded to 1 raised
AIM = slice(5, 9)  # how far the raised thumb and index point down, and sideways either way
FORM = slice(9, 30)  # distances and bends within the hand, the same for a hand and its mirror image
FACING = slice(30, 43)  # directions in the picture, which a mirror changes
RIGHTNESS = 43  # -1 for a left hand to 1 for a right one
COLUMNS = 44

_AXES = between((2, 4), (5, 8), (WRIST, 9), (17, 5))
_BONES = between(
    *((WRIST, tip) for tip in TIPS),
    *((WRIST, tip - 3) for tip in TIPS),  # to each finger's base
    *((tip - 2, tip) for tip in TIPS),  # each finger's outer half
    *((THUMB_TIP, other) for other in (17, 10, 6, 14)),
    *pairwise(TIPS),
    *((THUMB_TIP, tip) for tip in TIPS[2:]),
)
_GAP_WEIGHTS = np.array([0.5] * 8 + [0.3] * 3, np.float32)


def describe_hands(points: Array) -> Array:
    """(n, 21, 3) to (n, COLUMNS)."""
    form = form_of(points)
    raised = raised_fingers(form)
    axes = axes_of(points)
    pointing = (axes[:, :2, :2] * raised[:, :2, None]).reshape(-1, 4)
    aim = np.column_stack([pointing[:, 1::2], np.abs(pointing[:, ::2])])
    side = rightness(points)[:, None]
    up, across = axes[:, 2], axes[:, 3]
    return np.hstack([raised, aim, form, pointing, up, across, cross(up, across) * side, side])


def axes_of(points: Array) -> Array:
    """(n, 21, 3) to (n, 4, 3): where thumb, index, hand and knuckles point."""
    return unit(_AXES @ points)


def form_of(points: Array) -> Array:
    """(n, 21, 3) to the 21 columns of FORM."""
    bones = _BONES @ points
    lengths = length(bones)
    reach = lengths[:, :5] / (lengths[:, 6:10].sum(axis=1, keepdims=True) / 4 + 1e-6)
    straight = dot(bones[:, 5:10], bones[:, 10:15]) / (lengths[:, 5:10] * lengths[:, 10:15] + 1e-12)
    gaps = lengths[:, 15:] / hand_size(points)[:, None]
    return np.concatenate([reach, 0.5 * straight, _GAP_WEIGHTS * gaps], axis=1)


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
