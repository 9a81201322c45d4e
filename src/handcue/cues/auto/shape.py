"""Cues of hand shape."""

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.cue import HandCue
from handcue.cues.auto.timeline import Timeline
from handcue.cues.auto.weights import average, phases
from handcue.hands.shape import AIM, FACING, FORM, RAISED


class Fingers(HandCue):
    """Which fingers are raised at the height of the gesture, summed over both hands."""

    name = "fingers"
    spread = 0.3

    def values(self, timeline: Timeline) -> Array:
        return average(timeline.emphasis, timeline.both_hands[:, RAISED.start : AIM.stop])


class Pose(HandCue):
    """The form of the hands at the height of the gesture, whichever hand makes it."""

    name = "pose"
    spread = 0.3

    def values(self, timeline: Timeline) -> Array:
        count = timeline.present.sum(axis=0)[:, None]
        mean = timeline.both_hands[:, AIM.start : FORM.stop] / np.maximum(count, 1)
        return average(timeline.emphasis, np.hstack([mean, count / 2]))


class PoseChange(HandCue):
    """The form of the gesturing hand through the gesture."""

    name = "pose change"
    spread = 1.0

    def values(self, timeline: Timeline) -> Array:
        return average(phases(timeline.with_hand, 6), timeline.shapes[0, :, AIM.start : FORM.stop]) / np.sqrt(
            6
        )


class Facing(HandCue):
    """Which way the gesturing hand points and faces in the picture. It tells mirror images apart."""

    name = "facing"
    spread = 3.0

    def values(self, timeline: Timeline) -> Array:
        return average(phases(timeline.with_hand, 4), timeline.shapes[0, :, FACING]) / 2
