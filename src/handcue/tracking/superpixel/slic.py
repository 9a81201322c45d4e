"""SLIC superpixels (Achanta et al., 2012) for small pictures, and sums over them."""

import numpy as np
from numba import njit

from handcue.arrays import Array

COMPACTNESS = 14.0  # the colour difference that weighs as much as one grid step
CHROMA_GAIN = 2.0  # Cb and Cr vary far less than Y, yet say more about what an object is
ROUNDS = 2


@njit(cache=True, fastmath=True)
def slic(picture: Array, step: int) -> Array:
    """Label each pixel of a YCrCb picture with its superpixel, seeded every `step` pixels.

    Labels count from 0 and some may go unused. Stray pixels are left unconnected: every use here is a
    sum over a superpixel, which they do not harm.
    """
    height, width = picture.shape[:2]
    rows, columns = max(1, height // step), max(1, width // step)
    points = np.empty((5, height, width), np.float32)
    labels = np.empty((height, width), np.int32)
    for y in range(height):
        for x in range(width):
            points[0, y, x] = picture[y, x, 0] * (step / COMPACTNESS)
            points[1, y, x] = picture[y, x, 1] * (step / COMPACTNESS * CHROMA_GAIN)
            points[2, y, x] = picture[y, x, 2] * (step / COMPACTNESS * CHROMA_GAIN)
            points[3, y, x] = y
            points[4, y, x] = x
            labels[y, x] = y * rows // height * columns + x * columns // width
    for _ in range(ROUNDS):
        sums = np.zeros((rows * columns, 6), np.float32)
        for y in range(height):
            for x in range(width):
                for axis in range(5):
                    sums[labels[y, x], axis] += points[axis, y, x]
                sums[labels[y, x], 5] += 1
        nearest = np.full((height, width), np.float32(1e30))
        for label in range(rows * columns):
            if sums[label, 5] > 0:
                _claim_pixels(points, sums[label], label, step, nearest, labels)
    return labels


@njit(cache=True, fastmath=True, inline="always")
def _claim_pixels(points: Array, total: Array, label: int, step: int, nearest: Array, labels: Array) -> None:
    luma, red, blue = total[0] / total[5], total[1] / total[5], total[2] / total[5]
    row, column = total[3] / total[5], total[4] / total[5]
    left, right = max(0, int(column) - step + 1), min(labels.shape[1], int(column) + step + 1)
    for y in range(max(0, int(row) - step + 1), min(labels.shape[0], int(row) + step + 1)):
        for x in range(np.uint64(left), np.uint64(right)):  # unsigned indices skip the wrap-around test
            distance = (
                (points[0, y, x] - luma) ** 2
                + (points[1, y, x] - red) ** 2
                + (points[2, y, x] - blue) ** 2
                + (points[3, y, x] - row) ** 2
                + (points[4, y, x] - column) ** 2
            )
            closer = distance < nearest[y, x]
            nearest[y, x] = min(distance, nearest[y, x])
            labels[y, x] = label if closer else labels[y, x]


def sum_by_label(labels: Array, values: Array) -> Array:
    return np.bincount(labels.ravel(), values.ravel())


def mean_by_label(labels: Array, values: Array) -> Array:
    return sum_by_label(labels, values) / np.maximum(np.bincount(labels.ravel()), 1)
