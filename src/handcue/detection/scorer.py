"""A fitted network, with what each of its outputs stands for and when it counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array
from handcue.detection.network import Network, Trainer
from handcue.detection.takes import Take
from handcue.detection.thresholds import Tails

EXCLUDED = np.float32(-30)  # the score of what cannot be
_ROUNDS = 4


@dataclass(frozen=True, eq=False)
class Scorer:
    """Arrays have an entry for each of K outputs. A gesture has one for each number of hands it uses."""

    networks: tuple[Network, ...]  # the second also knows the `none` examples, and can only lower a score
    gestures: Array
    hands: Array  # as in `Take`
    thresholds: Array
    tails: Tails
    ticks: Array  # (K, 2) the shortest and the longest of a movement; for a pose, its hold time twice

    def scores(self, features: Array, hands: int) -> Array:
        """(n, K), then any further outputs."""
        scores = self.networks[0](features)
        count = len(self.gestures)
        for network in self.networks[1:]:
            np.minimum(scores[:, :count], network(features)[:, :count], out=scores[:, :count])
        scores[:, np.flatnonzero(self.hands != hands)] = EXCLUDED
        return scores


def outputs_for(takes: Sequence[Take]) -> tuple[Array, Array, Array]:
    """The gesture and the hands of each output, and the output of each take."""
    kinds, outputs = np.unique([(take.gesture, take.hands) for take in takes], axis=0, return_inverse=True)
    return kinds[:, 0], kinds[:, 1], outputs.ravel()


def evenly(outputs: Array, count: int, random: np.random.Generator) -> Array:
    """`count` indices into `outputs`, as many of each output however few its takes are."""
    chances = 1 / np.bincount(outputs)[outputs]
    return random.choice(len(outputs), count, p=chances / chances.sum())


def reached(scores: Array, outputs: Array) -> Array:
    """(K,) the score that three in four of each output's varied takes reach. No threshold goes above it."""
    return np.array([np.quantile(scores[outputs == k, k], 0.27) for k in range(outputs.max() + 1)])


def unlike(features: Array, examples: Array, distance: float) -> Array:
    """(n,) whether each row is farther than this from all `examples`."""
    squared = (examples**2).sum(axis=1) - 2 * features @ examples.T
    return squared.min(axis=1) + (features**2).sum(axis=1) > distance**2


def train_against(
    trainer: Trainer,
    features: Array,
    targets: Array,
    others: Array,
    steps: int,
    slope: Callable[[Array, Array], Array],
    random: np.random.Generator,
    share: float,
) -> Network:
    """Train in rounds. Each adds a `share` of `others` as nothing: some by chance, and the top scorers."""
    count = round(share * len(features))
    hardest = np.zeros(0, int)
    together, targets = (
        np.pad(features, ((0, count), (0, 0))),
        np.pad(targets, (0, count), constant_values=-1),
    )
    for number in range(_ROUNDS):
        if number:
            scores = trainer.network(others)[:, : targets.max() + 1].max(axis=1)
            # Each is repeated at most a few times, so that a small set cannot outweigh the gestures.
            hardest = np.resize(np.argsort(-scores)[: min(count // 4, len(others) // 8 + 1)], count // 2)
        rows = np.concatenate([hardest, random.integers(len(others), size=count - len(hardest))])
        np.take(others, rows, axis=0, out=together[len(features) :], mode="clip")
        trainer.run(together, targets, steps // _ROUNDS, slope)
    return trainer.network
