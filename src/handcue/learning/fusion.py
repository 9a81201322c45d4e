"""Joining the distances of several cues into one kernel."""

from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array

_TYPICAL_SIMILARITY = 0.15


@dataclass(frozen=True)
class Fusion:
    """What a recipe's weighting rule decides: how cues are mixed, and how the SVM is trained on the mix."""

    weights: Array  # (cues,)
    gammas: Array | None  # (cues,) RBF kernels exp(-gamma * squared distance); None for a linear kernel
    cost: float  # the SVM's C

    def kernel(self, distances: Array) -> Array:
        """Squared distances (cues, n, m), NaN where a clip lacks the cue, to a kernel (n, m)."""
        if self.gammas is None:
            # An SVM with a bias treats this exactly as the dot product of the concatenated, weighted vectors.
            return np.tensordot(-0.5 * self.weights**2, distances, 1)
        return np.tensordot(self.weights.astype(np.float32), similarities(distances, self.gammas), 1)


def similarities(distances: Array, gammas: Array) -> Array:
    """Each cue's RBF kernel. A missing cue is no evidence either way, so it takes a typical value."""
    kernels = np.exp(distances * -gammas.astype(np.float32)[:, None, None])
    kernels[np.isnan(kernels)] = _TYPICAL_SIMILARITY
    return kernels


def typical_distances(distances: Array) -> Array:
    """(cues,) the median squared distance between different clips, which puts cues on one scale."""
    apart = [cue[cue > 1e-6] for cue in distances]
    return np.array([np.median(values) if len(values) else 1.0 for values in apart])
