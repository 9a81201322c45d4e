"""Scoring the events of a stream against its labelled intervals."""

import math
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

    def __add__(self, other: StreamScore) -> StreamScore:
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

    @property
    def false_per_hour(self) -> float | None:
        return _ratio(3600 * self.false_events, self.seconds)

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


@dataclass(frozen=True)
class ContestScore:
    """The measures of the SHREC 2021 contest (Caputo et al.). Scores of several streams add up."""

    gestures: int = 0
    detected: int = 0  # those of which an event of their label covers over half
    events: int = 0
    overlaps: tuple[float, ...] = ()  # intersection over union, for each stream and each label in it

    def __add__(self, other: ContestScore) -> ContestScore:
        return ContestScore(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    @property
    def detection_rate(self) -> float | None:
        return _ratio(self.detected, self.gestures)

    @property
    def false_positives(self) -> float | None:
        """The events that detect no gesture, for each gesture."""
        return _ratio(self.events - self.detected, self.gestures)

    @property
    def jaccard(self) -> float | None:
        return _ratio(sum(self.overlaps), len(self.overlaps))

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("detection_rate", "false_positives", "jaccard")}


def score_contest(events: Sequence[Event], truth: Sequence[Interval]) -> ContestScore:
    """An event detects one gesture at most. `events` must have their true intervals."""
    unclaimed, overlaps = list(events), []
    for gesture in truth:
        for event in unclaimed:
            covered = min(event.end, gesture.end) - max(event.start, gesture.start)
            if event.label == gesture.label and covered > (gesture.end - gesture.start) / 2:
                unclaimed.remove(event)
                break
    for label in sorted({each.label for each in events} | {each.label for each in truth}):
        seen, made = [e for e in events if e.label == label], [e for e in truth if e.label == label]
        either = _seconds([*seen, *made])
        overlaps.append(_ratio(max(_seconds(seen) + _seconds(made) - either, 0), either) or 0.0)
    return ContestScore(len(truth), len(events) - len(unclaimed), len(events), tuple(overlaps))


def _seconds(spans: Sequence[Event | Interval]) -> float:
    """The time that at least one of them covers."""
    total, reached = 0.0, -math.inf
    for span in sorted(spans, key=lambda each: each.start):
        total += max(span.end - max(span.start, reached), 0)
        reached = max(reached, span.end)
    return total


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
