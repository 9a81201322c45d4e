"""Which of the stretches that end now look like a whole gesture, or like the beginning of one."""

from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.timeline import Timeline
from handcue.cues.auto.windows import Windows
from handcue.learning.classifier import distances_between
from handcue.recognizer.model import Model
from handcue.spotting.activity import Activity
from handcue.spotting.habits import Habits, describe

P = dict(R=0.95, S=0.5, ratio=1.25, fast=0.4, slow=2.4, eff=0.4, hold=0.25, grow=0.9, ep=0.5, qs=1)


@dataclass(frozen=True)
class Match:
    gesture: int
    start: float
    end: float
    quality: float  # above 0
    confidence: float
    effort: float
    shift: Array
    shape: Array
    is_pose: bool

    @property
    def merit(self) -> float:
        """Of two readings of one movement, the one that explains more of it wins."""
        return self.quality * (self.effort + 0.5) ** P["ep"]


class Matcher:
    def __init__(self, model: Model, sensitivity: float) -> None:
        self.model = model
        self.habits = Habits.of(model)
        leeway = sensitivity - 0.5
        self._most_strangeness = model.classifier.rejection.limit * (P["R"] + 0.5 * leeway)
        self._least_score = P["S"] - 0.5 * leeway
        shortest = max(0.25, P["fast"] * self.habits.shortest.min())
        self.longest = float(np.clip(2.2 * self.habits.longest.max(), 2.5, 12))
        self._lengths = shortest * P["ratio"] ** np.arange(
            np.log(self.longest / shortest) / np.log(P["ratio"]) + 1
        )

    def windows(self, timeline: Timeline, since: float) -> Windows:
        now = timeline.times[-1]
        starts = np.unique(np.maximum(now - self._lengths, max(since, timeline.times[0])))
        return Windows(timeline, starts, np.full(len(starts), now))

    def matches(self, windows: Windows) -> list[Match]:
        habits, model = self.habits, self.model
        verdicts = model.classifier.judge(describe(model, windows))
        shares, familiarity = model.rate(verdicts)
        activity = Activity.of(windows)
        found = []
        for w, gesture in enumerate(verdicts.scores.argmax(axis=1).tolist()):
            if gesture >= len(habits.is_pose) or (habits.needs_hand[gesture] and not windows.has_hand[w]):
                continue
            clearness = verdicts.scores[w, gesture] - self._least_score
            likeness = 1 - verdicts.strangeness[w, gesture] / self._most_strangeness
            if clearness <= 0 or likeness <= 0:
                continue
            is_pose = bool(habits.is_pose[gesture])
            if is_pose:
                start, end = activity.shown_from[w], activity.shown_until[w]
                plausible = end - start >= P["hold"]
            else:
                start, end = activity.start[w], activity.end[w]
                paced = (
                    P["fast"] * habits.shortest[gesture] <= end - start <= P["slow"] * habits.longest[gesture]
                )
                plausible = paced and activity.effort[w] > P["eff"] * habits.least_effort[gesture]
            if plausible:
                confidence = float(shares[w, gesture] * familiarity[w, gesture])
                found.append(
                    Match(
                        gesture,
                        float(start),
                        float(end),
                        float(P["qs"] * min(clearness, 0.5) + likeness),
                        confidence,
                        float(activity.effort[w]),
                        activity.shift[w],
                        activity.shape[w],
                        is_pose,
                    )
                )
        return found

    def could_grow(self, timeline: Timeline, match: Match, since: float) -> bool:
        """Whether the match and what followed it look like the beginning of another, longer gesture."""
        habits, classifier = self.habits, self.model.classifier
        others = habits.beginning_of != match.gesture
        if not others.any():
            return False
        starts = np.unique(
            np.maximum(match.start - np.array([0.1, 0.5, 1, 1.7, 2.6, 4]), max(since, timeline.times[0]))
        )
        windows = Windows(timeline, starts, np.full(len(starts), timeline.times[-1]))
        distances = distances_between(classifier.cues, describe(self.model, windows), habits.beginnings)
        return bool(
            classifier.rejection.strangeness(distances)[:, others].min() < P["grow"] * self._most_strangeness
        )
