"""The protocol `stream`: teach from the intervals of some annotated recordings, and watch the others."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from handcue.datasets import NONE, Interval, LabelledClip
from handcue.detection.decoder import detect
from handcue.detection.detector import Detector
from handcue.detection.thresholds import leeway
from handcue.detection.ticks import RATE
from handcue.errors import HandcueError
from handcue.evaluation.events import ContestScore, StreamScore, score_contest, score_events
from handcue.evaluation.protocols import Split
from handcue.hands.observation import Observation
from handcue.recognizer.model import Effort, Example, Model
from handcue.recognizer.recipes import make_recipe
from handcue.recognizer.repeats import split_repeats
from handcue.spotting.event import Event
from handcue.threads import one_thread
from handcue.video import Clip, clip_name
from handcue.video.clip import without_span

_FOLDS = 3


@dataclass(frozen=True)
class Annotated:
    """A recording, with the rows of a CSV file that are about it."""

    whole: Clip
    rows: list[LabelledClip]

    @property
    def person(self) -> str:
        return self.rows[0].person


@dataclass(frozen=True)
class Recording:
    name: str
    person: str
    observation: Observation  # of all of it
    examples: Sequence[Example]  # of its rows
    truth: Sequence[Interval]

    @classmethod
    def of(cls, annotated: Annotated, observation: Observation, examples: Sequence[Example]) -> Recording:
        """A row with no start and end labels the whole recording."""
        truth = [
            Interval(str(row.label), *(without_span(row.clip)[1] or (observation.start, observation.end)))
            for row in annotated.rows
            if row.label != NONE
        ]
        truth.sort(key=lambda interval: interval.start)
        return cls(clip_name(annotated.whole), annotated.person, observation, examples, truth)


@dataclass(frozen=True)
class Watched:
    recording: Recording
    split: int
    events: Sequence[Event]

    def score(self, label: str | None = None) -> StreamScore:
        seen = self.recording.observation
        return score_events(*self._of(label), seen.end - seen.start)

    def contest(self, label: str | None = None) -> ContestScore:
        return score_contest(*self._of(label))

    def to_json(self) -> dict[str, Any]:
        keys = ("label", "start", "end", "fired", "confidence")
        events = [{key: event.to_json()[key] for key in keys} for event in self.events]
        return {"clip": self.recording.name, "split": self.split, "events": events}

    def _of(self, label: str | None) -> tuple[list[Event], list[Interval]]:
        return (
            [event for event in self.events if label in (None, event.label)],
            [interval for interval in self.recording.truth if label in (None, interval.label)],
        )


@dataclass(frozen=True)
class StreamEvaluation:
    watched: Sequence[Watched]
    splits: int

    @property
    def gestures(self) -> list[str]:
        return sorted({interval.label for each in self.watched for interval in each.recording.truth})

    def figures(self, label: str | None = None, split: int | None = None) -> dict[str, Any]:
        """Of everything, or of one gesture or one split."""
        watched = [each for each in self.watched if split in (None, each.split)]
        score = sum((each.score(label) for each in watched), StreamScore())
        contest = sum((each.contest(label) for each in watched), ContestScore())
        rates = {"false_per_hour": score.false_per_hour, "seconds": score.seconds}
        return score.to_json() | rates | contest.to_json()

    def to_json(self) -> dict[str, Any]:
        return self.figures() | {
            "method": "auto",
            "protocol": "stream",
            "splits": self.splits,
            "per_gesture": {gesture: self.figures(gesture) for gesture in self.gestures},
            "per_split": [self.figures(split=number) for number in range(self.splits)],
            "recordings": [each.to_json() for each in self.watched],
        }


def annotated_recordings(clips: Sequence[LabelledClip], source: str) -> list[Annotated]:
    """In the order in which they are first listed."""
    if not any(without_span(each.clip)[1] for each in clips):
        raise HandcueError(f"{source}: the protocol stream needs a CSV file with clip,label,start,end")
    found: dict[Clip, Annotated] = {}
    for each in clips:
        whole = without_span(each.clip)[0]
        found.setdefault(whole, Annotated(whole, [])).rows.append(each)
    plan_streams([each.person for each in found.values()], source)
    return list(found.values())


def plan_streams(people: Sequence[str], source: str = "the recordings") -> list[Split]:
    """Each third of the people is watched in turn. If there is only one, each third of the recordings is."""
    if len(people) < 2:
        raise HandcueError(f"{source}: the protocol stream needs a recording to teach and another to watch")
    order = list(dict.fromkeys(people))
    places = np.array([order.index(each) for each in people]) if len(order) > 1 else np.arange(len(people))
    folds = places * _FOLDS // (places.max() + 1)
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in np.unique(folds)]


def evaluate_streams(
    recordings: Sequence[Recording],
    sensitivity: float = 0.5,
    *,
    effort: Effort = Effort(),  # noqa: B008 (it is frozen)
    progress: Callable[[list[Split]], Iterable[Split]] = iter,
) -> StreamEvaluation:
    """Every recording is watched once. With no gesture in the others to teach from, nothing fires in it."""
    planned, watched = plan_streams([each.person for each in recordings]), []
    for number, (train, test) in enumerate(progress(planned)):
        examples = split_repeats(example for index in train for example in recordings[index].examples)
        can_teach = any(example.label != NONE for example in examples)
        detector = Model.fit(make_recipe("auto"), examples, effort=effort).detector if can_teach else None
        for recording in (recordings[index] for index in test):
            events = events_in(detector, recording.observation, sensitivity) if detector else []
            watched.append(Watched(recording, number, events))
    return StreamEvaluation(watched, len(planned))


@one_thread()
def events_in(detector: Detector, observation: Observation, sensitivity: float = 0.5) -> list[Event]:
    """What `watch` would report, with true intervals."""
    found = detect([(detector, False)], observation, leeway(sensitivity))
    fired = {each.candidate: each.now / RATE for each in found if each.phase == "start"}
    ended = (each for each in found if each.phase == "end")
    return [Event(str(each.label), *each.seconds, fired[each.candidate], each.confidence) for each in ended]
