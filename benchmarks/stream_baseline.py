"""The baseline for streams: a sliding window with a threshold over the peer's SVM."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from benchmarks import peer
from benchmarks.joined import JoinedStream
from handcue import Event
from handcue.hands.observation import Observation

STRIDE = 0.2  # seconds
LENGTHS = (0.6, 1.0, 1.4)  # of the median taught clip
MARGINS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8)
STREAKS = (1, 2, 3, 5)  # windows in a row that must agree


class Setting(NamedTuple):
    length: float
    margin: float
    streak: int


class Baseline:
    def __init__(self, examples: Sequence[peer.Landmarks], labels: Sequence[str]) -> None:
        self._svm = peer.fit_svm(
            np.array([peer.features(each.points) for each in examples]), np.array(labels)
        )
        self._svm.decision_function_shape = "ovo"
        self._usual = np.median([each.times[-1] - each.times[0] for each in examples])

    def events(self, seen: peer.Landmarks) -> Iterator[tuple[Setting, list[Event]]]:
        """Under every setting."""
        ends, labels = np.arange(STRIDE, seen.times[-1] + STRIDE, STRIDE), self._svm.classes_
        for length in LENGTHS:
            seconds = length * self._usual
            windows = [seen.points[(seen.times > end - seconds) & (seen.times <= end)] for end in ends]
            duels = self._svm.decision_function(np.array([peer.features(each).ravel() for each in windows]))
            table = np.full((len(ends), len(labels), len(labels)), np.inf)
            first, second = np.triu_indices(len(labels), 1)
            table[:, first, second], table[:, second, first] = duels, -duels
            closest = table.min(axis=2)  # each gesture's narrowest win
            for margin, streak in product(MARGINS, STREAKS):
                winners = np.where(closest.max(axis=1) > margin, labels[closest.argmax(axis=1)], "")
                yield Setting(length, margin, streak), _events(winners, ends, seconds, streak)


def joined_landmarks(stream: JoinedStream) -> peer.Landmarks:
    """Each clip's landmarks at its place in the stream, so the peer is spared the cross-fades."""
    parts = peer.peer_landmarks([each.clip for each in stream.clips])
    times = np.concatenate([part.times + start for part, start in zip(parts, stream.starts, strict=True)])
    order = np.argsort(times)
    return peer.Landmarks(times[order], np.concatenate([part.points for part in parts])[order])


def given_landmarks(observation: Observation) -> peer.Landmarks:
    """Those of a landmark recording with one hand."""
    hands = observation.focused(observation.start, observation.end, 0).hands
    times, points = (np.concatenate([getattr(hand, name) for hand in hands]) for name in ("times", "points"))
    return peer.Landmarks(times, points[:, None])


def _events(labels: np.ndarray, ends: np.ndarray, length: float, streak: int) -> list[Event]:
    events: list[Event] = []
    run = 0
    for index, (label, end) in enumerate(zip(labels, ends, strict=True)):
        run = run + 1 if index and label == labels[index - 1] else 1
        repeated = events and events[-1].label == label and end - events[-1].end < length
        if label and run == streak and not repeated:
            events.append(Event(str(label), max(0.0, end - length), end, end, 1.0))
    return events
