"""One hand between key frames: optical flow moves it, and its patch says when to look again."""

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.tracking.landmarks.detection import Reading
from handcue.tracking.landmarks.geometry import TIPS, Crop, hand_size, palm_centre

# The patch shows the hand at one scale, so flow costs the same for a near hand and a far one.
_PATCH = 80
_PALM_PIXELS = 17
_THUMBNAIL = 20
_FLOW_POINTS = np.array(  # each is the middle of two landmarks
    [(0, 5), (0, 9), (0, 13), (0, 17), (5, 9), (9, 13), (13, 17), (2, 5), (5, 6), (9, 10), (6, 7), (2, 17)]
)
_FLOW = {
    "winSize": (9, 9),
    "maxLevel": 2,
    "criteria": (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03),
}
_RESHAPED = 0.2  # hand sizes that a fingertip moves on its own
_NOISE = 6  # grey levels that a thumbnail's pixel may flicker by


class Hand:
    """A tracked hand. Lengths are fractions of the picture's longer side."""

    def __init__(self, identity: int, reading: Reading, grey: Array, time: float) -> None:
        self.identity = identity
        self.velocity = np.zeros(2)  # a second
        self.size = float(hand_size(reading.points))
        self._moved_at = time
        # When the key frame before the last was, and how far flow had drifted by the last.
        self.correction: tuple[float, Array] | None = None
        self.reshaping = False  # whether the last key frame caught the fingers on their way
        self._place(reading, grey, time)

    @property
    def centre(self) -> Array:
        return palm_centre(self.points)

    @property
    def crop(self) -> Crop:
        return Crop.around_landmarks(self.points)

    def accept(self, reading: Reading, grey: Array, time: float) -> None:
        """Make this frame a key frame."""
        missed = reading.points[:, :2] - self.points
        self.correction = (self.seen_at, missed)
        self.reshaping = bool(np.hypot(*(missed[TIPS] - palm_centre(missed)).T).max() > _RESHAPED * self.size)
        self._place(reading, grey, time)

    def _place(self, reading: Reading, grey: Array, time: float) -> None:
        self.reading = reading
        self.points = reading.points[:, :2].copy()
        self.size = max(0.01, (self.size + float(hand_size(reading.points))) / 2)
        self.seen_at = time
        self._focus = self.crop.centre
        self._patch = self._cut(grey, self._focus)
        self._thumbnail = _thumbnail(self._patch)
        self.lost = False
        self.mark_checked(time)

    def mark_checked(self, time: float) -> None:
        self.checked_at = time
        self.change = 0.0  # share of the patch that differs from how it looked at `checked_at`
        self.travel = 0.0  # hand sizes since then
        self._checked_thumbnail = self._thumbnail

    def follow(self, grey: Array, time: float) -> None:
        """Move with the picture."""
        elapsed, self._moved_at = time - self._moved_at, time
        patch = self._cut(grey, self._focus)
        if _difference(_thumbnail(patch), self._thumbnail) < 0.005:
            self.velocity = np.zeros(2)
            return
        per_pixel = self.size / _PALM_PIXELS
        start = (self.points[_FLOW_POINTS].mean(axis=1) - self._focus) / per_pixel + (_PATCH - 1) / 2
        start = start.astype(np.float32)
        guess = start + (self.velocity * min(elapsed, 0.05) / per_pixel).astype(np.float32)
        end, found, _ = cv2.calcOpticalFlowPyrLK(  # type: ignore[call-overload]
            self._patch, patch, start, guess, flags=cv2.OPTFLOW_USE_INITIAL_FLOW, **_FLOW
        )
        shifts = np.sort((end - start)[found[:, 0] == 1], axis=0)
        if len(shifts) >= 3:
            step = (shifts[len(shifts) // 2] + shifts[(len(shifts) - 1) // 2]) * (per_pixel / 2)
            self.points = self.points + step
            self._focus = self._focus + step
            self.velocity = step / max(elapsed, 1e-3)
            self.travel += float(np.hypot(*step)) / self.size
            patch = self._cut(grey, self._focus)
        else:
            self.travel += 1  # flow has lost it, so the networks should look soon
        self._patch = patch
        self._thumbnail = _thumbnail(patch)
        self.change = _difference(self._thumbnail, self._checked_thumbnail)

    def _cut(self, grey: Array, focus: Array) -> Array:
        scale = max(grey.shape)
        step = self.size * scale / _PALM_PIXELS
        left, top = focus * scale - 0.5 - step * (_PATCH - 1) / 2
        warp = np.array([[step, 0, left], [0, step, top]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(grey, warp, (_PATCH, _PATCH), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _thumbnail(patch: Array) -> Array:
    """The middle of the patch, which the fingers can reach, small enough to average noise away."""
    margin = (_PATCH - 3 * _THUMBNAIL) // 2
    return cv2.resize(patch[margin:-margin, margin:-margin], (_THUMBNAIL,) * 2, interpolation=cv2.INTER_AREA)


def _difference(first: Array, second: Array) -> float:
    return np.count_nonzero(cv2.absdiff(first, second) > _NOISE) / first.size
