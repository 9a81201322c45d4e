"""What a model's examples say about how its gestures unfold in time."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.cue import WindowCue
from handcue.cues.auto.shape import Fingers
from handcue.cues.auto.timeline import Timeline
from handcue.cues.auto.windows import Windows
from handcue.datasets import NONE
from handcue.learning.classifier import Descriptions, even_sample
from handcue.recognizer.model import Model
from handcue.spotting.activity import Activity, longest_pause

_EXAMPLES_EACH = 12
_STAGES = np.array([0.25, 0.4, 0.55, 0.7, 0.85])  # shares of a gesture's effort
_POSE_ROAMING = 0.13  # hand sizes


@dataclass(frozen=True)
class Habits:
    """Arrays have an entry for each gesture."""

    is_pose: Array  # held in place, not drawn
    needs_hand: Array  # whether the networks saw a hand when it was taught
    shortest: Array  # seconds of effort
    longest: Array
    quickest: Array  # `Activity.pace`
    slowest: Array
    pause: Array  # seconds for which the hand rests within it
    least_effort: Array
    least_shape: Array  # (gestures, 6) raised fingers
    most_shape: Array
    repeats: Array  # whether half of it is the same gesture, as with waving
    minds_fingers: bool
    beginnings: Descriptions  # of the moving gestures, cut off at several stages
    beginning_of: Array  # the gesture of each

    def misfit(self, shape: Array) -> Array:
        """(gestures, 6) how far each finger is outside the range in which it was taught."""
        return np.maximum(self.least_shape - shape, shape - self.most_shape)

    @classmethod
    def of(cls, model: Model) -> "Habits":
        gestures = model.gestures
        examples = [example for example in model.examples if example.label != NONE]
        labels = np.array([gestures.index(example.label) for example in examples])
        chosen = even_sample(labels, _EXAMPLES_EACH * len(gestures))
        wholes = [Windows(Timeline(examples[index].observation)) for index in chosen]
        activities = [Activity.of(whole) for whole in wholes]
        labels = labels[chosen]

        def per_gesture(values: list[Array], quantile: float) -> Array:
            column = np.concatenate(values).astype(float)
            return np.array(
                [np.quantile(column[labels == label], quantile, axis=0) for label in range(len(gestures))]
            )

        needs_hand = per_gesture([whole.has_hand for whole in wholes], 0.5) > 0.5
        is_pose = needs_hand & (per_gesture([each.roaming for each in activities], 0.5) < _POSE_ROAMING)
        seconds = [each.end - each.start for each in activities]
        moving = np.flatnonzero(~is_pose[labels])
        stages = [describe(model, _beginnings(wholes[index].timeline)) for index in moving]
        return cls(
            is_pose,
            needs_hand,
            per_gesture(seconds, 0.15),
            per_gesture(seconds, 0.85),
            per_gesture([each.pace for each in activities], 0.15),
            per_gesture([each.pace for each in activities], 0.85),
            per_gesture([np.array([longest_pause(whole.timeline)]) for whole in wholes], 0.85),
            per_gesture([each.effort for each in activities], 0.15),
            per_gesture([each.shape for each in activities], 0.1),
            per_gesture([each.shape for each in activities], 0.9),
            per_gesture(
                [_repeats(model, *each) for each in zip(wholes, activities, labels, strict=True)], 0.5
            )
            > 0.5,
            any(isinstance(cue, Fingers) for cue in model.classifier.cues),
            [np.concatenate(parts) for parts in zip(*stages, strict=True)],
            np.repeat(labels[moving], len(_STAGES)),
        )


def describe(model: Model, windows: Windows) -> Descriptions:
    return [cast(WindowCue, cue).describe_windows(windows) for cue in model.classifier.cues]


def _beginnings(timeline: Timeline) -> Windows:
    done = np.cumsum(timeline.effort)
    ends = timeline.times[np.searchsorted(done, _STAGES * done[-1])]
    return Windows(timeline, np.full(len(ends), timeline.times[0]), ends)


def _repeats(model: Model, whole: Windows, activity: Activity, label: int) -> Array:
    straight = np.hypot(*activity.shift[0]) > 0.5 * activity.effort[0]
    half = Windows(whole.timeline, (activity.start + activity.end) / 2, whole.ends)
    return np.array([not straight and model.classifier.judge(describe(model, half)).scores[0, label] > 0.5])
