"""How much happens in a window, and when."""

from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.timeline import RATE, Timeline
from handcue.cues.auto.windows import Windows, average, deviation


@dataclass(frozen=True)
class Activity:
    """For each of W windows."""

    effort: Array
    start: Array  # when the effort starts and ends, without the rest around it
    end: Array
    pace: (
        Array  # seconds for the middle four fifths of the effort, which dawdling at the ends does not change
    )
    shift: Array  # (W, 2) from where the hand was to where it ended, in hand sizes
    roaming: Array  # how far the hand strays while it is most open
    shape: Array  # (W, 6) raised fingers while it is most open
    usual_shape: Array  # and over the whole window
    shown_from: Array  # when it is most open
    shown_until: Array

    @classmethod
    def of(cls, windows: Windows) -> "Activity":
        timeline = windows.timeline
        done = np.cumsum(windows.moves * timeline.effort, axis=1)
        total = done[:, -1]
        first = np.maximum((done > 0.03 * total[:, None]).argmax(axis=1) - 1, 0)
        last = (done >= 0.97 * total[:, None]).argmax(axis=1)
        shown = windows.emphasis > 0.55
        return cls(
            total,
            np.maximum(timeline.times[first], windows.starts),
            np.maximum(timeline.times[last], windows.starts),
            (1 + ((done > 0.1 * total[:, None]) & (done < 0.9 * total[:, None])).sum(axis=1)) / RATE,
            timeline.course[last] - timeline.course[first],
            np.hypot(*deviation(shown, timeline.palm).T),
            average(shown, timeline.fingers),
            average(windows.with_hand, timeline.fingers),
            timeline.times[shown.argmax(axis=1)],
            timeline.times[-1 - shown[:, ::-1].argmax(axis=1)],
        )


def longest_pause(timeline: Timeline) -> float:
    """Seconds of the longest rest in the midst of the effort, such as at a corner."""
    amounts = timeline.effort
    done = np.cumsum(amounts)
    busy = np.flatnonzero((amounts > 0) & (done > 0.1 * done[-1]) & (done < 0.9 * done[-1]))
    return float(np.diff(busy).max(initial=0)) / RATE
