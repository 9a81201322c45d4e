"""What a method must say to use the shared pipeline."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import ClassVar

from handcue.arrays import Array, Arrays
from handcue.cues.cue import Cue, Observation
from handcue.learning.fusion import Fusion
from handcue.video import Clip


@dataclass(frozen=True)
class Recipe(ABC):
    """A method. Its dataclass fields are its options, each a JSON value with a default."""

    name: ClassVar[str]
    # Raised whenever `observe` changes, so that the cache does not serve old observations.
    observer_version: ClassVar[int]
    # The options that `observe` does not read, so that changing them leaves the cache in use.
    fit_options: ClassVar[tuple[str, ...]] = ()
    # A least-squares SVM instead of the classic pairwise one. Large sets get it in any case.
    least_squares: ClassVar[bool] = False

    @property
    def observer(self) -> str:
        """What the cache knows this way of observing by."""
        options = {name: value for name, value in asdict(self).items() if name not in self.fit_options}
        return f"{self.name} {options} {self.observer_version}"

    @abstractmethod
    def observe(self, clip: Clip, fps: float) -> Observation:
        """All the work on pixels. Nothing here is learnt, so the result can be cached."""

    @abstractmethod
    def cues(self) -> Sequence[Cue]: ...

    def describe(self, observation: Observation, learnt: Sequence[Arrays]) -> list[Array | None]:
        """One vector for each cue."""
        return [cue.describe(observation, own) for cue, own in zip(self.cues(), learnt, strict=True)]

    @abstractmethod
    def weigh(self, distances: Array, labels: Array) -> Fusion:
        """Choose the fusion from the training clips.

        `distances` is squared, (cues, n, n), NaN where a clip lacks a cue. `labels` counts from 0, and a
        gesture may have a single clip.
        """

    @abstractmethod
    def is_blank(self, observation: Observation) -> bool:
        """Whether nothing happens in the clip, which is then always rejected."""

    def doubt(self, observation: Observation) -> str | None:
        """Why this would make a poor example, in words for the user."""
        return "nothing moves in it" if self.is_blank(observation) else None
