"""Scoring the events of a stream against its labelled intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from handcue.datasets import Interval
from handcue.spotting.event import Event


@dataclass(frozen=True)
class StreamScore:
    """Scores of several streams add up."""

    gestures: int = 0
    false_events: int = 0  # a second event for one gesture included
    fired_twice: int = 0
    seconds: float = 0.0
    delays: tuple[float, ...] = ()  # from the end of each found gesture to its event

    def __add__(self, other: "StreamScore") -> "StreamScore":
        return StreamScore(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    @property
    def found(self) -> int:
        return len(self.delays)

    @property
    def missed(self) -> int:
        return self.gestures - self.found

    @property
    def f1(self) -> float | None:
        return _ratio(2 * self.found, 2 * self.found + self.missed + self.false_events)

    def to_json(self) -> dict[str, Any]:
        return {
            "precision": _ratio(self.found, self.found + self.false_events),
            "recall": _ratio(self.found, self.gestures),
            "f1": self.f1,
            "false_per_minute": _ratio(60 * self.false_events, self.seconds),
            "delay": median(self.delays) if self.delays else None,
            "gestures": self.gestures,
            "missed": self.missed,
            "false_events": self.false_events,
            "fired_twice": self.fired_twice,
        }


def score_events(events: Sequence[Event], truth: Sequence[Interval], seconds: float) -> StreamScore:
    """The first event with an interval's label and its middle in that interval is right."""
    by_label: dict[str, list[int]] = {}
    for number, interval in enumerate(truth):
        by_label.setdefault(interval.label, []).append(number)
    delays: dict[int, float] = {}
    repeated = set()
    for event in events:
        middle = (event.start + event.end) / 2
        around = [n for n in by_label.get(event.label, []) if truth[n].start <= middle <= truth[n].end]
        if unclaimed := [n for n in around if n not in delays]:
            delays[unclaimed[0]] = event.fired - truth[unclaimed[0]].end
        elif around:
            repeated.add(around[0])
    return StreamScore(len(truth), len(events) - len(delays), len(repeated), seconds, tuple(delays.values()))


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
