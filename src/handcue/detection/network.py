"""A network with one hidden layer, and how it is trained. NumPy is all it needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array

BATCH = 256
_RATE = 8e-3
_MOMENTUM, _MEMORY = 0.9, 0.99


@dataclass(frozen=True, eq=False)
class Network:
    """Its outputs are logits: 0 is even odds against "nothing"."""

    first: Array  # (features + 1, hidden); the last row of each layer is its bias
    second: Array  # (hidden + 1, outputs)

    def __call__(self, features: Array) -> Array:
        return self.hidden(features) @ self.second[:-1] + self.second[-1]

    @classmethod
    def mean(cls, members: Sequence[Network]) -> Network:
        """One wider network whose logits are the mean of theirs."""
        bias = np.sum([each.second[-1] for each in members], axis=0)
        second = np.vstack([*(each.second[:-1] for each in members), bias]) / np.float32(len(members))
        return cls(np.hstack([each.first for each in members]), second)

    def hidden(self, features: Array) -> Array:
        hidden = features @ self.first[:-1]
        hidden += self.first[-1]
        return np.maximum(hidden, 0, out=hidden)


class Trainer:
    """AdamW with a falling rate."""

    def __init__(
        self, sample: Array, hidden: int, outputs: int, steps: int, decay: float, random: np.random.Generator
    ) -> None:
        """`sample` holds typical features, by which they are centred."""
        self._mean = sample.mean(axis=0)
        first = random.normal(
            0, 1 / np.sqrt(((sample - self._mean) ** 2).sum(axis=1).mean()), (len(self._mean) + 1, hidden)
        )
        second = random.normal(0, 0.5 / np.sqrt(hidden), (hidden + 1, outputs))
        second[-1] = -2
        self._net = Network(first.astype(np.float32), second.astype(np.float32))
        self._moments = [np.zeros((2, *layer.shape), np.float32) for layer in (first, second)]
        self._steps, self._done, self._decay, self._random = steps, 0, decay, random

    @property
    def network(self) -> Network:
        first = self._net.first.copy()
        first[-1] -= self._mean @ first[:-1]
        return Network(first, self._net.second.copy())

    def run(
        self, features: Array, targets: Array, steps: int, slope: Callable[[Array, Array], Array]
    ) -> None:
        """`slope` turns logits and targets into the gradient of the loss."""
        net = self._net
        order = np.resize(self._random.permutation(len(features)), (steps, BATCH))
        for rows in order:
            batch = features[rows] - self._mean
            hidden = net.hidden(batch)
            outer = slope(hidden @ net.second[:-1] + net.second[-1], targets[rows]) / BATCH
            inner = outer @ net.second[:-1].T
            inner *= hidden > 0
            self._done += 1
            rate = _RATE * min(self._done / 20, 1) * max(1 - self._done / self._steps, 0.02)
            self._update(net.first, np.vstack([batch.T @ inner, inner.sum(axis=0)]), self._moments[0], rate)
            self._update(net.second, np.vstack([hidden.T @ outer, outer.sum(axis=0)]), self._moments[1], rate)

    def _update(self, layer: Array, gradient: Array, moments: Array, rate: float) -> None:
        mean, square = moments
        mean += (1 - _MOMENTUM) * (gradient - mean)
        square += (1 - _MEMORY) * (gradient * gradient - square)
        layer[:-1] *= 1 - rate * self._decay
        layer -= (rate * (1 - _MEMORY**self._done) ** 0.5) * mean / (np.sqrt(square) + 1e-6)


def softmax_slope(logits: Array, classes: Array) -> Array:
    """Of cross-entropy, where the class -1, nothing, has a fixed logit of 0."""
    top = np.maximum(logits.max(axis=1, keepdims=True), 0)
    odds = np.exp(np.maximum(logits - top, -30))
    slope = odds / (odds.sum(axis=1, keepdims=True) + np.exp(-top))
    known = np.flatnonzero(classes >= 0)
    slope[known, classes[known]] -= 1
    return slope


def sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(logits / 2)
