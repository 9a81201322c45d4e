"""Learning to score a stretch of ticks as each movement, as the beginning of one, or as nothing."""

from collections.abc import Sequence

import numpy as np

from handcue.arrays import Array
from handcue.detection.background import Background
from handcue.detection.movement_samples import MovementSamples
from handcue.detection.network import Network, Trainer, sigmoid, softmax_slope
from handcue.detection.regimen import Regimen
from handcue.detection.scorer import Scorer, evenly, outputs_for, reached, train_against
from handcue.detection.segments import LENGTHS
from handcue.detection.takes import Take
from handcue.detection.thresholds import Tails

_HIDDEN = 128
_VARIATIONS, _STEPS = 5000, 500
_LEAST_THRESHOLD = 0.8
_SAMPLED_HOURS = 0.2  # of talk, in which as many peaks are seen as in a background's chance stretches
_PACES = (0.45, 2.1)  # times the taught duration
_PART = 0.7  # how much a part of one gesture counts against the others
_CROSS = 0.03  # and a whole gesture against the beginnings of others


def fit_movements(
    takes: Sequence[Take],
    ordinary: Background,
    unseen: Background,
    nothing: Background | None,
    budget: float,
    regimen: Regimen,
    near_misses: Sequence[Take] = (),
) -> Scorer:
    """`ordinary` hands are trained against, and `unseen` ones set the thresholds by `budget`."""
    random = np.random.default_rng(0)
    gestures, hands, outputs = outputs_for(takes)
    samples = MovementSamples(takes, ordinary, regimen, random)
    count, steps = (
        round(regimen.effort * max(_VARIATIONS, 100 * len(gestures))),
        round(regimen.effort * _STEPS),
    )
    wholes, cut_short, cut_out, altered = (
        evenly(outputs, round(share * count), random)
        for share in (1, regimen.parts, regimen.parts, regimen.made_up)
    )
    positives, begun, (parts, drowned) = (
        samples.whole(wholes),
        samples.begun(cut_short),
        samples.miscut(cut_out),
    )
    made_up = [samples.made_up(altered)]
    if near_misses:
        missed = MovementSamples(near_misses, ordinary, regimen, random)
        made_up.append(missed.whole(random.integers(len(near_misses), size=count // 2)))
    features = np.concatenate([positives, begun, parts, *made_up])
    # A target is k for the output k, -2 - 2k for its beginning, -3 - 2k for another part, and -1 for nothing.
    known = np.r_[
        outputs[wholes], -2 - 2 * outputs[cut_short], np.where(drowned, -1, -3 - 2 * outputs[cut_out])
    ]
    targets = np.pad(known, (0, len(features) - len(known)), constant_values=-1)

    def trained(against: Background) -> Network:
        trainer = Trainer(features, _HIDDEN, 2 * len(gestures), steps, regimen.decay, random)
        return train_against(
            trainer, features, targets, samples.of(against), steps, _slope, random, regimen.ordinary
        )

    network = Network.mean([trained(ordinary) for _ in range(regimen.members)])
    tails = Tails.of(network(samples.of(unseen))[:, : len(gestures)], _SAMPLED_HOURS)
    thresholds = np.maximum(
        np.minimum(tails.threshold(budget), reached(network(positives), outputs[wholes])), _LEAST_THRESHOLD
    )
    lengths = np.diff([take.core for take in takes])[:, 0]
    ticks = np.array(
        [(lengths[outputs == k].min(), lengths[outputs == k].max()) for k in range(len(gestures))]
    )
    ticks = np.clip(ticks * _PACES, (LENGTHS[0], LENGTHS[2]), (LENGTHS[-3], LENGTHS[-1])).round().astype(int)
    # Last, so that `none` examples change nothing else.
    return Scorer(
        (network, trained(nothing)) if nothing else (network,), gestures, hands, thresholds, tails, ticks
    )


def _slope(logits: Array, targets: Array) -> Array:
    """The second half of the outputs is for beginnings, since one whole gesture may begin another."""
    wholes, beginnings = np.hsplit(logits, 2)
    slope = softmax_slope(wholes, targets)
    # A part of a gesture is surely not that gesture, but may well be another.
    parts, owners = np.flatnonzero(targets < -1), (-2 - targets[targets < -1]) // 2
    slope[parts] *= _PART
    slope[parts, owners] += (1 - _PART) * sigmoid(logits[parts, owners])
    begun = sigmoid(beginnings) * np.where(targets == -1, 0.5, _CROSS).astype(np.float32)[:, None]
    whole = np.flatnonzero(targets >= 0)
    begun[whole, targets[whole]] /= 2 * _CROSS
    is_begun = targets[parts] % 2 == 0
    begun[parts, owners] = is_begun * (sigmoid(beginnings[parts, owners]) - 1)
    return np.hstack([slope, begun])
