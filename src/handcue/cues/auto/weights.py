"""Weighted averages over the ticks of a timeline."""

import numpy as np

from handcue.arrays import Array


def average(weights: Array, values: Array) -> Array:
    """(..., T) and (T, d) to (..., d)."""
    return weights @ values / (weights.sum(axis=-1, keepdims=True) + 1e-9)


def deviation(weights: Array, values: Array) -> Array:
    """The weighted standard deviation: (T,) and (T, d) to (d,)."""
    return np.sqrt(average(weights, (values - average(weights, values)) ** 2))


def phases(pace: Array, count: int) -> Array:
    """Weights, (count, T), for overlapping phases that hold equal shares of `pace`."""
    progress = (np.cumsum(pace) - pace / 2) / (pace.sum() + 1e-9)
    place = progress * count - 0.5 - np.arange(count)[:, None]
    return (np.maximum(0, 1 - np.abs(place)) * (pace > 0)).astype(np.float32)
