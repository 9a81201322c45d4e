"""Handing events to actions on other threads, so that a slow or dead output stalls nothing else."""

import logging
import queue
import threading
import time
from collections.abc import Mapping, Sequence
from typing import Self

from handcue.errors import HandcueError
from handcue.outputs.action import Action
from handcue.outputs.mqtt import Broker
from handcue.spotting.event import Event

_MOST_WAITING = 1000
_STALE_AFTER = 30.0  # seconds; by then nobody expects the light to switch
_GOODBYE = 0.5  # seconds for the broker to hear that we left

_log = logging.getLogger(__name__)


class Outputs:
    """A context manager. Leaving it waits up to `flush_seconds` for the events still under way."""

    def __init__(self, actions: Mapping[str, Sequence[Action]], broker: Broker | None = None) -> None:
        self.flush_seconds = 5.0
        self._actions = actions
        self._broker = broker
        self._lanes: dict[object, _Lane] = {}

    def __enter__(self) -> Self:
        if self._broker:
            self._broker.connect()
        return self

    def send(self, event: Event) -> None:
        """Start the actions of the event's gesture and return at once. Failures are logged."""
        for action in self._actions.get(event.label, ()):
            if action.destination not in self._lanes:
                self._lanes[action.destination] = _Lane()
            self._lanes[action.destination].add(action, event)

    def __exit__(self, *_: object) -> None:
        deadline = time.monotonic() + self.flush_seconds
        while self._lanes:
            self._lanes.popitem()[1].finish(deadline)
        if self._broker:
            # Paho cannot be interrupted while it connects to a host that does not answer.
            leaving = threading.Thread(target=self._broker.disconnect, daemon=True)
            leaving.start()
            leaving.join(_GOODBYE)


class _Lane:
    """The queue and thread of one destination."""

    def __init__(self) -> None:
        self._waiting: queue.SimpleQueue[tuple[Action, Event, float] | None] = queue.SimpleQueue()
        self._name = ""
        self._abandoned = False
        self._thread = threading.Thread(target=self._work, name="handcue output", daemon=True)
        self._thread.start()

    def add(self, action: Action, event: Event) -> None:
        self._name = action.name
        if self._waiting.qsize() < _MOST_WAITING:
            self._waiting.put((action, event, time.monotonic()))
        else:
            _report(action, event, f"dropped, {_MOST_WAITING} events are waiting")

    def finish(self, deadline: float) -> None:
        self._waiting.put(None)
        self._thread.join(max(0.0, deadline - time.monotonic()))
        if self._thread.is_alive() and (unfinished := self._waiting.qsize()):
            # The end marker is counted in place of the event that is running.
            self._abandoned = True
            _log.warning("%s: left %d event(s) unfinished at exit", self._name, unfinished)

    def _work(self) -> None:
        while (job := self._waiting.get()) and not self._abandoned:
            action, event, queued = job
            try:
                if time.monotonic() - queued > _STALE_AFTER:
                    raise HandcueError(f"dropped after waiting {_STALE_AFTER:g} s")
                action.run(event)
            except Exception as error:  # whatever went wrong, the next event gets its turn
                _report(action, event, str(error) or type(error).__name__)


def _report(action: Action, event: Event, cause: str) -> None:
    _log.warning("%s failed for %r: %s", action.name, event.label, cause)
