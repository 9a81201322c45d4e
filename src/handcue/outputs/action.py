"""What every kind of output provides."""

from typing import Protocol

from handcue.spotting.event import Event

DEFAULT_TIMEOUT = 10.0  # seconds


class Action(Protocol):
    # Names it in messages, so it holds no secret.
    name: str
    # Actions with the same destination run in the order of their events; the others run side by side.
    destination: object

    def run(self, event: Event) -> None:
        """May block. A failure raises HandcueError or OSError."""
