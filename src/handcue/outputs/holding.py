"""Keeping a key or a mouse button down."""

from contextlib import ExitStack

from handcue.outputs.keys import KeyPress
from handcue.outputs.mouse import Click
from handcue.spotting.event import Event


class Press:
    """The action that puts a key or button down. Its `release` lifts it. Repeating either does nothing."""

    def __init__(self, what: KeyPress | Click) -> None:
        self.name, self.destination = what.name, what.destination
        self._what = what
        self._down: ExitStack | None = None
        self.release = Release(self)

    def run(self, event: Event, deadline: float) -> None:
        if self._down is None:
            self._down = ExitStack()
            self._down.enter_context(self._what.held())

    def lift(self) -> None:
        down, self._down = self._down, None
        if down is not None:
            down.close()


class Release:
    """The one action that is never dropped, however late."""

    def __init__(self, press: Press) -> None:
        self.name, self.destination = press.name, press.destination
        self._press = press

    def run(self, event: Event, deadline: float) -> None:
        self._press.lift()
