"""What every cue does: turn an observation into a vector, and say how far apart vectors are."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from handcue.arrays import Array, Arrays

# What one pass over a clip keeps of it. Each recipe chooses its own arrays; none is a picture.
Observation = Arrays


class Cue(ABC):
    """One view of a gesture. A cue holds settings only: what it learns is passed back to it."""

    name: str
    # The squared distance to expect between two people's takes of one gesture, for a cue with natural units.
    # It makes similarity absolute: the same however alike the taught gestures happen to be.
    spread: float | None = None

    def learn(self, observations: Sequence[Observation]) -> Arrays:
        """Whatever `describe` needs from the training clips, such as a vocabulary."""
        return {}

    @abstractmethod
    def describe(self, observation: Observation, learnt: Arrays) -> Array | None:
        """A vector of fixed length; None or all NaN where the clip does not show this cue."""

    def distances(self, first: Array, second: Array) -> Array:
        """Squared distances between the rows of (n, d) and (m, d), as (n, m)."""
        squared = np.einsum("ij,ij->i", first, first)[:, None] + np.einsum("ij,ij->i", second, second)
        return np.maximum(squared - 2 * first @ second.T, 0)
