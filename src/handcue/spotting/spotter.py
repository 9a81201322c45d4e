"""Frames or landmarks in, gesture events out. The caller owns the loop."""

import math
from collections.abc import Sequence
from dataclasses import replace
from time import time as wall_clock
from typing import Any

from handcue.arrays import Array
from handcue.datasets import gesture_name
from handcue.detection.context import CONTEXT
from handcue.detection.decoder import Decoder, Detection
from handcue.detection.scanner import SCENE, STEP, Candidate, Scanner
from handcue.detection.thresholds import leeway
from handcue.detection.ticks import RATE
from handcue.errors import HandcueError
from handcue.hands.geometry import TIPS, length, rightness
from handcue.hands.pairing import prominence
from handcue.hands.posing import normalised
from handcue.hands.track import HandTrack
from handcue.recognizer.builtin import BUILT_IN, built_in
from handcue.recognizer.estimator import Recognizer, load
from handcue.spotting.clock import TimeCheck
from handcue.spotting.controls import Controls
from handcue.spotting.event import Event, Phase, without_phases
from handcue.spotting.hand_state import HandState
from handcue.spotting.viewpoint import Viewpoint
from handcue.spotting.wake import WakeGate
from handcue.threads import one_thread
from handcue.tracking.observer import Observer
from handcue.video import Frame, Zone, as_frame

_BREAK = 2.0  # seconds without a frame, after which the stream starts afresh
_HELD = 0.06  # seconds between readings of a hand that holds a pose, so that its release is seen at once
_RELEASING, _RESHAPED = 0.5, 0.3  # in these seconds, a fingertip that moves these hand sizes lets go


