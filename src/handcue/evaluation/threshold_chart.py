"""What the rejection threshold keeps and stops, as figures and as an SVG chart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array
from handcue.evaluation.run import Evaluation, Trial
from handcue.recognizer.prediction import ACCEPT

_WIDTH, _HEIGHT = 560, 270
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 14, 22, 42
_TICKS = (0, 0.25, 0.5, 0.75, 1)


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


def threshold_chart(groups: Sequence[Group]) -> str:
    parts = []
    for tick in _TICKS:
        parts += [
            f'<line class="grid" x1="{_x(0)}" x2="{_x(1)}" y1="{_y(tick)}" y2="{_y(tick)}"/>',
            f'<text x="{_x(0) - 8}" y="{_y(tick) + 4}" text-anchor="end">{tick:.0%}</text>',
            f'<text x="{_x(tick)}" y="{_y(0) + 18}" text-anchor="middle">{tick:g}</text>',
        ]
    parts += [
        f'<line class="marker" x1="{_x(ACCEPT)}" x2="{_x(ACCEPT)}" y1="{_y(0)}" y2="{_y(1) - 6}"/>',
        f'<text x="{_x(ACCEPT)}" y="{_y(1) - 10}" text-anchor="middle">in use</text>',
        f'<text x="{_x(0.5)}" y="{_HEIGHT - 4}" text-anchor="middle">Threshold of familiarity</text>',
    ]
    thresholds = np.linspace(0, 1, 101)
    for group in groups:
        curve = zip(thresholds, group.accepted(thresholds), strict=True)
        points = " ".join(f"{_x(threshold)},{_y(share)}" for threshold, share in curve)
        parts.append(f'<polyline class="{group.kind}" points="{points}"/>')
    return (
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
        f'aria-label="The share of tests accepted at each threshold">{"".join(parts)}</svg>'
    )


def _x(share: float) -> float:
    return round(_LEFT + share * (_WIDTH - _LEFT - _RIGHT), 1)


def _y(share: float) -> float:
    return round(_HEIGHT - _BOTTOM - share * (_HEIGHT - _TOP - _BOTTOM), 1)
