"""The baseline for streams: a sliding window with a threshold over the peer's SVM."""

from collections.abc import Sequence

import numpy as np

from benchmarks import peer
from benchmarks.joined import JoinedStream
from handcue import Event
from handcue.datasets import NONE, LabelledClip
from handcue.evaluation.events import StreamScore, score_events

STRIDE = 0.2  # seconds
LENGTHS = (0.6, 1.0, 1.4)  # of the median taught clip
MARGINS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8)
STREAKS = (1, 2, 3, 5)  # windows in a row that must agree


def best_score(streams: Sequence[JoinedStream], clips: Sequence[LabelledClip]) -> StreamScore:
    """Its window, threshold and streak are those that do best on these very streams, which flatters it."""
    totals: dict[tuple[float, float, int], StreamScore] = {}
    for stream in streams:
        taught = [each for each in clips if each.person != stream.clips[0].person and each.label != NONE]
        examples = peer.peer_landmarks([each.clip for each in taught])
        svm = peer.fit_svm(
            np.array([peer.features(each.points) for each in examples]), np.array([e.label for e in taught])
        )
        svm.decision_function_shape = "ovo"
        usual = np.median([each.times[-1] for each in examples])
        seen = _joined_landmarks(stream)
        ends = np.arange(STRIDE, stream.seconds, STRIDE)
        for length in LENGTHS:
            windows = [seen.points[(seen.times > end - length * usual) & (seen.times <= end)] for end in ends]
            duels = svm.decision_function(np.array([peer.features(window).ravel() for window in windows]))
            table = np.full((len(ends), len(svm.classes_), len(svm.classes_)), np.inf)
            first, second = np.triu_indices(len(svm.classes_), 1)
            table[:, first, second], table[:, second, first] = duels, -duels
            closest = table.min(axis=2)  # each gesture's narrowest win
            for margin in MARGINS:
                labels = np.where(closest.max(axis=1) > margin, svm.classes_[closest.argmax(axis=1)], "")
                for streak in STREAKS:
                    score = score_events(
                        _events(labels, ends, length * usual, streak), stream.truth, stream.seconds
                    )
                    totals[length, margin, streak] = (
                        totals.get((length, margin, streak), StreamScore()) + score
                    )
    return min(totals.values(), key=lambda score: score.missed + score.false_events)


def _joined_landmarks(stream: JoinedStream) -> peer.Landmarks:
    """Each clip's landmarks at its place in the stream, so the peer is spared the cross-fades."""
    parts = peer.peer_landmarks([each.clip for each in stream.clips])
    times = np.concatenate([part.times + start for part, start in zip(parts, stream.starts, strict=True)])
    order = np.argsort(times)
    return peer.Landmarks(times[order], np.concatenate([part.points for part in parts])[order])


def _events(labels: np.ndarray, ends: np.ndarray, length: float, streak: int) -> list[Event]:
    events: list[Event] = []
    run = 0
    for index, (label, end) in enumerate(zip(labels, ends, strict=True)):
        run = run + 1 if index and label == labels[index - 1] else 1
        repeated = events and events[-1].label == label and end - events[-1].end < length
        if label and run == streak and not repeated:
            events.append(Event(str(label), max(0.0, end - length), end, end, 1.0))
    return events
