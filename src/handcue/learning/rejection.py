"""Whether a clip is like anything that was taught."""

from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array

_LEAST_LIMIT = 1.15
_FEW_EXAMPLES = 0.4  # added for one example a gesture, half of it for two: the nearest one is then farther
_MARGIN = 1.1


@dataclass(frozen=True)
class Rejection:
    """Novelty is a clip's distance from an example, where 1 is usual for two takes of one gesture."""

    weights: Array  # (cues,)
    scales: Array  # (cues,) squared distances
    limit: float

    @classmethod
    def fit(cls, distances: Array, labels: Array, weights: Array, scales: Array) -> Rejection:
        """The limit is absolute, and widens only where the taught takes differ more than that themselves."""
        novelty = cls(weights, scales, 1.0).novelty(distances)
        siblings = (labels[:, None] == labels) & ~np.eye(len(labels), dtype=bool)
        nearest = np.where(siblings, novelty, np.inf).min(axis=1)
        nearest = nearest[np.isfinite(nearest)]
        least = _LEAST_LIMIT + _FEW_EXAMPLES * len(np.unique(labels)) / len(labels)
        usual = float(np.quantile(nearest, 0.95, method="lower")) if len(nearest) else 0.0
        return cls(weights, scales, max(least, _MARGIN * usual))

    def limits(self, labels: Array) -> Array:
        """(classes,) A gesture with few of the examples is given as much room as if all had so few."""
        counts = np.bincount(labels)
        return self.limit + _FEW_EXAMPLES * np.maximum(1 / counts - 1 / counts.mean(), 0)

    def novelty(self, distances: Array) -> Array:
        """Squared distances (cues, n, m) to (n, m), over the cues that both clips show."""
        present = ~np.isnan(distances)
        total = np.tensordot(
            (self.weights / self.scales).astype(np.float32), np.where(present, distances, 0), 1
        )
        weight = np.tensordot(self.weights.astype(np.float32), present, 1)
        # The root of a mean of squares: one cue that is far off is not excused by many that agree.
        return np.sqrt(np.divide(total, weight, out=np.full_like(total, np.inf), where=weight > 0))
