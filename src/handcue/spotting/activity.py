"""How much happens at each tick of a timeline, and where in a window it happens."""

from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.fingers import RAISED
from handcue.cues.auto.timeline import RATE, Timeline, steps
from handcue.cues.auto.windows import Windows, average, deviation

_STILL = 0.35 / RATE  # effort a tick
_FINGER_FLICKER = 0.25
_RAISING_A_FINGER = 0.3  # counts as this many hand sizes of travel


def raised_fingers(timeline: Timeline) -> Array:
    """(T, 5), summed over both hands."""
    return (timeline.shapes[..., RAISED] * timeline.present[..., None]).sum(axis=0)


def effort(timeline: Timeline) -> Array:
    """(T,) travel and change of shape, in hand sizes; zero where the hand is as good as still."""
    reshaping = np.maximum(np.abs(steps(raised_fingers(timeline))) - _FINGER_FLICKER, 0).sum(axis=1)
    amount = np.hypot(*steps(timeline.course).T) + _RAISING_A_FINGER * reshaping
    return np.where(amount > _STILL, amount, 0)


@dataclass(frozen=True)
class Activity:
    """For each of W windows."""

    effort: Array
    start: Array  # when the effort starts and ends, without the rest around it
    end: Array
    shift: Array  # (W, 2) from where the hand was to where it ended, in hand sizes
    roaming: Array  # how far the hand strays while it is most open
    shape: Array  # (W, 5) raised fingers while it is most open
    shown_from: Array  # when it is most open
    shown_until: Array

    @classmethod
    def of(cls, windows: Windows) -> "Activity":
        timeline = windows.timeline
        done = np.cumsum(windows.moves * effort(timeline), axis=1)
        total = done[:, -1]
        first = np.maximum((done > 0.03 * total[:, None]).argmax(axis=1) - 1, 0)
        last = (done >= 0.97 * total[:, None]).argmax(axis=1)
        shown = windows.emphasis > 0.4
        return cls(
            total,
            np.maximum(timeline.times[first], windows.starts),
            np.maximum(timeline.times[last], windows.starts),
            timeline.course[last] - timeline.course[first],
            np.hypot(*deviation(windows.emphasis, timeline.course).T),
            average(windows.emphasis, raised_fingers(timeline)),
            timeline.times[shown.argmax(axis=1)],
            timeline.times[-1 - shown[:, ::-1].argmax(axis=1)],
        )
