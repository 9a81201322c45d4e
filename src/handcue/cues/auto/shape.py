"""Cues of hand shape."""

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto import fingers
from handcue.cues.auto.cue import HandCue
from handcue.cues.auto.windows import Windows, average, phases


class Fingers(HandCue):
    """Which fingers are raised at the height of the gesture, summed over both hands."""

    name = "fingers"
    spread = 0.3

    def measure(self, windows: Windows) -> Array:
        timeline = windows.timeline
        both = (timeline.shapes * timeline.present[..., None]).sum(axis=0)
        return average(windows.emphasis, both[:, fingers.RAISED.start : fingers.AIM.stop])


class Pose(HandCue):
    """The form of the hands at the height of the gesture, whichever hand makes it."""

    name = "pose"
    spread = 0.3

    def measure(self, windows: Windows) -> Array:
        timeline = windows.timeline
        count = timeline.present.sum(axis=0)[:, None]
        mean = (timeline.shapes * timeline.present[..., None]).sum(axis=0) / np.maximum(count, 1)
        return average(
            windows.emphasis, np.hstack([mean[:, fingers.AIM.start : fingers.FORM.stop], count / 2])
        )


class PoseChange(HandCue):
    """The form of the gesturing hand through the gesture."""

    name = "pose change"
    spread = 1.0

    def measure(self, windows: Windows) -> Array:
        form = windows.timeline.shapes[0, :, fingers.AIM.start : fingers.FORM.stop]
        return average(phases(windows.with_hand, 6), form) / np.sqrt(6)


class Facing(HandCue):
    """Which way the gesturing hand points and faces in the picture. It tells mirror images apart."""

    name = "facing"
    spread = 3.0

    def measure(self, windows: Windows) -> Array:
        facing = windows.timeline.shapes[0, :, fingers.FACING]
        return average(phases(windows.with_hand, 4), facing) / 2
