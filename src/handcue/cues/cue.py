"""What every cue does: measure a clip, learn from labelled measurements, and turn one into a vector."""

from abc import ABC
from collections.abc import Sequence
from typing import Any

import numpy as np

from handcue.arrays import Array, Arrays


class Cue(ABC):
    """One view of a gesture. A cue holds settings only: what it learns is passed back to it.

    Each clip is measured once. `learn` and `describe` run again for every fold of a cross-validation, so
    nothing of a test clip reaches what is learnt.
    """

    name: str
    # The squared distance to expect between two people's takes of one gesture, for a cue with natural units.
    # It makes similarity absolute: the same however alike the taught gestures happen to be.
    spread: float | None = None

    def measure(self, seen: Any) -> Any:
        """What this cue needs of one clip, from whatever its recipe shows it."""
        return seen

    def learn(self, measured: Sequence[Any], labels: Array) -> Arrays:
        """Whatever `describe` needs from the training clips, such as a vocabulary. `labels` count from 0."""
        return {}

    def describe(self, measured: Any, learnt: Arrays) -> Array | None:
        """A vector of fixed length, or None where the clip does not show this cue."""
        return measured

    def distances(self, first: Array, second: Array) -> Array:
        """Squared distances between the rows of (n, d) and (m, d), as (n, m)."""
        squared = np.vecdot(first, first)[:, None] + np.vecdot(second, second)
        return np.maximum(squared - 2 * first @ second.T, 0)
