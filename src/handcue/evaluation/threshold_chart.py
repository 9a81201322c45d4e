"""What the rejection threshold keeps and stops, as figures and as the geometry of a chart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array
from handcue.evaluation.run import Evaluation, Trial

_WIDTH, _HEIGHT = 560, 270
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 14, 22, 42


@dataclass(frozen=True)
class Group:
    """Tests that a threshold should treat alike."""

    kind: str  # the class that colours it
    title: str
    trials: Sequence[Trial]

    def accepted(self, thresholds: Array) -> Array:
        """The share that gets a label at each threshold."""
        familiarity = np.array([trial.prediction.familiarity for trial in self.trials])
        return (familiarity >= thresholds[:, None]).mean(axis=1)


def groups_of(evaluation: Evaluation) -> list[Group]:
    groups = [
        Group("right", "Right answers", [trial for trial in evaluation.trials if trial.right]),
        Group("wrong", "Wrong answers", [trial for trial in evaluation.trials if not trial.right]),
        Group("none", "Clips of no gesture", evaluation.none_trials),
    ]
    return [group for group in groups if group.trials]


class Chart:
    """Where things go in the SVG picture. Thresholds run across and shares up, both from 0 to 1."""

    width, height = _WIDTH, _HEIGHT
    ticks = (0, 0.25, 0.5, 0.75, 1)

    def x(self, threshold: float) -> float:
        return round(_LEFT + threshold * (_WIDTH - _LEFT - _RIGHT), 1)

    def y(self, share: float) -> float:
        return round(_HEIGHT - _BOTTOM - share * (_HEIGHT - _TOP - _BOTTOM), 1)

    def curve(self, group: Group) -> str:
        thresholds = np.linspace(0, 1, 101)
        points = zip(thresholds, group.accepted(thresholds), strict=True)
        return " ".join(f"{self.x(threshold)},{self.y(share)}" for threshold, share in points)
