"""The entropy of a picture, and the turning points of a clip's entropy curve (equations 2 to 5)."""

import cv2
import numpy as np

from handcue.arrays import Array


def image_entropy(image: Array) -> float:
    """Bits, 0 to 8, of one histogram pooled over all channels of a uint8 picture.

    The paper's text says grey, but only the pooled histogram gives the curve of its Figure 1.
    """
    values = np.ascontiguousarray(image).reshape(len(image), -1)
    counts = cv2.calcHist([values], [0], None, [256], [0, 256]).ravel().astype(np.float64)
    shares = counts[counts > 0] / counts.sum()
    return abs(float(shares @ np.log2(shares)))


def extrema(entropy: Array) -> Array:
    """The frames of strict local maxima and minima, with the first and the last frame, in time order."""
    slope = np.sign(np.diff(entropy))
    turns = np.flatnonzero(slope[:-1] * slope[1:] < 0) + 1
    return np.unique(np.concatenate([[0], turns, [len(entropy) - 1]]))
