"""Learning to score one tick of a hand, or of two, as each pose or as nothing, and how long to hold it."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from handcue.arrays import Array
from handcue.detection.background import Background
from handcue.detection.network import Network, Trainer, softmax_slope
from handcue.detection.pose_samples import PoseSamples, pose_features
from handcue.detection.regimen import Regimen
from handcue.detection.scorer import EXCLUDED, Scorer, evenly, outputs_for, reached, train_against
from handcue.detection.takes import Take
from handcue.detection.thresholds import Tails
from handcue.detection.ticks import RATE, Ticks, shapes_of
from handcue.hands.geometry import MIRROR, length
from handcue.hands.paths import arc_length

_HOLDS = np.array([6, 8, 10, 13, 18, 25])  # ticks
_USUAL = 2  # its place among those
_STRAY = 0.16  # hand sizes by which a hand may stray in half a second
_HIDDEN = 96
_VARIATIONS, _STEPS = 6000, 400
# Logits on a threshold. The second comes off for one take and half of it for four, since few vary little.
_CAUTION, _FEW_TAKES = 0.8, 3.0
_APART = 2 * RATE  # ticks between two false events


def steady_scores(scores: Array, places: Array, hold: int) -> Array:
    """(T, K): the least of each score over the last `hold` ticks, if the hand stayed in place throughout."""
    steady = np.full(scores.shape, EXCLUDED)
    if len(scores) >= hold:
        # (d, hold, ends), since NumPy reduces many times faster with the long axis last.
        recent = sliding_window_view(np.ascontiguousarray(places.T), len(places) - hold + 1, axis=1)
        # Fingers are still on their way as a pose begins.
        still = np.ptp(recent[:, 2:], axis=1).max(axis=0) < _STRAY * (0.5 + hold / 20)
        steady[hold - 1 :][still] = sliding_window_view(scores, hold, axis=0)[still].min(axis=-1)
    return steady


def places_of(ticks: Ticks, partner: Ticks | None = None) -> Array:
    """(T, d) what must stay in place: the palm and the index tip of each hand."""
    return np.hstack([each for hand in (ticks, partner) if hand for each in (hand.palm, hand.course)])


def fit_poses(
    takes: Sequence[Take],
    movements: Sequence[Take],
    ordinary: Background,
    unseen: Background,
    nothing: Background | None,
    budget: float,
    regimen: Regimen,
) -> Scorer:
    """`ordinary` hands are trained against, and `unseen` ones set thresholds and hold times by `budget`."""
    random = np.random.default_rng(0)
    gestures, hands, outputs = outputs_for(takes)
    samples = PoseSamples(takes, ordinary, random)
    count, steps = (
        round(regimen.effort * max(_VARIATIONS, 100 * len(gestures))),
        round(regimen.effort * _STEPS),
    )
    chosen = evenly(outputs, count, random)
    positives = samples.varied(samples.held(chosen))
    features = np.concatenate(
        [positives, samples.made_up(evenly(outputs, count, random)), samples.at_rest(count // 6)]
    )
    targets = np.pad(outputs[chosen], (0, len(features) - count), constant_values=-1)

    def trained(against: Background) -> Network:
        trainer = Trainer(features, _HIDDEN, len(gestures), steps, regimen.decay, random)
        return train_against(
            trainer,
            features,
            targets,
            samples.of(against),
            steps,
            softmax_slope,
            random,
            regimen.ordinary / 2,
        )

    network = trained(ordinary)
    tails = _tails(network, hands, unseen)
    needed = np.maximum(tails.threshold(budget), 0)
    fired, within = (_fired(network, each, hands) for each in (takes, movements))
    kept = np.array([fired[outputs == k, :, k].mean(axis=0) for k in range(len(gestures))]).T
    # A pose waits for a movement that begins with it, such as a thumb that is then pumped. Never for a swipe.
    confused = np.zeros(needed.shape)
    for gesture in {take.gesture for take in movements}:
        own = np.array([take.gesture == gesture and not _is_swipe(take) for take in movements])
        share = within[own].sum(axis=0) / sum(take.gesture == gesture for take in movements)
        confused = np.maximum(confused, share * (gestures != gesture))
    # A longer hold is a better price for silence than a higher threshold, if the takes were held that long.
    lag = np.abs(np.arange(len(_HOLDS)) - _USUAL)[:, None]
    choice = (
        (5 * (1 - kept) + 1.5 * confused + 0.3 * needed + 0.1 * lag).argmin(axis=0),
        np.arange(len(gestures)),
    )
    thresholds = np.maximum(np.minimum(needed[choice], reached(network(positives), outputs[chosen])), 0)
    thresholds += _CAUTION - _FEW_TAKES / np.sqrt(np.bincount(outputs))
    tails, holds = Tails(tails.once[choice], tails.scale[choice]), np.tile(_HOLDS[choice[0], None], 2)
    # Last, so that `none` examples change nothing else.
    return Scorer(
        (network, trained(nothing)) if nothing else (network,), gestures, hands, thresholds, tails, holds
    )


def _tails(network: Network, hands: Array, unseen: Background) -> Tails:
    """For each hold time and each output."""
    scores = network(pose_features(unseen.shapes, None, 2 in hands))
    if 2 in hands:  # the hands of a talker often mirror each other
        twins = shapes_of(unseen.points * MIRROR)
        scores = np.where(hands == 2, network(pose_features(unseen.shapes, twins, True)), scores)
    steady = np.stack([steady_scores(scores, unseen.places, hold) for hold in _HOLDS], axis=1)
    return Tails.of(np.maximum.reduceat(steady, np.arange(0, len(steady), _APART), axis=0), unseen.hours)


def _fired(network: Network, takes: Sequence[Take], hands: Array) -> Array:
    """(takes, hold times, outputs) whether each output would fire in each take."""
    fired = np.zeros((len(takes), len(_HOLDS), len(hands)), bool)
    for row, take in zip(fired, takes, strict=True):
        partner = take.partner if 2 in hands else None
        scores = network(pose_features(take.ticks.shapes, partner.shapes if partner else None, 2 in hands))
        row[:] = [
            steady_scores(scores, places_of(take.ticks, partner), hold).max(axis=0) > 0 for hold in _HOLDS
        ]
    return fired


def _is_swipe(take: Take) -> bool:
    path = take.ticks.course[slice(*take.core)]
    return len(path) > 1 and bool(length(path[-1] - path[0]) > 0.6 * arc_length(path)[-1])
