"""From observed examples to a detector."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from handcue.arrays import Array
from handcue.datasets.labels import Label
from handcue.detection.background import Background
from handcue.detection.detector import Detector
from handcue.detection.movements import fit_movements
from handcue.detection.ordinary import Ordinary, shipped_ordinary
from handcue.detection.poses import fit_poses
from handcue.detection.regimen import Regimen
from handcue.detection.scorer import Scorer
from handcue.detection.takes import agreed, take_of
from handcue.detection.thresholds import budget_for
from handcue.detection.ticks import Ticks
from handcue.detection.verifier import Verifier
from handcue.hands.observation import Observation
from handcue.learning.classifier import even_sample

_MOST_TAKES = 500
# A gesture is hard to track if fewer than this share of its takes agree on its hands and on whether it moves.
_ELUSIVE = 0.8
# Its networks then learn misread hands too, so its thresholds are raised by these logits.
_POSE_CAUTION, _MOVEMENT_CAUTION = 0.8, 1.6


def fit_detector(
    labels: Sequence[Label],
    observations: Sequence[Observation],
    gestures: Array,
    unwanted: Sequence[Observation],
    ordinary: Ordinary | None = None,
    effort: float = 1.0,
) -> Detector:
    """`gestures` index `labels`, one for each observation. `unwanted` are the examples of `none`."""
    found = [take_of(observations[i], int(gestures[i])) for i in even_sample(gestures, _MOST_TAKES)]
    kinds = np.zeros((len(labels), 3, 2))
    for take in found:
        kinds[take.gesture, take.hands, int(take.is_pose)] += 1
    takes, ordinary = agreed(found), ordinary or shipped_ordinary()
    poses, movements = ([take for take in takes if take.is_pose == kind] for kind in (True, False))
    given = ordinary.seen, ordinary.unseen, _background(unwanted), budget_for(len(labels)), Regimen(effort)
    with_hands = [take for take in takes if take.hands]
    elusive = kinds[:, 1:].max(axis=(1, 2)) < _ELUSIVE * kinds.sum(axis=(1, 2))
    return Detector(
        labels,
        _raised(fit_poses(poses, movements, *given), _POSE_CAUTION * elusive) if poses else None,
        _raised(fit_movements(movements, *given), _MOVEMENT_CAUTION * elusive) if movements else None,
        Verifier.fit(with_hands, len(labels)) if with_hands and movements else None,
        elusive,
    )


def _raised(scorer: Scorer, logits: Array) -> Scorer:
    """`logits` are for each gesture. One that is known by the scene's motion has no hand to misread."""
    rise = logits[scorer.gestures] * (scorer.hands > 0)
    # Real hands are misread as the takes were, and generated ones are not, so no fewer events are expected.
    tails = replace(scorer.tails, once=scorer.tails.once + rise)
    return replace(scorer, thresholds=scorer.thresholds + rise, tails=tails)


def _background(observations: Sequence[Observation]) -> Background | None:
    hands = [Ticks.of(hand) for each in observations for hand in each.focused(each.start, each.end, 0).hands]
    hands = [hand for hand in hands if len(hand) > 3]
    return Background(hands) if hands else None
