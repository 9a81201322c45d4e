"""What the default method's cues have in common."""

from abc import abstractmethod

import numpy as np

from handcue.arrays import Array, Arrays
from handcue.cues.auto.timeline import Timeline
from handcue.cues.auto.windows import Windows
from handcue.cues.cue import Cue, Observation


class WindowCue(Cue):
    spread: float

    @abstractmethod
    def measure(self, windows: Windows) -> Array:
        """(W, ...) numbers for each window."""

    def shows_in(self, windows: Windows) -> Array:
        return np.ones(len(windows), bool)

    def describe_windows(self, windows: Windows) -> Array:
        """(W, d), with a row of NaN for each window that does not show this cue."""
        vectors = self.measure(windows).reshape(len(windows), -1).astype(np.float32)
        vectors[~self.shows_in(windows)] = np.nan
        return vectors

    def describe(self, observation: Observation, learnt: Arrays) -> Array:
        return self.describe_windows(Windows(Timeline(observation)))[0]


class HandCue(WindowCue):
    """A cue that needs landmarks."""

    def shows_in(self, windows: Windows) -> Array:
        return windows.has_hand
