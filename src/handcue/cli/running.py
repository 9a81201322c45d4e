"""What `watch` and `serve` share: printing events, and ending on a signal."""

import json
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from handcue import Event

_ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def print_event(event: Event, as_json: bool, phases: bool, moves: bool, clip: str | None = None) -> None:
    from handcue.spotting.event import without_phases

    shown = event if phases else without_phases(event)
    if shown and (phases or moves or shown.phase != "move"):
        if as_json:
            print(json.dumps(({"clip": clip} if clip else {}) | shown.to_json()), flush=True)
        else:
            print(f"{clip}: {shown}" if clip else shown, flush=True)


@contextmanager
def ending_on_signals(stop: Callable[[], None] | None = None) -> Iterator[None]:
    """The first signal calls `stop`. Without one, or for a second signal, the block is left quietly."""

    def handle(*_: object) -> None:
        nonlocal stop
        if stop is None:
            raise KeyboardInterrupt
        stopping, stop = stop, None
        stopping()

    # nohup sets SIGHUP to be ignored, and means it.
    numbers = [each for each in _ENDINGS if each.name != "SIGHUP" or signal.getsignal(each) != signal.SIG_IGN]
    before = {number: signal.signal(number, handle) for number in numbers}
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
