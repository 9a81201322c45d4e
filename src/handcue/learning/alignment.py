"""Cue weights by kernel-target alignment: the mix whose similarities best match "is the same gesture"."""

import numpy as np

from handcue.arrays import Array

_SWEEPS = 60


def aligned_weights(kernels: Array, labels: Array, prior: Array, shrink: float) -> Array:
    """Weights that sum to 1 for kernels (cues, n, n), moved `shrink` of the way toward `prior`."""
    pairs = ~np.eye(len(labels), dtype=bool)  # a clip's likeness to itself says nothing
    same = labels[:, None] == labels
    if not same[pairs].any():
        return prior
    columns = np.stack([_centred(kernel)[pairs] for kernel in kernels])
    columns -= columns.mean(axis=1, keepdims=True)
    gram, target = columns @ columns.T, columns @ _centred(same.astype(np.float32))[pairs]
    gram += np.eye(len(gram)) * (1e-3 * np.trace(gram) / len(gram) + 1e-9)
    # Non-negative least squares by coordinate descent: importing SciPy's would take longer than the fit.
    weights = np.zeros(len(gram))
    for _ in range(_SWEEPS):
        for cue, row in enumerate(gram):
            weights[cue] = max(0.0, weights[cue] + (target[cue] - row @ weights) / row[cue])
    return (1 - shrink) * weights / weights.sum() + shrink * prior if weights.any() else prior


def _centred(kernel: Array) -> Array:
    return kernel - kernel.mean(axis=0) - kernel.mean(axis=1, keepdims=True) + kernel.mean()
