"""How much two small grey pictures differ."""

import cv2
import numpy as np

from handcue.arrays import Array

_NOISE = 6  # grey levels that a pixel of a shrunken picture may flicker by
_CUT_SHARE = 0.35  # of the picture
_CUT_LIKENESS = 0.7  # correlation
_CUT_CONTRAST = 8  # grey levels; a blank picture correlates with nothing


def changed_share(first: Array, second: Array) -> float:
    """The share of pixels that differ by more than noise."""
    return (
        cv2.countNonZero(cv2.threshold(cv2.absdiff(first, second), _NOISE, 1, cv2.THRESH_BINARY)[1])
        / first.size
    )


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
