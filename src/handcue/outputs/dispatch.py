"""Handing events to actions on other threads, so that a slow or dead output stalls nothing else."""

import logging
import math
import queue
import threading
import time
from collections.abc import Iterable, Sequence
from typing import Self

from handcue.outputs.action import Action, seconds_left
from handcue.outputs.holding import Release
from handcue.outputs.mqtt import Broker
from handcue.outputs.rule import Job, Rule
from handcue.outputs.settings import MAX_AGE
from handcue.spotting.event import Event, without_phases

_MOST_WAITING = 1000
_STALE_AFTER = 30.0  # seconds of waiting, for a recording's events: they come faster than they were made

_log = logging.getLogger(__name__)


class Outputs:
    """A context manager, safe to call from several threads.

    Leaving it lets go of every key, and waits up to `flush_seconds` for the events still under way.
    `controls` are those that a spotter must follow for the rules.
    """

    def __init__(self, rules: Sequence[Rule], broker: Broker | None = None, controls: Sequence[str] = ()):
        self.flush_seconds = 5.0
        self.controls = controls
        self._rules = rules
        self._broker = broker
        self._lanes: dict[object, _Lane] = {}
        self._cameras: set[str | None] = set()
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        if self._broker:
            self._broker.connect()
        return self

    def send(self, event: Event) -> None:
        """Start the actions that the event calls for and return at once. Failures are logged."""
        if event.kind == "state":
            self.set_awake(event.label == "wake", event.camera)
        if not self.is_enabled(event.camera):
            return self.release(event.camera)
        with self._lock:
            self._cameras.add(event.camera)
            if self._broker and event.kind == "gesture" and (plain := without_phases(event)):
                self._start([(self._broker, plain)], MAX_AGE)
            for rule in self._rules:
                self._start(rule.jobs(event), rule.max_age)

    def release(self, camera: str | None = None) -> None:
        """Let go of whatever the camera's hands keep down."""
        with self._lock:
            for rule in self._rules:
                self._start(rule.abandon(camera), rule.max_age)

    def set_available(self, available: bool, camera: str | None = None) -> None:
        """Tell MQTT whether the camera gives frames. Until told otherwise, it does."""
        if self._broker:
            self._broker.set_available(camera, available)

    def set_awake(self, awake: bool, camera: str | None = None) -> None:
        """Tell MQTT the state of a wake gate. `send` does so for `wake` and `sleep` events."""
        if self._broker:
            self._broker.set_awake(camera, awake)

    def is_enabled(self, camera: str | None = None) -> bool:
        """The camera's MQTT switch."""
        return self._broker is None or self._broker.is_enabled(camera)

    def __exit__(self, *_: object) -> None:
        deadline = time.monotonic() + self.flush_seconds
        with self._lock:
            for camera in self._cameras:
                self.release(camera)
            lanes, self._lanes = self._lanes, {}
        for lane in lanes.values():
            lane.finish(deadline)
        if self._broker:
            self._broker.disconnect()

    def _start(self, jobs: Iterable[Job], max_age: float) -> None:
        for action, event in jobs:
            if action.destination not in self._lanes:
                self._lanes[action.destination] = _Lane()
            left = _STALE_AFTER if event.time is None else event.time + max_age - time.time()
            deadline = math.inf if isinstance(action, Release) else time.monotonic() + left
            self._lanes[action.destination].add(action, event, deadline)


class _Lane:
    """The queue and thread of one destination."""

    def __init__(self) -> None:
        self._waiting: queue.SimpleQueue[tuple[Action, Event, float] | None] = queue.SimpleQueue()
        self._name = ""
        self._abandoned = False
        self._thread = threading.Thread(target=self._work, name="handcue output", daemon=True)
        self._thread.start()

    def add(self, action: Action, event: Event, deadline: float) -> None:
        self._name = action.name
        if self._waiting.qsize() < _MOST_WAITING or deadline == math.inf:
            self._waiting.put((action, event, deadline))
        else:
            _report(action, event, f"dropped, {_MOST_WAITING} events are waiting")

    def finish(self, deadline: float) -> None:
        self._waiting.put(None)
        self._thread.join(max(0.0, deadline - time.monotonic()))
        if self._thread.is_alive() and (unfinished := self._waiting.qsize()):
            # The end marker is counted in place of the event that is running.
            self._abandoned = True
            _log.warning("%s: left %d event(s) unfinished at exit", self._name, unfinished)
            self._thread.join(0.1)  # for the releases

    def _work(self) -> None:
        while job := self._waiting.get():
            action, event, deadline = job
            if self._abandoned and deadline < math.inf:
                continue
            try:
                seconds_left(deadline)
                action.run(event, deadline)
            except Exception as error:  # whatever went wrong, the next event gets its turn
                _report(action, event, str(error) or type(error).__name__)


def _report(action: Action, event: Event, cause: str) -> None:
    _log.warning("%s failed for %r: %s", action.name, event.label, cause)
