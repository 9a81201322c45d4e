"""Frames or landmarks in, gesture events out. The caller owns the loop."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from handcue.arrays import Array
from handcue.detection.decoder import Decoder, Detection
from handcue.detection.scanner import SCENE, STEP, Scanner
from handcue.detection.thresholds import leeway
from handcue.detection.ticks import RATE
from handcue.errors import HandcueError
from handcue.hands.geometry import rightness
from handcue.hands.pairing import prominence
from handcue.recognizer.estimator import Recognizer, load
from handcue.spotting.event import Event, Phase
from handcue.spotting.viewpoint import Viewpoint
from handcue.threads import one_thread
from handcue.tracking.observer import Observer
from handcue.video import Frame, Zone, as_frame

_BREAK = 2.0  # seconds without a frame, after which the stream starts afresh
_HOLD_EVERY = 0.25  # seconds


class Spotter:
    """Finds gestures in continuous video or landmarks, each once.

    recognizer: a fitted `auto` recogniser; the built-in gestures by default.
    sensitivity: 0 to 1. Higher misses fewer gestures and fires on more that are not.
    live: whether the frames come from a camera that its user faces.
    mirror: whether to flip left and right. By default only built-in gestures are flipped, and only live.
    phases: whether to report a gesture's `start`, its `hold` and its `end`, in place of one event.
    rotate: degrees by which to turn the picture clockwise.
    zone: the only part of the turned picture to look at, as x, y, width and height in fractions of it.
    """

    _time: float  # of the last frame
    _decided: int  # the last step that was decided
    _held_at: float  # when holds were last reported

    def __init__(
        self,
        recognizer: Recognizer | None = None,
        *,
        sensitivity: float = 0.5,
        mirror: bool | None = None,
        live: bool = True,
        phases: bool = False,
        rotate: int = 0,
        zone: Sequence[float] | None = None,
    ) -> None:
        if not 0 <= sensitivity <= 1:
            raise HandcueError(f"the sensitivity must be from 0 to 1, not {sensitivity}")
        model = (load() if recognizer is None else recognizer).model
        if model.recipe.name != "auto":
            raise HandcueError(
                f"a {model.recipe.name} model works on whole clips and cannot watch a stream: "
                "train one with the method auto"
            )
        self._detectors, self._leeway = model.detectors(mirror, live), leeway(sensitivity)
        self._memory = max(detector.longest for detector, _ in self._detectors) / RATE + 1
        self._view = Viewpoint(rotate, Zone(*zone or ()))
        self._phases = phases
        self.seconds = 0.0  # of video seen
        self._frames = 0
        self._start()

    @one_thread()
    def push(self, frame: Array | Frame, time: float) -> list[Event]:
        """Take an RGB frame (height, width, 3) and its time in seconds, which must not go back."""
        events = self._advance(time)
        picture = frame if isinstance(frame, Frame) else as_frame(frame, self._frames, time)
        picture.time = self._time
        self._observer.push(self._view.frame(picture))
        return events + self._decide()

    @one_thread()
    def push_landmarks(self, points: Any, time: float, size: Sequence[int]) -> list[Event]:
        """Take one frame's hands from another tracker, as (hands, 21, 3) or None, in any order.

        x and z are in picture widths and y in picture heights, as MediaPipe gives them. `size` is the
        picture's width and height.
        """
        hands = self._view.hands(points, size)
        events = self._advance(time)
        self._observer.push_hands(self._time, hands)
        return events + self._decide()

    @one_thread()
    def flush(self) -> list[Event]:
        """End the stream: the events that were waiting to see what comes next. Then it can start anew."""
        events = []
        if math.isfinite(self._time):
            now, candidates = round(self._time * RATE), self._scanner.scan(self._recent(), final=True)
            events = self._events(self._decoder.step(now, candidates) + self._decoder.flush(now))
        self._start()
        return events

    @property
    def hands(self) -> list[Array]:
        """(21, 2) landmarks of each hand in view, the busiest first, in pixels of the frame as turned."""
        tracks = [track for track in self._observer.tracks(self._time - 1) if track.end == self._observer.end]
        tracks = sorted(tracks, key=prominence, reverse=True) if len(tracks) > 1 else tracks
        return [self._view.pixels(track.points[-1]) for track in tracks]

    def _start(self) -> None:
        self._scanner, self._decoder = Scanner(self._detectors, self._leeway), Decoder()
        self._observer = Observer(with_scene=self._scanner.needs_scene)
        self._time = self._held_at = -math.inf
        self._decided = -(2**62)

    def _advance(self, time: float) -> list[Event]:
        if not math.isfinite(time) or time < self._time:
            raise HandcueError(f"frame times must increase, but {time} follows {self._time}")
        events = self.flush() if time - self._time > _BREAK else []
        self.seconds += time - self._time if math.isfinite(self._time) else 0
        self._time = float(time)
        self._frames += 1
        return events

    def _recent(self) -> Any:
        return self._observer.recent(self._time - self._memory)

    def _decide(self) -> list[Event]:
        now = round(self._observer.end * RATE)
        if (now + 1) // STEP <= self._decided:
            return []
        self._decided = (now + 1) // STEP
        events = self._events(self._decoder.step(now, self._scanner.scan(self._recent())))
        if events:
            self._held_at = self._time
        elif self._phases and self._time - self._held_at >= _HOLD_EVERY:
            self._held_at = self._time
            events = [self._event(detection, "hold") for detection in self._decoder.held(now)]
        return events

    def _events(self, detections: Sequence[Detection]) -> list[Event]:
        if self._phases:
            return [self._event(detection, detection.phase) for detection in detections]
        return [self._event(detection, None) for detection in detections if detection.phase == "start"]

    def _event(self, detection: Detection, phase: Phase | None) -> Event:
        candidate, (start, end) = detection.latest, detection.seconds
        times = min(start, self._time), min(end, self._time), self._time
        if candidate.hands == (SCENE,):
            return Event(str(detection.label), *times, detection.confidence, phase=phase)
        ticks = candidate.ticks.mirrored() if candidate.mirrored else candidate.ticks
        x, y = np.clip(self._view.pixels(ticks.place[candidate.rows][-1]) / self._view.size, 0, 1).tolist()
        side = "right" if rightness(ticks.points).mean() > 0 else "left"
        return Event(
            str(detection.label), *times, detection.confidence, candidate.hands[0], side, x, y, phase
        )
