"""One hand between key frames: optical flow moves it, and its patch says when to look again."""

import math

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.hands.geometry import TIPS, hand_size, mean_of, palm_centre
from handcue.hands.identity import Course, Sighting
from handcue.tracking.change import changed_share
from handcue.tracking.landmarks.crop import Crop, resolution_for
from handcue.tracking.landmarks.detection import STILL_PRESENT, SURELY_PRESENT, Reading
from handcue.video import Frame

# The patch shows the hand at one scale, so flow costs the same for a near hand and a far one.
_PATCH = 80
_PALM_PIXELS = 17
_THUMBNAIL = 20
_PAIRS = (0, 5), (0, 9), (0, 13), (0, 17), (5, 9), (9, 13), (13, 17), (2, 5), (5, 6), (9, 10), (6, 7), (2, 17)
_FLOW_POINTS = np.array([mean_of(list(pair)) for pair in _PAIRS])
_FLOW = {
    "winSize": (9, 9),
    "maxLevel": 2,
    "criteria": (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03),
}
_DIM, _MOST_GAIN = 140, 4.0  # a patch with no brighter level is brightened, at most so many times
_RESHAPED = 0.2  # hand sizes that a fingertip moves on its own
_JOLT = 0.03  # hand sizes
_ASTRAY = 0.25  # hand sizes by which flow misses the palm


class Hand:
    """A tracked hand. Lengths are fractions of the picture's longer side."""

    def __init__(self, identity: int, reading: Reading, frame: Frame) -> None:
        self.identity = identity
        self.velocity = np.zeros(2)  # a second
        self.size = float(hand_size(reading.points))
        self.course = Course(frame.time, *sighting_of(reading))  # as of when no other hand was near
        self.sure = False  # whether the networks have ever been sure that this is a hand
        self.doubts = 0  # readings since they last were
        # Whether the last key frame caught the fingers on their way. A first reading is as rough.
        self.reshaping = True
        self.confirmed = 0  # key frames in a row that found it where and how flow had it
        self.active_at = self._moved_at = frame.time
        self._place(reading, frame)

    @property
    def crop(self) -> Crop:
        return Crop.around_landmarks(self.points)

    def accept(self, reading: Reading, frame: Frame) -> Array:
        """Make this frame a key frame. Returns what flow missed since the last, (21, 3)."""
        missed = reading.points - self.points
        drift = palm_centre(missed)[:2]
        own = missed[TIPS, :2] - drift
        self.reshaping = bool(np.hypot(*own.T).max() > _RESHAPED * self.size)
        surprise = self.reshaping or math.hypot(*drift) > _ASTRAY * self.size
        self.confirmed = 0 if surprise or reading.presence < SURELY_PRESENT else self.confirmed + 1
        self.velocity = self.velocity + drift / max(frame.time - self.seen_at, 0.06) * (not self.lost)
        if self.reshaping or self.travel > 0.3:
            self.active_at = frame.time
        self._place(reading, frame)
        return missed

    def _place(self, reading: Reading, frame: Frame) -> None:
        self.points, self.presence = reading.points, reading.presence
        self.is_silhouette = reading.is_silhouette
        self.sighting = sighting_of(reading)
        self.size = max(0.005, (self.size + self.sighting.size) / 2)
        self.doubts = (
            0 if reading.presence > (STILL_PRESENT if self.sure else SURELY_PRESENT) else self.doubts + 1
        )
        self.sure = self.sure or not self.doubts
        self.seen_at = frame.time
        self._focus = self.crop.centre
        self._gain = 1.0
        self._patch = self._cut(frame)
        if (brightest := int(self._patch.max())) < _DIM:  # or its changes would pass for noise
            self._gain = min(_DIM / max(brightest, 1), _MOST_GAIN)
            self._patch = self._brightened(self._patch)
        self._thumbnail = _thumbnail(self._patch)
        self.lost = self.hidden = False  # by the networks; behind another hand
        self.mark_checked(frame.time)

    def mark_checked(self, time: float) -> None:
        self.checked_at = time
        self.change = 0.0  # share of the patch that differs from how it looked at `checked_at`
        self.travel = 0.0  # hand sizes since then
        self._checked_thumbnail = self._thumbnail

    def coast(self, time: float) -> None:
        """Go on as it was going, since flow would follow the hand in front."""
        step = self.course.expected(time) - self.sighting.place
        self._move(np.array([step.real, step.imag]))
        self._moved_at = time

    def follow(self, frame: Frame) -> None:
        """Move with the picture."""
        elapsed, self._moved_at = frame.time - self._moved_at, frame.time
        patch = self._cut(frame)
        if changed_share(_thumbnail(patch), self._thumbnail) < 0.005:
            self.velocity = np.zeros(2)
            return
        per_pixel = self.size / _PALM_PIXELS
        start = (_FLOW_POINTS @ self.points[:, :2] - self._focus) / per_pixel + (_PATCH - 1) / 2
        start = start.astype(np.float32)
        expected = self.velocity * min(elapsed, 0.07)
        guess = start + (expected / per_pixel).astype(np.float32)
        end, found, _ = cv2.calcOpticalFlowPyrLK(  # type: ignore[call-overload]
            self._patch, patch, start, guess, flags=cv2.OPTFLOW_USE_INITIAL_FLOW, **_FLOW
        )
        shifts = np.sort((end - start)[found[:, 0] == 1], axis=0)
        if len(shifts) >= 3:
            step = (shifts[len(shifts) // 2] + shifts[(len(shifts) - 1) // 2]) * (per_pixel / 2)
            self._move(step)
            self.velocity = step / max(elapsed, 1e-3)
            self.travel += math.hypot(*step) / self.size
            if math.hypot(*step) < math.hypot(*expected) / 2 - _JOLT * self.size:
                self.travel += 1  # a sudden halt may be flow's catching on the background
            patch = self._cut(frame)
        else:
            self.travel += 1  # flow has lost it, so the networks should look soon
        self._patch = patch
        self._thumbnail = _thumbnail(patch)
        self.change = changed_share(self._thumbnail, self._checked_thumbnail)

    def _move(self, step: Array) -> None:
        x, y = step.tolist()
        self.points = self.points + np.array([x, y, 0])
        self._focus = self._focus + step
        self.sighting = self.sighting._replace(place=self.sighting.place + complex(x, y))

    def _cut(self, frame: Frame) -> Array:
        grey = frame.grey(resolution_for(self.size, 0.6 * _PALM_PIXELS))
        scale = max(grey.shape)
        step = self.size * scale / _PALM_PIXELS
        left, top = (each * scale - 0.5 - step * (_PATCH - 1) / 2 for each in self._focus.tolist())
        warp = np.array([[step, 0, left], [0, step, top]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        patch = cv2.warpAffine(grey, warp, (_PATCH, _PATCH), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return self._brightened(patch)

    def _brightened(self, patch: Array) -> Array:
        return patch if self._gain == 1 else cv2.convertScaleAbs(patch, alpha=self._gain)


def sighting_of(reading: Reading) -> Sighting:
    return Sighting.of_each(reading.points[None])[0]


def _thumbnail(patch: Array) -> Array:
    """The middle of the patch, which the fingers can reach, small enough to average noise away."""
    margin = (_PATCH - 3 * _THUMBNAIL) // 2
    return cv2.resize(patch[margin:-margin, margin:-margin], (_THUMBNAIL,) * 2, interpolation=cv2.INTER_AREA)
