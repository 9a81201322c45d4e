"""A frame as this tracker sees it: small, in YCrCb, and placed relative to the frames around it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numba import njit

from handcue.arrays import Array
from handcue.tracking.superpixel.camera import camera_motion, spread_corners
from handcue.tracking.superpixel.slic import CHROMA_GAIN
from handcue.video import Frame
from handcue.video.frame import resize

LONGEST = 160  # the tracker's coordinates are pixels of a picture this large, whatever the source
NOISE = 10.0  # a colour difference below this is no change; at three times this it surely is one
DARK, NEUTRAL = np.float32(8), np.float32(128)
CORNERS_EVERY = 5  # pictures


@dataclass(frozen=True)
class Picture:
    index: int
    time: float
    source_size: tuple[int, int]
    fine: Array  # uint8 YCrCb at twice the tracker's scale, for small hands
    colours: Array  # uint8 YCrCb at the tracker's scale
    grey: Array
    corners: Array  # (n, 2) points of the scenery from which the next pose is measured
    pose: Array  # (3, 3) from the first picture's coordinates to this one's

    @classmethod
    def of(cls, frame: Frame, previous: Picture | None = None) -> Picture:
        scale = LONGEST / max(frame.width, frame.height)
        width, height = max(8, round(frame.width * scale)), max(8, round(frame.height * scale))
        fine = cv2.cvtColor(resize(frame.rgb(2 * LONGEST), (2 * width, 2 * height)), cv2.COLOR_RGB2YCrCb)
        colours = resize(fine, (width, height))
        grey = cv2.extractChannel(colours, 0)
        pose = np.eye(3)
        if previous is not None:
            pose = camera_motion(previous.grey, grey, previous.corners) @ previous.pose
        corners = (
            spread_corners(grey) if previous is None or frame.index % CORNERS_EVERY == 0 else previous.corners
        )
        return cls(frame.index, frame.time, (frame.width, frame.height), fine, colours, grey, corners, pose)

    @property
    def size(self) -> tuple[int, int]:
        return self.grey.shape[1], self.grey.shape[0]

    @property
    def has_colour(self) -> bool:
        """False for grey video, also when it is tinted evenly."""
        return bool(np.ptp(self.colours[::2, ::2, 1:], axis=(0, 1)).max() > 4)

    def motion_from(self, other: Picture) -> Array:
        """(2, 3) where the scenery of `other` lies in this picture."""
        return (self.pose @ cv2.invert(other.pose)[1])[:2]

    def align(self, colours: Array, taken: Picture) -> Array:
        """`colours` as this picture's camera would see them. What they do not cover counts as unchanged."""
        if self.pose.tobytes() == taken.pose.tobytes():
            return colours
        canvas = self.colours.astype(colours.dtype)
        motion = self.motion_from(taken)
        return cv2.warpAffine(colours, motion, self.size, canvas, borderMode=cv2.BORDER_TRANSPARENT)

    def change_from(self, colours: Array) -> Array:
        """(height, width) 0 to 1: how surely each pixel differs from aligned `colours`, exposure aside."""
        return _change(self.colours, colours)


@njit(cache=True, fastmath=True)
def _change(now: Array, before: Array) -> Array:
    # The offset keeps the ratios of dark pixels tame.
    gain = np.float32(np.median((now[::8, ::8, 0] + DARK) / (before[::8, ::8, 0] + DARK)))
    change = np.empty(now.shape[:2], np.float32)
    flat, first, second = change.ravel(), now.ravel(), before.ravel()
    for i in range(len(flat)):
        luma = abs(first[3 * i] + DARK - gain * (second[3 * i] + DARK))
        red = abs(first[3 * i + 1] - NEUTRAL - gain * (second[3 * i + 1] - NEUTRAL))
        blue = abs(first[3 * i + 2] - NEUTRAL - gain * (second[3 * i + 2] - NEUTRAL))
        flat[i] = min(max((0.7 * luma + CHROMA_GAIN * (red + blue) - NOISE) / (2 * NOISE), 0), 1)
    return change
