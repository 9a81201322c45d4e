"""Keeping up with a live source: a thread drains it, and the reader gets only its newest frame."""

import logging
import math
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from handcue.errors import ClipError
from handcue.video.frame import Frame, fitted

Arrival = tuple[Frame, float | None]  # a frame and the sender's timestamp, if it gives one
Connection = Generator[Arrival]

FIRST_FRAME_TIMEOUT = 20.0  # seconds; key frames of some cameras are 10 s apart
_FIRST_RETRY, _LONGEST_RETRY = 0.1, 3.0
_SILENCE = 5.0  # seconds without a frame, after which a source is not available
_POLL = 0.2  # Windows does not interrupt a wait for Ctrl-C

_log = logging.getLogger(__name__)


class LiveSource:
    """Iterates over the newest frames until closed. Time keeps running while the source is down."""

    live = True

    def __init__(
        self, name: str, connect: Callable[[], Connection], wait: bool = False, title: str = ""
    ) -> None:
        """Fail unless a first frame comes. With `wait`, return at once and keep trying instead.

        A `title` starts each line of the log, since several cameras may share a host.
        """
        self.name = name
        self._title = f"{title}: " if title else ""
        self._connect = connect
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._newest: Frame | None = None
        self._failure: Exception | None = None
        self._clock = _Clock()
        self._persists = wait
        self._arrived = -math.inf  # when the last frame came, unless the source has failed since
        self._count, self._origin, self._size = 0, 0.0, (0, 0)
        first = None
        try:
            first = connect()
        except ClipError:
            if not wait:  # otherwise the thread tries again, and logs the cause
                raise
        self._thread = threading.Thread(target=self._run, args=(first,), name="handcue source", daemon=True)
        self._thread.start()
        try:
            if not wait and not self._wait(FIRST_FRAME_TIMEOUT):
                raise ClipError(f"{name}: no frame in {FIRST_FRAME_TIMEOUT:g} s")
        except BaseException:
            self.close()
            raise

    def __iter__(self) -> Iterator[Frame]:
        while frame := self.poll(math.inf):
            yield frame

    @property
    def available(self) -> bool:
        return time.monotonic() - self._arrived < _SILENCE

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    def poll(self, timeout: float) -> Frame | None:
        """The newest frame, or None if none comes in `timeout` seconds."""
        if not self._wait(timeout):
            return None
        with self._changed:
            frame, self._newest = self._newest, None
        assert frame is not None
        if self._count == 0:
            self._origin, self._size = frame.time, (frame.width, frame.height)
        frame.index, frame.time = self._count, frame.time - self._origin
        self._count += 1
        return fitted(frame, self._size)

    def close(self) -> None:
        """End the iteration, from any thread. A read that hangs is left to its own timeout."""
        self._closed.set()
        self._thread.join(0.5)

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

    def _run(self, connection: Connection | None) -> None:
        try:
            self._receive(connection)
        except Exception as error:
            with self._changed:
                self._failure = error
                self._changed.notify_all()

    def _receive(self, first: Connection | None) -> None:
        down, delay = "", _FIRST_RETRY  # `down` is the cause of the present outage, if there is one
        while True:
            try:
                with closing(first or self._connect()) as connection:
                    for frame, stamp in connection:
                        if self._closed.is_set():
                            return
                        if down:
                            news = "reconnected" if self._clock.started else "connected"
                            _log.warning("%s%s: %s", self._title, self.name, news)
                            down, delay = "", _FIRST_RETRY
                        frame.time = self._clock.time(stamp)
                        with self._changed:
                            self._newest, self._arrived = frame, time.monotonic()
                            self._changed.notify_all()
                raise ClipError(f"{self.name}: gives no frames")
            except ClipError as error:
                started, self._arrived = self._clock.started, -math.inf
                if not (started or self._persists):
                    raise
                # Log an outage once. Before the first frame, log each new cause too: a camera that was down
                # may now be up and refuse the password.
                if not (down and started) and down != str(error) and not self._closed.is_set():
                    _log.warning(
                        "%s%s; %s", self._title, error, "reconnecting" if started else "waiting for it"
                    )
                down = str(error)
            if self._closed.wait(delay):
                return
            first, delay = None, min(2 * delay, _LONGEST_RETRY)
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
