"""How much two small grey pictures differ."""

import cv2
import numpy as np

from handcue.arrays import Array

_NOISE = 6  # grey levels that a pixel of a shrunken picture may flicker by
_CHANGED = 10  # grey levels
SWAY = 0.4  # pixels
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_CUT_SHARE = 0.35  # of the picture
_CUT_LIKENESS = 0.7  # correlation
_CUT_CONTRAST = 8  # grey levels; a blank picture correlates with nothing


def changed_share(first: Array, second: Array) -> float:
    """The share of pixels that differ by more than noise."""
    return (
        cv2.countNonZero(cv2.threshold(cv2.absdiff(first, second), _NOISE, 1, cv2.THRESH_BINARY)[1])
        / first.size
    )


def changed_cells(after: Array, before: Array, sway: float = 0) -> Array:
    """1 where something has come or gone, and not where an edge has moved by `sway` pixels."""
    least: Array | int = _CHANGED
    if sway:
        edges = cv2.morphologyEx(before, cv2.MORPH_GRADIENT, _NEIGHBOURS)
        least = cv2.convertScaleAbs(edges, alpha=sway, beta=_CHANGED)
    return (cv2.absdiff(after, before) > least).view(np.uint8)


def changed_beyond_tremor(after: Array, before: Array) -> Array:
    """As `changed_cells`, once a shift of the camera is undone by one step of Lucas and Kanade's method."""
    slopes = np.stack(cv2.spatialGradient(before)).reshape(2, -1) / np.float32(8)
    change = cv2.subtract(before, after, dtype=cv2.CV_32F).ravel()
    shift = np.linalg.solve(slopes @ slopes.T + np.eye(2), slopes @ change).clip(-1.5, 1.5)
    warp = np.column_stack([np.eye(2), shift])
    aligned = cv2.warpAffine(before, warp, before.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    return changed_cells(after, aligned, min(float(np.hypot(*shift)), SWAY))


def lit_like(after: Array, before: Array) -> Array:
    """`before` in the light or exposure of `after`."""
    gains = np.sort((after[2::5, 2::5] + 1.0) / (before[2::5, 2::5] + 1.0), axis=None)
    return cv2.convertScaleAbs(before, alpha=gains[len(gains) // 2]) if len(gains) else before


class CutDetector:
    """A cut changes most of the picture at once, beyond what light or a moving camera explains."""

    def __init__(self) -> None:
        self._previous = np.zeros(0, np.uint8)
        self._unrest = 1.0  # how much the frames before differed

    def is_cut(self, small: Array) -> bool:
        before, self._previous = self._previous, small
        if before.shape != small.shape:
            return False
        unlikeness = 0.0
        if changed_share(before, small) > _CUT_SHARE and max(before.std(), small.std()) > _CUT_CONTRAST:
            margin = min(small.shape) // 8
            middle = small[margin:-margin, margin:-margin]
            unlikeness = 1 - float(cv2.matchTemplate(before, middle, cv2.TM_CCOEFF_NORMED).max())
        unrest, self._unrest = self._unrest, max(unlikeness, 0.5 * self._unrest)
        return unlikeness > 1 - _CUT_LIKENESS + 2 * unrest
