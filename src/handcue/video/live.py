"""Keeping up with a live source: a thread drains it, and the reader gets only its newest frame."""

import logging
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from handcue.errors import ClipError
from handcue.video.frame import Frame, fitted

Arrival = tuple[Frame, float | None]  # a frame and the sender's timestamp, if it gives one
Connection = Generator[Arrival, None, None]

_FIRST_FRAME_TIMEOUT = 20.0  # seconds; key frames of some cameras are 10 s apart
_FIRST_RETRY, _LONGEST_RETRY = 0.1, 3.0
_POLL = 0.2  # Windows does not interrupt a wait for Ctrl-C

_log = logging.getLogger(__name__)


class LiveSource:
    """Iterates over the newest frames until closed. Time keeps running while the source is down."""

    live = True

    def __init__(self, name: str, connect: Callable[[], Connection]) -> None:
        """Wait for the first frame. Only a source that gave one is worth reconnecting to."""
        self.name = name
        self._connect = connect
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._newest: Frame | None = None
        self._failure: Exception | None = None
        self._clock = _Clock()
        self._frames = self._numbered()
        self._thread = threading.Thread(
            target=self._run, args=(connect(),), name="handcue source", daemon=True
        )
        self._thread.start()
        try:
            if not self._wait(_FIRST_FRAME_TIMEOUT):
                raise ClipError(f"{name}: no frame in {_FIRST_FRAME_TIMEOUT:g} s")
        except BaseException:
            self.close()
            raise

    def __iter__(self) -> Iterator[Frame]:
        return self._frames

    def close(self) -> None:
        """End the iteration, from any thread. A read that hangs is left to its own timeout."""
        self._closed.set()
        self._thread.join(0.5)

    def _numbered(self) -> Iterator[Frame]:
        index, origin, size = 0, 0.0, (0, 0)
        while self._wait(float("inf")):
            with self._changed:
                frame, self._newest = self._newest, None
            assert frame is not None
            if index == 0:
                origin, size = frame.time, (frame.width, frame.height)
            frame.index, frame.time = index, frame.time - origin
            yield fitted(frame, size)
            index += 1

    def _wait(self, timeout: float) -> bool:
        """Whether a frame is ready."""
        deadline = time.monotonic() + timeout
        with self._changed:
            while not self._closed.is_set() and time.monotonic() < deadline:
                if self._newest is not None:
                    return True
                if self._failure is not None:
                    raise self._failure
                self._changed.wait(_POLL)
        return False

    def _run(self, connection: Connection) -> None:
        try:
            self._receive(connection)
        except Exception as error:
            with self._changed:
                self._failure = error
                self._changed.notify_all()

    def _receive(self, first: Connection | None) -> None:
        down, delay = False, _FIRST_RETRY
        while True:
            try:
                with closing(first or self._connect()) as connection:
                    for frame, stamp in connection:
                        if self._closed.is_set():
                            return
                        if down:
                            _log.warning("%s: reconnected", self.name)
                            down, delay = False, _FIRST_RETRY
                        frame.time = self._clock.time(stamp)
                        with self._changed:
                            self._newest = frame
                            self._changed.notify_all()
                raise ClipError(f"{self.name}: gives no frames")
            except ClipError as error:
                if not self._clock.started:
                    raise
                if not down and not self._closed.is_set():
                    _log.warning("%s; reconnecting", error)
            if self._closed.wait(delay):
                return
            first, down, delay = None, True, min(2 * delay, _LONGEST_RETRY)
            self._clock.forget_sender()


class _Clock:
    """Follows the sender's timestamps, since networks deliver in bursts, and else the time of arrival."""

    def __init__(self) -> None:
        self.started = False
        self._time = self._arrived = 0.0
        self._stamp: float | None = None

    def forget_sender(self) -> None:
        self._stamp = None

    def time(self, stamp: float | None) -> float:
        now = time.perf_counter()
        if stamp is not None and self._stamp is not None and 0 < stamp - self._stamp < 1:
            self._time += stamp - self._stamp
        elif self.started:
            self._time += max(now - self._arrived, 1e-4)
        self.started, self._arrived, self._stamp = True, now, stamp
        return self._time