class Spotter:
    """Finds gestures in continuous video or landmarks, each once.

    recognizer: a fitted `auto` recogniser; the built-in gestures by default.
    sensitivity: 0 to 1. Higher misses fewer gestures and fires on more that are not.
    live: whether the frames come from a camera that its user faces.
    mirror: whether to flip left and right. By default only built-in gestures are flipped, and only live.
    phases: whether to report a gesture's `start`, its `hold` and its `end`, in place of one event.
    rotate: degrees by which to turn the picture clockwise.
    zone: the only part of the turned picture to look at, as x, y, width and height in fractions of it.
    controls: those to follow, of `drag_x`, `drag_y`, `dial`, `gap` and `pointer`.
    wake: a gesture of the model, or a built-in pose, before which nothing else fires.
    awake: seconds from the last gesture or control until it sleeps again.
    """

    _time: float  # of the last frame
    _decided: int  # the last step that was decided
    _held: set[int]  # the hands that hold a pose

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
        controls: Sequence[str] = (),
        wake: str | None = None,
        awake: float = 5.0,
    ) -> None:
        if not 0 <= sensitivity <= 1:
            raise HandcueError(f"the sensitivity must be from 0 to 1, not {sensitivity}")
        model = (load() if recognizer is None else recognizer).model
        if model.recipe.name != "auto":
            raise HandcueError(
                f"a {model.recipe.name} model works on whole clips and cannot watch a stream: "
                "train one with the method auto"
            )
        self.gestures = [str(gesture) for gesture in model.gestures]
        self._gate = None if wake is None else WakeGate(gesture_name(str(wake)), awake)
        if self._gate and self._gate.gesture not in self.gestures:
            if wake not in BUILT_IN["poses"]:
                choices = ", ".join(dict.fromkeys([*self.gestures, *BUILT_IN["poses"]]))
                raise HandcueError(f"there is no gesture {wake!r} to wake by; choose from {choices}")
            model = replace(model, built_in=(*model.built_in, built_in("poses")))
        self._wanted = {*self.gestures, *([self._gate.gesture] if self._gate else [])}
        self._detectors, self._leeway = model.detectors(mirror, live), leeway(sensitivity)
        self._memory = max(CONTEXT, *(detector.longest / RATE + 1 for detector, _ in self._detectors))
        self.view = Viewpoint(rotate, Zone(*zone or ()))
        names = [controls] if isinstance(controls, str) else list(controls)
        self._controls = Controls(names, self.view, live if mirror is None else mirror)
        self._phases, self._live = phases, live
        self._checked = TimeCheck()
        self._pushed_at = 0.0  # by the wall clock
        self.seconds = 0.0  # of video seen
        self._frames = 0
        self._start()

    @one_thread()
    def push(self, frame: Array | Frame, time: float | None = None) -> list[Event]:
        """Take an RGB frame (height, width, 3) and its time in seconds, which must not go back.

        A `Frame` brings its own time.
        """
        own = isinstance(frame, Frame) and time in (None, frame.time)
        events = self._advance(frame.time if isinstance(frame, Frame) and own else time, in_seconds=own)
        picture = frame if isinstance(frame, Frame) else as_frame(frame, self._frames, self._time)
        picture.time = self._time
        self._observer.attend(self._attention())
        self._observer.push(self.view.frame(picture))
        return events + self._step()

    @one_thread()
    def push_landmarks(self, points: Any, time: float, size: Sequence[int]) -> list[Event]:
        """Take one frame's hands from another tracker, as (hands, 21, 3) or None, in any order.

        x and z are in picture widths and y in picture heights, as MediaPipe gives them. `size` is the
        picture's width and height.
        """
        hands = self.view.hands(points, size)
        events = self._advance(time)
        self._observer.push_hands(self._time, hands)
        return events + self._step()

    def flush(self) -> list[Event]:
        """End the stream: decide what was pending, and end every hold and control. Then it can start anew.

        A live gesture that has been pending for seconds is dropped.
        """
        return self._end(decide=not self._live or wall_clock() - self._pushed_at < _BREAK)

    @property
    def awake(self) -> bool:
        """Always true without a wake gesture."""
        return self._gate is None or self._gate.awake

    @property
    def hand_states(self) -> list[HandState]:
        """Each hand in view, the busiest first."""
        tracks = self._in_view()
        tracks = sorted(tracks, key=prominence, reverse=True) if len(tracks) > 1 else tracks
        return [HandState.of(track, self.view) for track in tracks]

    @property
    def hands(self) -> list[Array]:
        """The `points` of `hand_states`."""
        return [hand.points for hand in self.hand_states]

    def _start(self) -> None:
        self._scanner, self._decoder = Scanner(self._detectors, self._leeway), Decoder()
        self._observer = Observer(with_scene=self._scanner.needs_scene)
        self._time = -math.inf
        self._decided = -(2**62)
        self._held = set()

    @one_thread()
    def _end(self, decide: bool) -> list[Event]:
        events = []
        if math.isfinite(self._time):
            now, candidates = round(self._time * RATE), self._candidates(final=True)
            under_way = {each.candidate for each in self._decoder.held(now)}
            found = self._decoder.step(now, candidates) + self._decoder.flush(now)
            events = [
                self._event(each, each.phase) for each in found if decide or each.candidate in under_way
            ]
            events = self._reported(events + self._controls.flush(self._time), final=True)
        self._start()
        return events

    def _advance(self, given: float | None, in_seconds: bool = False) -> list[Event]:
        time, events = self._checked(given, self._time, in_seconds), []
        if time - self._time > _BREAK:
            # A gesture made just before a camera dropped out is not wanted when it comes back.
            events = self._end(decide=not self._live)
        self.seconds += time - self._time if math.isfinite(self._time) else 0
        self._time, self._pushed_at = time, wall_clock()
        self._frames += 1
        return events

    def _attention(self) -> dict[int, float]:
        held, controls = dict.fromkeys(self._held if self._phases else (), _HELD), self._controls.attention()
        return controls | {hand: min(seconds, controls.get(hand, seconds)) for hand, seconds in held.items()}

    def _in_view(self) -> list[HandTrack]:
        return [track for track in self._observer.tracks(self._time - 1) if track.end == self._observer.end]

    def _candidates(self, final: bool = False) -> list[Candidate]:
        recent = self._observer.recent(self._time - self._memory)
        recent = replace(recent, hands=tuple(filter(None, map(self._controls.free, recent.hands))))
        # The built-in poses that come along with a wake gesture must not take a hand from the model's own.
        return [each for each in self._scanner.scan(recent, final) if str(each.match.label) in self._wanted]

    def _step(self) -> list[Event]:
        controls = []
        if self._controls.names and self.awake and self._observer.end == self._time:
            controls = self._controls.step(self._time, self._in_view())
        return self._reported(self._gestures() + controls)

    def _gestures(self) -> list[Event]:
        now = round(self._observer.end * RATE)
        if (now + 1) // STEP <= self._decided:
            return []
        self._decided = (now + 1) // STEP
        found = self._decoder.step(now, self._candidates())
        for track in self._observer.tracks(self._time - _RELEASING) if self._phases and self._held else ():
            found += self._decoder.let_go(now, track.identity) if _is_reshaped(track) else []
        held, new = self._decoder.held(now), {each.candidate for each in found}
        self._held = {hand for each in held for hand in each.candidate.hands}
        return [self._event(each, each.phase) for each in found] + [
            self._event(each, "hold") for each in held if each.candidate not in new
        ]

    def _reported(self, events: list[Event], final: bool = False) -> list[Event]:
        """Those that the caller asked for and the gate lets through."""
        if self._gate:
            events = self._gate.step(self._time, events) + (self._gate.sleep(self._time) if final else [])
            if not self._gate.awake:
                self._controls.flush(self._time)
        if not self._phases:
            events = list(filter(None, map(without_phases, events)))
        if self._live:
            events = [replace(event, time=self._pushed_at - (self._time - event.end)) for event in events]
        return events

    def _event(self, detection: Detection, phase: Phase) -> Event:
        candidate, (start, end) = detection.latest, detection.seconds
        times = min(start, self._time), min(end, self._time), self._time
        if candidate.hands == (SCENE,):
            return Event(str(detection.label), *times, detection.confidence, phase=phase)
        ticks = candidate.ticks.mirrored() if candidate.mirrored else candidate.ticks
        x, y = self.view.fractions(ticks.place[candidate.rows][-1])
        side = "right" if rightness(ticks.points).mean() > 0 else "left"
        hand = detection.candidate.hands[0]
        return Event(str(detection.label), *times, detection.confidence, hand, side, x, y, phase)


def _is_reshaped(track: HandTrack) -> bool:
    first, last = normalised(track.points[[0, -1]])
    return bool(length(last - first)[TIPS].max() > _RESHAPED)
