"""The wake gate: nothing passes until one gesture, and then for a few seconds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from handcue.errors import HandcueError
from handcue.spotting.event import Event


class WakeGate:
    """Takes events with phases. It stays awake while anything is held, and for `seconds` after."""

    def __init__(self, gesture: str, seconds: float) -> None:
        if not seconds > 0:
            raise HandcueError(f"the time awake must be above 0 seconds, not {seconds}")
        self.gesture, self._seconds = gesture, seconds
        self._woken: Event | None = None
        self._until = -math.inf
        self._open: set[tuple[str, str, int | None]] = set()  # what passed as it started, and has not ended

    @property
    def awake(self) -> bool:
        return self._woken is not None

    def step(self, now: float, events: Sequence[Event]) -> list[Event]:
        passed = [each for event in events for each in self._pass(now, event)]
        return passed + (self.sleep(now) if now > self._until and not self._open else [])

    def sleep(self, now: float) -> list[Event]:
        woken, self._woken = self._woken, None
        return [Event("sleep", woken.fired, now, now, 1.0, kind="state")] if woken else []

    def _pass(self, now: float, event: Event) -> Iterator[Event]:
        key = event.kind, event.label, event.hand
        if (event.kind, event.label) == ("gesture", self.gesture):
            if event.phase == "start" and not self._woken:
                self._woken = replace(event, label="wake", kind="state", phase=None)
                yield self._woken
            self._until = now + self._seconds
            return
        if event.phase == "start" and self._woken and event.end >= self._woken.end:
            self._open.add(key)
        if key in self._open:
            self._until = now + self._seconds
            if event.phase == "end":
                self._open.remove(key)
            yield event
