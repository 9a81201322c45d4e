"""Joining the distances of several cues into one kernel."""

from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array


@dataclass(frozen=True)
class Fusion:
    """What a recipe's weighting rule decides: how cues are mixed, and how the SVM is trained on the mix."""

    weights: Array  # (cues,)
    gammas: Array | None  # (cues,) RBF kernels exp(-gamma * squared distance); None for a linear kernel
    cost: float  # the SVM's C

    def kernel(self, distances: Array) -> Array:
        """Squared distances (cues, n, m), NaN where a clip lacks the cue, to a kernel (n, m)."""
        present = ~np.isnan(distances)
        known = np.where(present, distances, 0)
        if self.gammas is None:
            # An SVM with a bias treats this exactly as the dot product of the concatenated, weighted vectors.
            return np.tensordot(-0.5 * self.weights**2, known, 1)
        # A missing cue is no evidence either way: the others share its weight.
        similar = np.tensordot(self.weights, np.exp(-self.gammas[:, None, None] * known) * present, 1)
        return similar / np.maximum(np.tensordot(self.weights, present, 1), 1e-9)


def typical_distances(distances: Array) -> Array:
    """(cues,) the median squared distance between different clips, which puts cues on one scale."""
    apart = [cue[cue > 1e-6] for cue in distances]
    return np.array([np.median(values) if len(values) else 1.0 for values in apart])
