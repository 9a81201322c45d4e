"""A model's thresholds for a stream, and the whole gestures that they let through."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.timeline import RATE, Timeline, smooth
from handcue.cues.auto.windows import Windows
from handcue.learning.classifier import Descriptions
from handcue.recognizer.model import Model
from handcue.spotting.activity import Activity
from handcue.spotting.habits import Habits

_SHORTEST, _LONGEST = 0.4, 12.0  # seconds of video in a window
_LENGTH_STEP = 1.3
_LEAST_HOLD = 0.3  # seconds; fingers pass through other poses more quickly
_PACES = (0.45, 2.4)  # times the taught duration, which is known only to a tick
_LEAST_EFFORT = 0.4  # of the taught
_SLIGHT = 0.7  # of the taught effort or duration
_DRAWING_LEEWAY = 0.5  # how far a finger may be from how it was taught, where 1 is folded for raised
POSE_LEEWAY = 0.3
_LEAST_QUALITY = 0.25  # of a movement
_CHANCE_QUALITY = 0.45  # a short or straight move is easily made by accident, so it must match this well


@dataclass(frozen=True)
class Match:
    gesture: int
    anchor: float  # where its window starts
    start: float
    end: float
    quality: float  # above 0
    confidence: float
    effort: float
    shift: Array
    shape: Array
    is_pose: bool
    is_slight: bool  # smaller or quicker than it was taught

    @property
    def merit(self) -> float:
        """Of two readings of one movement, the one that explains more of it wins."""
        return self.quality * (self.effort + 0.5) ** 0.5

    @property
    def speed(self) -> float:
        return self.effort / max(self.end - self.start, 1 / RATE)

    @property
    def is_straight(self) -> bool:
        return not self.is_pose and bool(np.hypot(*self.shift) > 0.7 * self.effort)


class Matcher:
    def __init__(self, model: Model, sensitivity: float) -> None:
        self.model = model
        self.habits = Habits.of(model)
        leeway = (sensitivity - 0.5) / 2
        self.most_novelty = model.classifier.rejection.limit * (0.97 + leeway)
        # A held pose scores lower than its examples, which also show the hand coming and going.
        self._least_scores = np.where(self.habits.is_pose, 0.4, 0.5) - leeway
        self.longest = float(np.clip(2.2 * self.habits.longest.max(), 2.5, _LONGEST))
        bands = int(np.log(self.longest / _SHORTEST) / np.log(_LENGTH_STEP)) + 2
        self._reaches = (np.geomspace(self.longest, _SHORTEST, bands) * RATE).astype(int)  # ticks back

    def windows(self, timeline: Timeline, since: float, anchors: list[float]) -> Windows:
        """Stretches that end now, from `anchors` and from the calmest moment in each band of lengths."""
        times = timeline.times
        first = min(int(np.searchsorted(times, since)), len(times) - 1)
        edges = np.unique(np.maximum(len(times) - self._reaches, first))
        busy = smooth(timeline.effort[:, None], 1.5)[:, 0]
        ticks = [high - 1 - busy[low:high][::-1].argmin() for low, high in pairwise(edges)]
        starts = np.union1d(times[ticks or [first]], [anchor for anchor in anchors if anchor >= times[0]])
        return Windows(timeline, starts, np.full(len(starts), times[-1]))

    def matches(self, windows: Windows, described: Descriptions) -> list[Match]:
        habits = self.habits
        verdicts = self.model.classifier.judge(described)
        best = verdicts.scores.argmax(axis=1)
        rows = np.flatnonzero(best < len(habits.is_pose))  # the class after the gestures is `none`
        clearness = verdicts.scores[rows, best[rows]] - self._least_scores[best[rows]]
        likeness = 1 - verdicts.novelty[rows, best[rows]] / self.most_novelty
        likely = (clearness > 0) & (likeness > 0)
        if not likely.any():
            return []
        shares, familiarity = self.model.rate(verdicts)
        activity = Activity.of(windows)
        found = []
        for w, quality in zip(rows[likely], (np.minimum(clearness, 0.5) + likeness)[likely], strict=True):
            gesture = int(best[w])
            if not (
                self._has_the_hand(windows, activity, w, gesture) and self._has_the_pace(activity, w, gesture)
            ):
                continue
            is_pose = bool(habits.is_pose[gesture])
            small = activity.effort[w] < _SLIGHT * habits.least_effort[gesture]
            quick = activity.pace[w] < _SLIGHT * habits.quickest[gesture]
            match = Match(
                gesture,
                float(windows.starts[w]),
                float((activity.shown_from if is_pose else activity.start)[w]),
                float((activity.shown_until if is_pose else activity.end)[w]),
                float(quality),
                float(shares[w, gesture] * familiarity[w, gesture]),
                float(activity.effort[w]),
                activity.shift[w],
                activity.shape[w],
                is_pose,
                is_slight=not is_pose and bool(small or quick),
            )
            least = _CHANCE_QUALITY if match.is_slight or match.is_straight else _LEAST_QUALITY
            if is_pose or quality > least:
                found.append(match)
        return found

    def _has_the_hand(self, windows: Windows, activity: Activity, w: int, gesture: int) -> bool:
        """A gesture taught with a visible hand needs one, with its fingers about as they were."""
        habits = self.habits
        if not habits.needs_hand[gesture]:
            return True
        if not windows.with_hand[w].any():
            return False
        if habits.is_pose[gesture]:
            return bool(habits.misfit(activity.shape[w])[gesture].max() < POSE_LEEWAY)
        # A moving hand is often misread for a frame, so its usual shape may speak for it too.
        misfit = np.minimum(habits.misfit(activity.shape[w]), habits.misfit(activity.usual_shape[w]))
        return not habits.minds_fingers or bool(misfit[gesture].max() < _DRAWING_LEEWAY)

    def _has_the_pace(self, activity: Activity, w: int, gesture: int) -> bool:
        habits = self.habits
        if habits.is_pose[gesture]:
            return activity.shown_until[w] - activity.shown_from[w] >= _LEAST_HOLD
        paced = (
            _PACES[0] * habits.quickest[gesture] - 1 / RATE
            <= activity.pace[w]
            <= _PACES[1] * habits.slowest[gesture]
        )
        return paced and activity.effort[w] > _LEAST_EFFORT * habits.least_effort[gesture]
