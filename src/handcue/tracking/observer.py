"""Frames or landmarks in, one at a time; an observation out. Files and live video go the same way."""

import math

from handcue.arrays import Array
from handcue.errors import ClipError
from handcue.hands.identity import MEMORY, Linker, Sighting
from handcue.hands.log import TrackLog
from handcue.hands.observation import Observation
from handcue.hands.track import HandTrack
from handcue.tracking.landmarks.tracker import LandmarkTracker
from handcue.tracking.scene import SceneLog
from handcue.video import DEFAULT_FPS, Clip, Frame, read_frames
from handcue.video.clip import clip_name, with_context
from handcue.video.landmarks import landmarks_of
from handcue.video.limits import ROUNDING

CONTEXT = 0.5  # seconds
# The least seconds between two frames that are looked at: 45, 15 and 7.5 of them a second.
_HURRIED_STEP, _CALM_STEP, _IDLE_STEP = 0.022, 0.06, 0.12
_FAST_SCENE = 0.5  # pictures a second


class Observer:
    def __init__(self, with_scene: bool = True) -> None:
        self._with_scene = with_scene
        self._log = TrackLog()
        self._tracker = LandmarkTracker(self._log)
        self._linker = Linker()
        self._scene = SceneLog()
        self._start, self.end = math.inf, -math.inf

    def push(self, frame: Frame) -> None:
        if frame.time - self.end < self._least_step():
            return
        self._advance(frame.time)
        self._tracker.push(frame)
        if self._with_scene:
            speed = max((math.hypot(*hand.velocity) for hand in self._tracker.hands), default=None)
            self._scene.add(frame, speed, self._tracker.cut)

    def attend(self, intervals: dict[int, float]) -> None:
        """Read these hands, by identity, at least every so many seconds, however little they change."""
        self._tracker.attention = intervals

    def push_hands(self, time: float, points: Array) -> None:
        """Another tracker's hands, (hands, 21, 3), in a hand track's units."""
        if time > self.end:
            self._advance(time)
            for identity, hand in zip(self._linker.link(time, Sighting.of_each(points)), points, strict=True):
                self._log.add(identity, time, hand, 1)

    def recent(self, since: float) -> Observation:
        """What happened from `since` on, to hands that may still be there. The rest is forgotten."""
        self._start = max(self._start, since)
        self._log.forget(since, gone=self.end - MEMORY)
        self._scene.forget(since)
        return self.observation()

    def tracks(self, since: float) -> tuple[HandTrack, ...]:
        return self._log.tracks(since)

    def observation(self) -> Observation:
        """Everything seen and not forgotten."""
        return Observation(self._start, self.end, self._log.tracks(), self._scene.scene())

    def _least_step(self) -> float:
        if self._tracker.is_hurried or self._scene.speed > _FAST_SCENE:
            return _HURRIED_STEP
        return _IDLE_STEP if self._tracker.is_idle else _CALM_STEP

    def _advance(self, time: float) -> None:
        self._start, self.end = min(self._start, time), time


def observe(clip: Clip, fps: float = DEFAULT_FPS) -> Observation:
    """The tracks of an excerpt reach a little beyond it, to show how the hand arrives and leaves."""
    wider, start, end = with_context(clip, CONTEXT)
    try:
        whole = _observe_whole(wider, fps)
    except ClipError as error:
        raise ClipError(str(error).replace(clip_name(wider), clip_name(clip))) from None
    if start > whole.end + ROUNDING:
        raise ClipError(f"{clip_name(clip)}: starts after the last frame; start and end are in seconds")
    return whole.focused(start, end)


def _observe_whole(clip: Clip, fps: float) -> Observation:
    if (landmarks := landmarks_of(clip)) is not None:
        return Observation(0.0, float(landmarks.time[-1]), landmarks.tracks())
    observer = Observer()
    for frame in read_frames(clip, fps):
        observer.push(frame)
    return observer.observation()
