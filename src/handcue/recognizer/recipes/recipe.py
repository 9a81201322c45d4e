"""What a method must say to use the shared pipeline."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, cast

import numpy as np

from handcue.arrays import Array, Arrays
from handcue.cues.cue import Cue
from handcue.learning.fusion import Fusion
from handcue.video import Clip
from handcue.video.landmarks import is_landmarks


@dataclass(frozen=True)
class Recipe[Seen](ABC):
    """A method. Its dataclass fields are its options, each a JSON value with a default.

    `Seen` is its observation: what one pass over a clip keeps of it, and never a picture.
    """

    name: ClassVar[str]
    # Raised whenever `observe` changes, so that the cache does not serve old observations.
    observer_version: ClassVar[int]
    # The options that `observe` does not read, so that changing them leaves the cache in use.
    fit_options: ClassVar[tuple[str, ...]] = ()
    # A least-squares SVM instead of the classic pairwise one. Large sets get it in any case.
    least_squares: ClassVar[bool] = False
    # Whether a landmark recording will do, which has no pictures.
    reads_landmarks: ClassVar[bool] = False

    @property
    def observer(self) -> str:
        """What the cache knows this way of observing by."""
        options = {name: value for name, value in asdict(self).items() if name not in self.fit_options}
        return f"{self.name} {options} {self.observer_version}"

    def can_use(self, clip: Clip) -> bool:
        return self.reads_landmarks or not is_landmarks(clip)

    @abstractmethod
    def observe(self, clip: Clip, fps: float) -> Seen:
        """All the work on pixels. Nothing here is learnt, so the result can be cached."""

    def to_arrays(self, observation: Seen) -> Arrays:
        """For the cache and the model file. A method whose observation is not plain arrays says how."""
        return cast(Arrays, observation)

    def from_arrays(self, arrays: Arrays) -> Seen:
        return cast(Seen, arrays)

    @abstractmethod
    def cues(self) -> Sequence[Cue]: ...

    def measure(self, observation: Seen) -> list[Any]:
        """Each cue's measurement."""
        return [cue.measure(observation) for cue in self.cues()]

    def prior_weights(self) -> Array:
        """(cues,) how much each counts before any evidence."""
        return np.ones(len(self.cues()))

    @abstractmethod
    def weigh(self, distances: Array, labels: Array) -> Fusion:
        """Choose the fusion from the training clips.

        `distances` is squared, (cues, n, n), NaN where a clip lacks a cue. `labels` counts from 0, and a
        gesture may have a single clip.
        """

    @abstractmethod
    def is_blank(self, observation: Seen) -> bool:
        """Whether nothing happens in the clip, which is then always rejected."""

    def doubt(self, observation: Seen) -> str | None:
        """Why this would make a poor example, in words for the user."""
        return "nothing moves in it" if self.is_blank(observation) else None
