"""Learning to score one tick of a hand, or of two, as each pose or as nothing."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from handcue.arrays import Array
from handcue.detection.background import Background
from handcue.detection.network import Network, Trainer, softmax_slope
from handcue.detection.scorer import EXCLUDED, Scorer, evenly, outputs_for, train_against, unlike
from handcue.detection.segments import shape_features
from handcue.detection.takes import Take, restless
from handcue.detection.thresholds import Tails
from handcue.detection.ticks import RATE, Ticks, shapes_of
from handcue.detection.variations import other_hand, varied_hands
from handcue.hands.posing import rotations, with_fingers

HOLDS = np.array([6, 8, 10, 13, 18, 25])  # ticks
_HIDDEN = 96
_APART = 2 * RATE  # ticks between two false events
P = dict(
    count=6000, steps=400, floor=0.0, unlike=0.9, share=0.6, cap=0.3, made=1.0, hours=1.0, stray=0.16, usual=2
)


def pose_features(shapes: Array, partner: Array | None, pairs: bool) -> Array:
    """`pairs` says whether the network knows of partners at all."""
    own = shape_features(shapes)
    if not pairs:
        return own
    if partner is None:
        return np.hstack([own, np.zeros((len(own), own.shape[1] + 1), np.float32)])
    return np.hstack([own, shape_features(partner), np.ones((len(own), 1), np.float32)])


def steady_scores(scores: Array, places: Array, hold: int) -> Array:
    """(T, K): the least of each score over the last `hold` ticks, if the hand stayed in place all that time."""
    steady = np.full(scores.shape, EXCLUDED)
    if len(scores) >= hold:
        # Fingers are still on their way as a pose begins.
        recent = sliding_window_view(places, hold, axis=0)[..., 2:]
        still = np.ptp(recent, axis=-1).max(axis=1) < P["stray"] * (0.5 + hold / 20)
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
    effort: float = 1.0,
) -> Scorer:
    """`ordinary` hands are trained against, and `unseen` ones set the thresholds."""
    random = np.random.default_rng(0)
    gestures, hands, outputs = outputs_for(takes)
    maker = _Maker(takes, ordinary, random)
    count, steps = round(effort * max(P["count"], 100 * len(gestures))), round(effort * P["steps"])
    chosen = evenly(outputs, count, random)
    positives = maker.varied(*maker.held(chosen))
    negatives = np.concatenate(
        [maker.made_up(evenly(outputs, int(P["made"] * count), random)), maker.at_rest(count // 6)]
    )
    features = np.concatenate([positives, negatives])
    targets = np.concatenate([outputs[chosen], np.full(len(negatives), -1)])
    networks = []
    for others in (ordinary, nothing) if nothing else (ordinary,):
        trainer = Trainer(features, _HIDDEN, len(gestures), steps, random)
        train_against(trainer, features, targets, maker.of(others), steps, softmax_slope, random, P["share"])
        networks.append(trainer.network)

    network, each = networks[0], np.arange(len(gestures))
    scores = network(pose_features(unseen.shapes, None, maker.pairs))
    if maker.pairs:  # the hands of a talker often mirror each other
        twins = shapes_of(unseen.points * np.float32([-1, 1, 1]))
        scores = np.where(hands == 2, network(pose_features(unseen.shapes, twins, True)), scores)
    tails = [
        Tails.of(_peaks(steady_scores(scores, unseen.places, hold)), unseen.hours * P["hours"])
        for hold in HOLDS
    ]
    needed = np.maximum([tail.threshold(budget) for tail in tails], P["floor"])

    # For each hold time: the share of a pose's own takes that would fire it, and of any movement's.
    def fired(some: Sequence[Take], levels: Array) -> Array:
        return np.array([_best_held(network, take, maker.pairs) > levels for take in some])

    floor = np.full(needed.shape, P["floor"])
    own = fired(takes, floor)
    kept = np.array([own[outputs == output, :, output].mean(axis=0) for output in each]).T
    within = fired(movements, floor) if movements else np.zeros((0, *needed.shape))
    moving = np.array([take.gesture for take in movements])
    confused = np.max(
        [within[moving == gesture].mean(axis=0) * (gestures != gesture) for gesture in set(moving)]
        or [0 * kept],
        axis=0,
    )
    # A longer hold is the better price for silence, as long as the takes themselves were held that long.
    cost = (
        4 * (1 - kept)
        + 1.5 * confused
        + P.get("need", 0.3) * (needed - P["floor"])
        + P.get("lag", 0.1) * np.abs(np.arange(len(HOLDS)) - P["usual"])[:, None]
    )
    choice = cost.argmin(axis=0), each
    scores = network(positives)[np.arange(count), outputs[chosen]]
    most = np.array([np.quantile(scores[outputs[chosen] == output], P["cap"]) for output in each])
    thresholds = np.maximum(np.minimum(needed[choice], most), P["floor"])
    tail = Tails(
        np.array([tail.once for tail in tails])[choice], np.array([tail.scale for tail in tails])[choice]
    )
    holds = HOLDS[choice[0]]
    return Scorer(tuple(networks), gestures, hands, thresholds, tail, np.column_stack([holds, holds]))


def _best_held(network: Network, take: Take, pairs: bool) -> Array:
    """(holds, K) the highest steady score in a take."""
    partner = take.partner if pairs else None
    scores = network(pose_features(take.ticks.shapes, partner and partner.shapes, pairs))
    return np.array(
        [steady_scores(scores, places_of(take.ticks, partner), hold).max(axis=0) for hold in HOLDS]
    )


def _peaks(scores: Array) -> Array:
    return np.maximum.reduceat(scores, np.arange(0, len(scores), _APART), axis=0)


class _Maker:
    """Features to train on. A pair of hands is (n, 2, 21, 3), with NaN for no partner."""

    def __init__(self, takes: Sequence[Take], ordinary: Background, random: np.random.Generator) -> None:
        self._ordinary, self._random = ordinary, random
        self.pairs = any(take.partner for take in takes)
        self._hands = np.concatenate([_both(take)[take.held] for take in takes])
        self._counts = np.array([len(take.held) for take in takes])
        self._resting = np.concatenate([_both(take)[~restless(take.ticks)] for take in takes])
        self._taught = self._plain(self._either_way(self.held(np.arange(len(takes)).repeat(4))[0]))

    def held(self, takes: Array) -> tuple[Array]:
        firsts = np.cumsum(self._counts) - self._counts
        return (self._hands[firsts[takes] + self._random.integers(self._counts[takes])],)

    def varied(self, pairs: Array) -> Array:
        random, pairs = self._random, pairs.copy()
        paired = np.flatnonzero(~np.isnan(pairs[:, 1, 0, 0]))
        swapped = paired[random.random(len(paired)) < 0.5]
        pairs[swapped] = pairs[swapped, ::-1]
        mirror = other_hand(len(pairs), random)
        pairs[:, 0] = varied_hands(pairs[:, 0], self._ordinary.fingers, random, mirror)
        if len(paired):
            pairs[paired, 1] = varied_hands(pairs[paired, 1], self._ordinary.fingers, random, mirror[paired])
        return self._plain(pairs)

    def made_up(self, takes: Array) -> Array:
        """The poses with other fingers, turned far, or with a partner that does something else."""
        random, (pairs,), count = self._random, self.held(takes), len(takes)
        paired = ~np.isnan(pairs[:, 1, 0, 0])
        which = np.arange(count), (paired & (random.random(count) < 0.5)).astype(int)
        donors = self._ordinary.fingers[random.integers(len(self._ordinary.fingers), size=count)]
        changed = with_fingers(
            pairs[which], donors, random.random((count, 5)) < random.uniform(0.2, 0.7, (count, 1))
        )
        turns = random.normal(0, 1, (count, 3)) * (0.6, 0.6, 1)
        turns *= random.uniform(65, 180, (count, 1)) / np.linalg.norm(turns, axis=1, keepdims=True)
        pairs[which] = np.where(
            (random.random(count) < 0.25)[:, None, None], pairs[which] @ rotations(turns), changed
        )
        pairs[paired & (random.random(count) < 0.15), 1] = np.nan
        if self.pairs:
            joined = ~paired & (random.random(count) < 0.2)
            pairs[joined, 1] = self._hands[random.integers(len(self._hands), size=joined.sum()), 0]
        return self._apart(pairs)

    def at_rest(self, count: int) -> Array:
        """The hand as it waits before and after a pose."""
        pairs = self._resting[self._random.integers(len(self._resting), size=count)]
        pairs[self._random.random(count) < 0.5, 1] = np.nan
        return self._apart(pairs)

    def of(self, background: Background) -> Array:
        """Its hands where they are slow enough to pass for a pose."""
        random = self._random
        slow = np.flatnonzero(
            background.speeds <= max(2.2 / RATE, np.quantile(background.speeds, 0.1, method="lower"))
        )
        pairs = background.points[slow[random.integers(len(slow), size=(min(12_000, 4 * len(slow)), 2))]]
        kind = random.random(len(pairs))
        pairs[kind < 0.15, 1] = pairs[kind < 0.15, 0] * np.float32([-1, 1, 1])
        pairs[kind > 0.3 * self.pairs, 1] = np.nan
        return self.varied(pairs)

    def _apart(self, pairs: Array) -> Array:
        """Variations of those that are not, by chance, one of the poses."""
        kept = pairs[unlike(self._plain(pairs), self._taught, P["unlike"])]
        return self.varied(kept) if len(kept) else self._taught[:0]

    def _either_way(self, pairs: Array) -> Array:
        pairs = np.concatenate([pairs, pairs[~np.isnan(pairs[:, 1, 0, 0]), ::-1]])
        return np.concatenate([pairs, pairs * np.float32([-1, 1, 1])])

    def _plain(self, pairs: Array) -> Array:
        own, paired = shapes_of(pairs[:, 0]), ~np.isnan(pairs[:, 1, 0, 0])
        features = pose_features(own, None, self.pairs)
        if paired.any():
            features[paired] = pose_features(own[paired], shapes_of(pairs[paired, 1]), True)
        return features


def _both(take: Take) -> Array:
    partner = take.partner.points if take.partner else np.full_like(take.ticks.points, np.nan)
    return np.stack([take.ticks.points, partner], axis=1)
