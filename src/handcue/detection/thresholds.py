"""How often ordinary hands reach each score, and the thresholds that follow from it."""

from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array

_BUDGET = 8.0  # false events an hour of lively talk, for a whole model
_TAIL = 12  # how many of the highest peaks describe the tail
_SENSITIVITY_RANGE = 8.0  # logits between the least sensitivity and the most


@dataclass(frozen=True, eq=False)
class Tails:
    """For each output of a network: above `once`, ordinary peaks thin out e-fold with every `scale`."""

    once: Array  # the score that is reached once an hour
    scale: Array

    @classmethod
    def of(cls, peaks: Array, hours: float) -> Tails:
        """From the highest score of each ordinary stretch, (stretches, outputs)."""
        top = np.sort(peaks, axis=0)[-_TAIL - 1 :]
        scale = np.clip((top[1:] - top[0]).mean(axis=0), 0.6, 2.0)
        return cls(top[0] + scale * np.log(_TAIL / hours), scale)

    def rate(self, thresholds: Array) -> Array:
        """False events an hour."""
        return np.exp(np.clip((self.once - thresholds) / self.scale, -30, 8))

    def threshold(self, rate: float) -> Array:
        return self.once - self.scale * np.log(rate)


def budget_for(gestures: int) -> float:
    """False events an hour for each gesture. It is over an even share, since most use next to none."""
    return _BUDGET / gestures**0.7


def leeway(sensitivity: float) -> float:
    """How far every threshold is lowered."""
    return (sensitivity - 0.5) * _SENSITIVITY_RANGE
