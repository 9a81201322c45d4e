"""Frames in, gesture events out. The caller owns the loop."""

import math

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.timeline import Timeline
from handcue.errors import HandcueError
from handcue.recognizer.estimator import Recognizer, load
from handcue.spotting.arbiter import Arbiter
from handcue.spotting.event import Event
from handcue.spotting.matcher import Matcher
from handcue.threads import one_thread
from handcue.tracking.observer import Observer
from handcue.video import Frame, as_frame, mirrored

_DECISION_INTERVAL = 0.14  # seconds
_CONTEXT = 2.0  # seconds kept from before the last event ended, to tell the gesturing hand
_BREAK = 2.0  # seconds without a frame, after which the stream starts afresh


class Spotter:
    """Finds gestures in continuous video, each once.

    recognizer: a fitted `auto` recogniser; the built-in gestures by default.
    sensitivity: 0 to 1. Higher misses fewer gestures and fires on more that are not.
    live: whether the frames come from a camera that its user faces.
    mirror: whether to flip left and right. By default only built-in gestures are flipped, and only live.
    """

    _time: float  # of the last frame
    _decided_at: float

    def __init__(
        self,
        recognizer: Recognizer | None = None,
        *,
        sensitivity: float = 0.5,
        mirror: bool | None = None,
        live: bool = True,
    ) -> None:
        if not 0 <= sensitivity <= 1:
            raise HandcueError(f"the sensitivity must be from 0 to 1, not {sensitivity}")
        model = (load() if recognizer is None else recognizer).model
        if model.recipe.name != "auto":
            raise HandcueError(
                f"a {model.recipe.name} model works on whole clips and cannot watch a stream: "
                "train one with the method auto"
            )
        self.mirror = live and model.built_in if mirror is None else mirror
        self._matcher = Matcher(model, sensitivity)
        self.seconds = 0.0  # of video seen
        self._frames = 0
        self._size = (0, 0)
        self._start()

    @one_thread()
    def push(self, frame: Array | Frame, time: float) -> list[Event]:
        """Take an RGB frame (height, width, 3) and its time in seconds, which must not go back."""
        if not math.isfinite(time) or time < self._time:
            raise HandcueError(f"frame times must increase, but {time} follows {self._time}")
        events = self.flush() if time - self._time > _BREAK else []
        self.seconds += time - self._time if math.isfinite(self._time) else 0
        picture = frame if isinstance(frame, Frame) else as_frame(frame, self._frames, time)
        picture.time = self._time = float(time)
        self._frames += 1
        self._size = (picture.width, picture.height)
        self._observer.push(mirrored(picture) if self.mirror else picture)
        if time - self._decided_at >= _DECISION_INTERVAL:
            self._decided_at = time
            self._observer.forget(max(time - self._matcher.longest, self._arbiter.spent_until - _CONTEXT))
            events += self._arbiter.step(Timeline(self._observer.observation()))
        return events

    def flush(self) -> list[Event]:
        """End the stream: the events that were waiting to see what comes next. Then it can start anew."""
        events = self._arbiter.flush(self._time)
        self._start()
        return events

    @property
    def hands(self) -> list[Array]:
        """(21, 2) landmarks of each hand, the gesturing one first, in pixels of the frame as pushed."""
        found = self._observer.hands()
        pixels = [hand.points * max(self._size) for hand in found]
        return [np.array([self._size[0], 0]) + (-1, 1) * each for each in pixels] if self.mirror else pixels

    def _start(self) -> None:
        self._observer = Observer()
        self._arbiter = Arbiter(self._matcher)
        self._time = -math.inf
        self._decided_at = -math.inf
