"""What every kind of output provides."""

import time
from typing import Protocol

from handcue.errors import HandcueError
from handcue.spotting.event import Event


class Action(Protocol):
    # Names it in messages, so it holds no secret.
    name: str
    # Actions with the same destination run in the order of their events; the others run side by side.
    destination: object

    def run(self, event: Event, deadline: float) -> None:
        """May block, but must not begin to act after `deadline`, by the monotonic clock.

        A failure raises HandcueError or OSError.
        """


def seconds_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise HandcueError("dropped, since it is too late")
    return left
