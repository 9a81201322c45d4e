"""A frame as this tracker sees it: small, in YCrCb, and placed relative to the frames around it."""

from dataclasses import dataclass

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.tracking.superpixel.slic import CHROMA_GAIN
from handcue.video import Frame
from handcue.video.frame import resize

LONGEST = 160  # the tracker's coordinates are pixels of a picture this large, whatever the source
NOISE = 10.0  # a colour difference below this is no change; at three times this it surely is one
STILL_CAMERA = 0.06  # pixels a frame; less is the estimate's own noise, which must not add up


@dataclass(frozen=True)
class Picture:
    index: int
    time: float
    source_size: tuple[int, int]
    fine: Array  # uint8 YCrCb at twice the tracker's scale, for small hands
    colours: Array  # uint8 YCrCb at the tracker's scale
    grey: Array
    pose: Array  # (3, 3) from the first picture's coordinates to this one's

    @classmethod
    def of(cls, frame: Frame, previous: "Picture | None" = None) -> "Picture":
        scale = LONGEST / max(frame.width, frame.height)
        width, height = max(8, round(frame.width * scale)), max(8, round(frame.height * scale))
        fine = cv2.cvtColor(resize(frame.rgb(2 * LONGEST), (2 * width, 2 * height)), cv2.COLOR_RGB2YCrCb)
        colours = resize(fine, (width, height))
        grey = cv2.extractChannel(colours, 0)
        pose = np.eye(3) if previous is None else _camera_motion(previous.grey, grey) @ previous.pose
        return cls(frame.index, frame.time, (frame.width, frame.height), fine, colours, grey, pose)

    @property
    def size(self) -> tuple[int, int]:
        return self.grey.shape[1], self.grey.shape[0]

    @property
    def has_colour(self) -> bool:
        """False for grey video, also when it is tinted evenly."""
        return bool(np.ptp(self.colours[::2, ::2, 1:], axis=(0, 1)).max() > 4)

    def motion_from(self, other: "Picture") -> Array:
        """(2, 3) where the scenery of `other` lies in this picture."""
        return (self.pose @ np.linalg.inv(other.pose))[:2]

    def align(self, colours: Array, taken: "Picture") -> Array:
        """`colours` as this picture's camera would see them. What they do not cover counts as unchanged."""
        if np.array_equal(self.pose, taken.pose):
            return colours
        canvas = self.colours.astype(colours.dtype)
        motion = self.motion_from(taken)
        return cv2.warpAffine(colours, motion, self.size, canvas, borderMode=cv2.BORDER_TRANSPARENT)

    def change_from(self, colours: Array) -> Array:
        """(height, width) 0 to 1: how surely each pixel differs from aligned `colours`, exposure aside."""
        ratios = (self.grey[::6, ::6] + np.float32(8)) / (colours[::6, ::6, 0] + np.float32(8))
        gain = float(np.sort(ratios, axis=None)[ratios.size // 2])
        exposed = cv2.transform(colours, np.array([[gain, 0, 0, 8 * gain - 8], [0, 1, 0, 0], [0, 0, 1, 0]]))
        difference = cv2.absdiff(exposed.astype(np.float32), self.colours.astype(np.float32))
        weights = np.array([[0.7, CHROMA_GAIN, CHROMA_GAIN, -NOISE]]) / (2 * NOISE)
        return np.clip(cv2.transform(difference, weights), 0, 1)


def _camera_motion(before: Array, after: Array) -> Array:
    """(3, 3) the shift, turn and zoom that most of the picture shares."""
    motion = np.eye(3)
    corners = _spread_corners(before)
    if len(corners) < 8:
        return motion
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, corners, corners.copy(), winSize=(9, 9), maxLevel=2, criteria=(3, 6, 0.03)
    )
    corners, moved = corners[found[:, 0] > 0], moved[found[:, 0] > 0]
    # A hand on a plain wall may own most of the corners; a moving camera leaves none of them in place.
    if len(corners) < 8 or np.mean(np.hypot(*(moved - corners).T) < STILL_CAMERA) > 0.3:
        return motion
    fitted, agreeing = cv2.estimateAffinePartial2D(corners, moved, ransacReprojThreshold=0.4, maxIters=60)
    if fitted is not None and agreeing.sum() >= 8:
        spread = np.ptp(corners[agreeing[:, 0] > 0], axis=0) / before.shape[::-1]
        if spread.prod() > 0.3:
            motion[:2] = fitted
    return motion


def _spread_corners(grey: Array, cell: int = 20) -> Array:
    """(n, 2) the best corner of each cell of a grid, so that no one object outvotes the scenery."""
    half = cell // 2
    strength = cv2.cornerMinEigenVal(resize(grey, (grey.shape[1] // 2, grey.shape[0] // 2)), 3)
    rows, columns = strength.shape[0] // half, strength.shape[1] // half
    cells = strength[: rows * half, : columns * half].reshape(rows, half, columns, half).swapaxes(1, 2)
    cells = cells.reshape(rows, columns, half * half)
    row, column = np.nonzero(cells.max(2) > 4e-5)
    down, across = np.divmod(cells.argmax(2)[row, column], half)
    return 2 * np.stack([column * half + across, row * half + down], 1).astype(np.float32)
