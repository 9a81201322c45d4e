"""A second opinion on a movement that a network has proposed: how like each gesture's own takes it is.

The network knows what is ordinary, and the takes know best what was taught. Their errors differ. Poses
are judged better by the network alone, and are here only as what a movement is not.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto import HAND_CUES
from handcue.cues.auto.timeline import Timeline
from handcue.detection.takes import Take
from handcue.detection.ticks import RATE, Ticks
from handcue.hands.observation import Observation
from handcue.hands.pairing import Performer
from handcue.learning.alignment import aligned_weights
from handcue.learning.classifier import Descriptions, distances_between, even_sample, stack
from handcue.learning.fusion import Fusion, similarities, typical_distances
from handcue.learning.rejection import Rejection

POSE_TICKS = 8  # of a pose, by which it is judged
CUES = list(HAND_CUES)
_SPREADS = np.array([cue.spread for cue in CUES])
_MOST_TAKES = 400
_NARROWNESS = 1.6
_LEAST_VARIETY = 3.0  # spreads; a few alike gestures must not make every difference look large
_SHRINK = 0.4
_RIDGE = 0.07
# Support in logits: so much for likeness, less so much for each spread from the nearest take, and a constant.
_LIKENESS, _NOVELTY, _CONSTANT = 6.0, 3.0, -2.8
_FEW_TAKES = 5.0  # added for one take, and half of it for four: the nearest of few is farther away


@dataclass(frozen=True, eq=False)
class Verifier:
    """Kernel ridge regression on the cues of the takes. Far from all of them, every gesture scores 0."""

    takes: Descriptions  # sorted by gesture
    gestures: Array  # (takes,)
    weights: Array  # (cues,)
    gammas: Array  # (cues,)
    coefficients: Array  # (takes, gestures)

    @classmethod
    def fit(cls, takes: Sequence[Take], count: int, only: Sequence[str] = ()) -> Verifier:
        """`count` is the number of gestures. `only` names the cues to use, if not all."""
        takes = [takes[i] for i in even_sample(np.array([take.gesture for take in takes]), _MOST_TAKES)]
        gestures = np.array([take.gesture for take in takes])
        used = np.array([cue.name in only or not only for cue in CUES])
        described = stack(
            (_describe(each.ticks, each.partner, *_heart(each), used) for each in takes), len(takes)
        )
        distances = distances_between(CUES, described, described)
        gammas = _NARROWNESS / (
            np.maximum(typical_distances(distances), _LEAST_VARIETY * _SPREADS) + _SPREADS / 2
        )
        prior = np.array(list(HAND_CUES.values())) * used
        weights = used * aligned_weights(
            similarities(distances, gammas), gestures, prior / prior.sum(), _SHRINK
        )
        values, vectors = np.linalg.eigh(Fusion(weights, gammas, 0).kernel(distances).astype(float))
        # Warped distances can make eigenvalues negative.
        coefficients = vectors / (np.maximum(values, 0) + _RIDGE) @ (vectors.T @ np.eye(count)[gestures])
        return cls(described, gestures, weights, gammas, coefficients)

    def support(self, ticks: Ticks, partner: Ticks | None, first: int, last: int) -> Array:
        """(gestures,) logits to add to the network's, for the rows from `first` to `last`."""
        described = stack([_describe(ticks, partner, first, last, self.weights > 0)], 1)
        distances = distances_between(CUES, described, self.takes)
        likeness = (Fusion(self.weights, self.gammas, 0).kernel(distances) @ self.coefficients)[0]
        novelty = np.full(len(likeness), 9.0)
        np.minimum.at(novelty, self.gestures, Rejection(self.weights, _SPREADS, 1).novelty(distances)[0])
        takes = np.maximum(np.bincount(self.gestures, minlength=len(likeness)), 1)
        return _LIKENESS * likeness - _NOVELTY * novelty + _FEW_TAKES / np.sqrt(takes) + _CONSTANT


def _heart(take: Take) -> tuple[int, int]:
    if not take.is_pose:
        return take.core
    middle = int(take.held[len(take.held) // 2])
    return max(middle - POSE_TICKS // 2, 0), min(middle + POSE_TICKS // 2, len(take.ticks) - 1)


def _describe(ticks: Ticks, partner: Ticks | None, first: int, last: int, used: Array) -> list[Array | None]:
    lead, other = ((hand.at(slice(first, last + 1)).track(),) if hand else () for hand in (ticks, partner))
    timeline = Timeline(Observation(0, (last - first) / RATE, lead + other), Performer(lead, other))
    return [cue.measure(timeline) if is_used else None for cue, is_used in zip(CUES, used, strict=True)]
