"""Where on a moving limb the hand is."""

import cv2
import numpy as np

from handcue.arrays import Array

PALM_RADII = 4.0  # the side of a hand's box
THINNEST_PALM = 0.62  # of the limb's thickness; anything thinner is a finger


def locate_palm(limb: Array, change: Array) -> tuple[Array, float]:
    """The centre (x, y) and side of a box on the last thick part of the limb's free end."""
    height, width = limb.shape
    radii = cv2.distanceTransform(np.pad(limb, 1).astype(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    rows, columns = np.nonzero(limb)
    points = np.stack([columns, rows], 1).astype(float)
    radius = radii[limb]
    offsets = points - points.mean(0)
    axis = np.linalg.eigh(offsets.T @ offsets)[1][:, 1]
    along = offsets @ axis
    margins = np.minimum(points, [width - 1, height - 1] - points).min(1)

    def freedom(end: Array) -> float:
        """An arm comes in at the picture's edge; failing that, its hand moves more and is held higher."""
        inside = min(margins[end].min(), 8) / 8
        return inside + change[limb][end].mean() - 0.4 * offsets[end, 1].mean() / np.ptp(along)

    if freedom(along < 0.6 * along.min()) > freedom(along > 0.6 * along.max()):
        along = -along
    thickness = radius.max()
    for _ in range(2):  # an upper arm or a body is thicker than the hand: measure near the end
        thickness = radius[along >= along.max() - 7 * thickness].max()
    thick = radius >= THINNEST_PALM * thickness
    palm = thick & (along >= along[thick].max() - 1.8 * thickness)
    side = PALM_RADII * float(radius[palm].max() + thickness) / 2
    return np.average(points[palm], 0, radius[palm] ** 3), side
