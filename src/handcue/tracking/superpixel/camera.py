"""How the camera moved between two pictures."""

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.video.frame import resize

STILL_CAMERA = 0.06  # pixels a frame; less is the estimate's own noise, which must not add up


def camera_motion(before: Array, after: Array, corners: Array) -> Array:
    """(3, 3) the shift, turn and zoom that most `corners` of the grey picture `before` share."""
    motion = np.eye(3)
    if len(corners) < 8:
        return motion
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, corners, corners.copy(), winSize=(9, 9), maxLevel=2, criteria=(3, 6, 0.03)
    )
    corners, moved = corners[found[:, 0] > 0], moved[found[:, 0] > 0]
    # Before a plain wall, most corners may be on the hand. So if some stay put, the camera is still.
    if len(corners) < 8 or np.mean(np.hypot(*(moved - corners).T) < STILL_CAMERA) > 0.3:
        return motion
    fitted, agreeing = cv2.estimateAffinePartial2D(corners, moved, ransacReprojThreshold=0.4, maxIters=60)
    if fitted is not None and agreeing.sum() >= 8:
        spread = np.ptp(corners[agreeing[:, 0] > 0], axis=0) / before.shape[::-1]
        if spread.prod() > 0.3:
            motion[:2] = fitted
    return motion


def spread_corners(grey: Array, cell: int = 20) -> Array:
    """(n, 2) the best corner of each cell of a grid, so that no one object outvotes the scenery."""
    half = cell // 2
    strength = cv2.cornerMinEigenVal(resize(grey, (grey.shape[1] // 2, grey.shape[0] // 2)), 3)
    rows, columns = strength.shape[0] // half, strength.shape[1] // half
    blocks = strength[: rows * half, : columns * half].reshape(rows, half, columns, half).swapaxes(1, 2)
    cells = blocks.reshape(rows, columns, half * half)
    row, column = np.nonzero(cells.max(2) > 4e-5)
    down, across = np.divmod(cells.argmax(2)[row, column], half)
    return 2 * np.stack([column * half + across, row * half + down], 1).astype(np.float32)
