"""One source, watched until it ends or is stopped."""

import time
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace

from handcue.hands.recording import Landmarks
from handcue.outputs import Outputs
from handcue.spotting.event import Event
from handcue.spotting.spotter import Spotter
from handcue.video import Frame
from handcue.video.live import LiveSource

STALL = 1.0  # seconds without a frame, after which nothing counts as held any longer
_POLL = 0.2  # seconds between looks at whether to stop, while no frame comes


@dataclass(frozen=True)
class Step:
    """What one frame of a watch brought."""

    events: list[Event]
    time: float | None = None  # None when no frame came
    frame: Frame | None = None  # landmarks bring none


class Watcher:
    """Feeds a spotter, and sends its events to the outputs. Whatever ends the watch also ends every hold."""

    def __init__(self, spotter: Spotter, outputs: Outputs | None = None, camera: str | None = None) -> None:
        self.spotter, self.camera = spotter, camera
        self.outputs = outputs or Outputs([])
        self.stopped = False

    def stop(self) -> None:
        """From any thread, or a signal handler. What is pending is still decided."""
        self.stopped = True

    def watch(self, source: Iterable[Frame] | Landmarks) -> Generator[Step]:
        """A step for each frame, and a last one with the events that the end decides."""
        try:
            for step in self._live(source) if isinstance(source, LiveSource) else self._recorded(source):
                yield self._sent(step)
                if self.stopped:
                    break
        finally:
            last = self._sent(Step(self.spotter.flush()))
        yield last

    def _recorded(self, source: Iterable[Frame] | Landmarks) -> Iterator[Step]:
        if isinstance(source, Landmarks):
            for at, points in zip(source.time.tolist(), source.points, strict=True):
                yield Step(self.spotter.push_landmarks(points, at, source.size.tolist()), at)
        else:
            yield from (Step(self.spotter.push(frame), frame.time, frame) for frame in source)

    def _live(self, source: LiveSource) -> Iterator[Step]:
        seen = time.monotonic()
        if not self.spotter.awake:
            self.outputs.set_awake(False, self.camera)
        while not source.closed:
            frame, enabled = source.poll(_POLL), self.outputs.is_enabled(self.camera)
            self.outputs.set_available(source.available, self.camera)
            if frame and enabled:
                yield Step(self.spotter.push(frame), frame.time, frame)
                seen = time.monotonic()
            elif enabled and source.available and time.monotonic() - seen < STALL:
                yield Step([])
            else:
                yield Step(self.spotter.flush())

    def _sent(self, step: Step) -> Step:
        events = [replace(event, camera=self.camera) for event in step.events]
        for event in events:
            self.outputs.send(event)
        return replace(step, events=events)
