"""What the default method's cues have in common."""

from abc import abstractmethod

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.timeline import Timeline
from handcue.cues.cue import Cue


class TimelineCue(Cue):
    spread: float

    @abstractmethod
    def values(self, timeline: Timeline) -> Array:
        """Numbers of a fixed shape."""

    def shows_in(self, timeline: Timeline) -> bool:
        """Whether the clip has what this cue needs."""
        return True

    def measure(self, seen: Timeline) -> Array | None:
        return self.values(seen).ravel().astype(np.float32) if self.shows_in(seen) else None


class HandCue(TimelineCue):
    """A cue that needs landmarks."""

    def shows_in(self, timeline: Timeline) -> bool:
        return timeline.has_hand


class SceneCue(TimelineCue):
    """A cue that needs pixels."""

    def shows_in(self, timeline: Timeline) -> bool:
        return len(timeline.scene.look_times) > 0
