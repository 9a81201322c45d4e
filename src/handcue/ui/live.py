"""The camera's frames in, hands and events out. Frames are never mirrored."""

import io
import math
import secrets
import struct
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

import handcue
from handcue.errors import HandcueError
from handcue.spotting.event import without_phases
from handcue.ui.library import NotFoundError
from handcue.video import ArrayFrame, Frame

LARGEST_MESSAGE = 2**20  # bytes; a frame of the page is about 100 kB
_LONGEST_SIDE = 1920
_HEADER = struct.Struct("<d")  # the frame's time in seconds; a JPEG follows
_RECENT_FRAMES = 300
_KEPT_EVENTS = 20  # as many as the page's log shows
_MARGIN = 0.15  # seconds by which two readings of an event may differ
LEAD_IN = 1.2  # seconds kept before an event, so that its hand is found again in the saved frames
LEAD_OUT = 0.5  # seconds kept after it has fired, so that a pose is held for long enough in them
_REPLAY = 3.0  # seconds that a new spotter watches again; enough for a held pose to fire
_UNDECIDED = 1.0  # the last seconds of a replay, whose events the old spotter may not have reported yet


class Shot(NamedTuple):
    """A frame as it came, which is a twentieth of its decoded size."""

    time: float
    jpeg: bytes
    number: int = 0  # its place in the stream

    @classmethod
    def parse(cls, message: bytes) -> Shot:
        if len(message) <= _HEADER.size or not math.isfinite(time := _HEADER.unpack_from(message)[0]):
            raise HandcueError("a frame is its time, as a little-endian double, and then a JPEG")
        return cls(time, message[_HEADER.size :])

    def decode(self) -> Frame:
        try:
            with Image.open(io.BytesIO(self.jpeg), formats=["JPEG"]) as picture:
                if max(picture.size) > _LONGEST_SIDE:
                    raise HandcueError(f"a live frame is at most {_LONGEST_SIDE} pixels wide and high")
                rgb = picture if picture.mode == "RGB" else picture.convert("RGB")
                return ArrayFrame(self.number, self.time, np.asarray(rgb))
        except (OSError, Image.DecompressionBombError) as error:
            raise HandcueError("a live frame must be a JPEG") from error


class Footage:
    """The frames of the latest events, in memory only, in case one is declared no gesture."""

    def __init__(self) -> None:
        self._events: dict[str, Sequence[Shot]] = {}
        self._lock = threading.Lock()

    def keep(self, shots: Sequence[Shot]) -> str:
        identity = secrets.token_hex(8)
        with self._lock:
            self._events[identity] = shots
            if len(self._events) > _KEPT_EVENTS:
                del self._events[next(iter(self._events))]
        return identity

    def of(self, identity: str) -> Sequence[Shot]:
        if not (shots := self._events.get(identity)):
            raise NotFoundError("the frames of that event are no longer kept")
        return shots


class Watcher:
    """One camera. While `silent`, it reports hands and no events. `send` gets them with their phases."""

    def __init__(
        self,
        spotter: handcue.Spotter,
        footage: Footage,
        silent: bool = False,
        send: Callable[[handcue.Event], None] = lambda event: None,
    ) -> None:
        self._spotter = spotter
        self._send = send
        self._open: dict[tuple[str, str, int | None], handcue.Event] = {}  # holds and controls under way
        self._silent = silent
        self._footage = footage
        self._recent: deque[Shot] = deque(maxlen=_RECENT_FRAMES)
        self._count = 0
        self._filming: list[tuple[float, list[Shot]]] = []  # the latest events' frames, and when they end
        self._reported: deque[handcue.Event] = deque(maxlen=_KEPT_EVENTS)
        self._inherited: list[handcue.Event] = []  # what earlier spotters reported
        self._waiting: list[handcue.Event] = []  # found while taking over, for the next answer
        self._lock = threading.Lock()

    def push(self, shot: Shot) -> dict[str, Any]:
        """Hands are 21 points each, as fractions of the frame's width and height."""
        with self._lock:
            if self._recent and shot.time <= self._recent[-1].time:
                raise HandcueError("the times of live frames must increase")
            shot = shot._replace(number=self._count)
            frame = shot.decode()
            self._recent.append(shot)
            for until, shots in self._filming:
                shots += [shot] * (shot.time <= until)
            self._count += 1
            found, self._waiting = self._waiting + self._spotter.push(frame, shot.time), []
            passed = [] if self._silent else self._pass_on(found)
            events = [each for each in map(without_phases, passed) if each and each.kind == "gesture"]
            self._reported.extend(events)
            size = np.array([frame.width, frame.height], float)
            return {
                "time": shot.time,
                "hands": [(hand / size).round(4).tolist() for hand in self._spotter.hands],
                "events": [event.to_json() | {"id": self._keep(event)} for event in events],
                "held": [event.to_json() for event in self._open.values()],
                "awake": self._spotter.awake,
            }

    def let_go(self) -> None:
        """No more frames come for now, so end what is held."""
        with self._lock:
            self._pass_on([] if self._silent else self._spotter.flush())

    def hand_over(self, spotter: handcue.Spotter, silent: bool = False) -> None:
        """Go on with another spotter. Frames may be pushed meanwhile, from another thread.

        It first watches the last few seconds. So it knows a pose that is still held, which it would
        otherwise report again, and the start of a movement, which it would otherwise miss.
        """
        with self._lock:
            now = self._recent[-1].time if self._recent else -math.inf
            past = [] if silent or self._silent else [s for s in self._recent if s.time > now - _REPLAY]
        found = _replay(spotter, past)
        with self._lock:
            found += _replay(spotter, [shot for shot in self._recent if past and shot.time > now])
            self._pass_on([replace(event, phase="end") for event in self._open.values()])
            self._waiting = [event for event in found if event.fired > now - _UNDECIDED]
            self._spotter, self._silent, self._inherited = spotter, silent, list(self._reported)

    def _pass_on(self, events: Sequence[handcue.Event]) -> list[handcue.Event]:
        """Send those that are new, and the rest of each one whose start was."""
        passed = []
        for event in events:
            key = event.kind, event.label, event.hand
            begins = event.phase in (None, "start")
            if key in self._open or (
                begins and not (event.kind == "gesture" and _among(event, self._inherited))
            ):
                self._open[key] = event
                if event.phase in (None, "end"):
                    del self._open[key]
                self._send(event)
                passed.append(event)
        return passed

    def _keep(self, event: handcue.Event) -> str:
        before = [each.end for each in self._reported if each.fired < event.fired]  # it may have been meant
        start = min(max([event.start - LEAD_IN, *before]), event.start - _MARGIN)
        shots = [shot for shot in self._recent if shot.time >= start]
        self._filming = [*self._filming[-2:], (shots[-1].time + LEAD_OUT, shots)]
        return self._footage.keep(shots)


def _replay(spotter: handcue.Spotter, shots: Sequence[Shot]) -> list[handcue.Event]:
    return [event for shot in shots for event in spotter.push(shot.decode(), shot.time)]


def _among(event: handcue.Event, reported: Sequence[handcue.Event]) -> bool:
    """Whether it is one of them again. Its label may have been renamed, or its interval read otherwise."""
    return any(
        event.start < (other.fired if event.label == other.label else other.end - _MARGIN)
        for other in reported
    )
