"""A model's cues as one table of named numbers, for other learners."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from handcue.arrays import Array
from handcue.recognizer.model import Model, describe
from handcue.threads import one_thread


@dataclass(frozen=True)
class Features:
    """Only the cues that some taught take shows: landmarks, for one, have none of the scene's."""

    model: Model

    @property
    def names(self) -> list[str]:
        cues = self.model.classifier.cues
        return [
            f"{cues[cue].name.replace(' ', '_')}_{column}"
            for cue, mean in self._means().items()
            for column in (*range(len(mean)), "seen")
        ]

    @one_thread()
    def of(self, observations: Sequence[Any]) -> Array:
        """(clips, names), with no value missing."""
        if not observations:
            return np.zeros((0, len(self.names)), np.float32)
        recipe, columns = self.model.recipe, []
        described = describe(recipe, self.model.learnt, [recipe.measure(each) for each in observations])
        for cue, mean in self._means().items():
            seen = ~np.isnan(described[cue][:, :1])
            columns += [np.where(seen, described[cue], mean), seen]
        return np.hstack(columns, dtype=np.float32)

    def _means(self) -> dict[int, Array]:
        takes = enumerate(self.model.classifier.prototypes)
        return {cue: np.nanmean(each, axis=0) for cue, each in takes if not np.isnan(each[:, 0]).all()}
