"""The camera's frames in, hands and events out. Frames are never mirrored."""

import io
import math
import secrets
import struct
import threading
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

import handcue
from handcue.errors import HandcueError
from handcue.ui.library import NotFoundError
from handcue.video import ArrayFrame, Frame

LARGEST_MESSAGE = 2**20  # bytes; a frame of the page is about 50 kB
_LONGEST_SIDE = 1920
_HEADER = struct.Struct("<d")  # the frame's time in seconds; a JPEG follows
_RECENT_FRAMES = 300
_KEPT_EVENTS = 20  # as many as the page's log shows
_MARGIN = 0.15  # seconds kept on each side of an event


class Shot(NamedTuple):
    """A frame as it came, which is a twentieth of its decoded size."""

    time: float
    jpeg: bytes

    @classmethod
    def parse(cls, message: bytes) -> "Shot":
        if len(message) <= _HEADER.size or not math.isfinite(time := _HEADER.unpack_from(message)[0]):
            raise HandcueError("a frame is its time, as a little-endian double, and then a JPEG")
        return cls(time, message[_HEADER.size :])

    def decode(self, index: int = 0) -> Frame:
        try:
            with Image.open(io.BytesIO(self.jpeg), formats=["JPEG"]) as picture:
                if max(picture.size) > _LONGEST_SIDE:
                    raise HandcueError(f"a live frame is at most {_LONGEST_SIDE} pixels wide and high")
                rgb = picture if picture.mode == "RGB" else picture.convert("RGB")
                return ArrayFrame(index, self.time, np.asarray(rgb))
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
    """One camera. `spotter` may be replaced between frames."""

    def __init__(self, spotter: "handcue.Spotter", footage: Footage) -> None:
        self.spotter = spotter
        self._footage = footage
        self._recent: deque[Shot] = deque(maxlen=_RECENT_FRAMES)
        self._count = 0

    def push(self, shot: Shot) -> dict[str, Any]:
        """Hands are 21 points each, as fractions of the frame's width and height."""
        if self._recent and shot.time <= self._recent[-1].time:
            raise HandcueError("the times of live frames must increase")
        frame, spotter = shot.decode(self._count), self.spotter
        self._recent.append(shot)
        self._count += 1
        events = spotter.push(frame, shot.time)
        return {
            "time": shot.time,
            "hands": [
                (hand / np.array([frame.width, frame.height], float)).round(4).tolist()
                for hand in spotter.hands
            ],
            "events": [event.to_json() | {"id": self._keep(event)} for event in events],
        }

    def _keep(self, event: "handcue.Event") -> str:
        start, end = event.start - _MARGIN, event.end + _MARGIN
        return self._footage.keep([shot for shot in self._recent if start <= shot.time <= end])
