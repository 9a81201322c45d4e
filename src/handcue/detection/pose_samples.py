"""What a network for poses is trained on: varied takes, and hands that they are not."""

from collections.abc import Sequence

import numpy as np

from handcue.arrays import Array
from handcue.detection.background import Background
from handcue.detection.scorer import unlike
from handcue.detection.segments import shape_features
from handcue.detection.takes import Take, restless
from handcue.detection.ticks import RATE, shapes_of
from handcue.detection.variations import far_rotations, hanging, other_hand, varied_hands
from handcue.hands.geometry import MIRROR
from handcue.hands.posing import with_fingers

_UNLIKE = 0.9  # the distance in features from which a hand is surely no take


def pose_features(shapes: Array, partner: Array | None, pairs: bool) -> Array:
    """`pairs` says whether the network knows of partners at all."""
    own = shape_features(shapes)
    if not pairs:
        return own
    if partner is None:
        return np.hstack([own, np.zeros((len(own), own.shape[1] + 1), np.float32)])
    return np.hstack([own, shape_features(partner), np.ones((len(own), 1), np.float32)])


class PoseSamples:
    """Features to train on. A pair of hands is (n, 2, 21, 3), with NaN for no partner."""

    def __init__(self, takes: Sequence[Take], ordinary: Background, random: np.random.Generator) -> None:
        self._ordinary, self._random = ordinary, random
        self.pairs = any(take.partner for take in takes)
        self._hands = np.concatenate([_both(take)[take.held] for take in takes])
        self._counts = np.array([len(take.held) for take in takes])
        self._resting = np.concatenate([_both(take)[~restless(take.ticks)] for take in takes])
        self._taught = self._plain(self._either_way(self.held(np.arange(len(takes)).repeat(4))))

    def held(self, takes: Array) -> Array:
        firsts = np.cumsum(self._counts) - self._counts
        return self._hands[firsts[takes] + self._random.integers(self._counts[takes])]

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
        """The poses with other fingers, turned far, hanging, or with a partner that does something else."""
        random, pairs, count = self._random, self.held(takes), len(takes)
        paired = ~np.isnan(pairs[:, 1, 0, 0])
        which = np.arange(count), (paired & (random.random(count) < 0.5)).astype(int)
        donors = self._ordinary.fingers[random.integers(len(self._ordinary.fingers), size=count)]
        changed = with_fingers(
            pairs[which], donors, random.random((count, 5)) < random.uniform(0.2, 0.7, (count, 1))
        )
        pairs[which] = np.where(
            (random.random(count) < 0.25)[:, None, None], pairs[which] @ far_rotations(count, random), changed
        )
        pairs[::10, 0] = hanging(self.held(takes[::10])[:, 0], random)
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
        pairs[::4, 0] = pairs[::4, 0] @ far_rotations(len(pairs[::4]), random)  # hands rest in any direction
        pairs[1::8, 0] = hanging(pairs[1::8, 0], random)
        kind = random.random(len(pairs))
        pairs[kind < 0.15, 1] = pairs[kind < 0.15, 0] * MIRROR
        pairs[kind > 0.3 * self.pairs, 1] = np.nan
        return self.varied(pairs)

    def _apart(self, pairs: Array) -> Array:
        """Variations of those that are not, by chance, one of the poses."""
        kept = pairs[unlike(self._plain(pairs), self._taught, _UNLIKE)]
        return self.varied(kept) if len(kept) else self._taught[:0]

    def _either_way(self, pairs: Array) -> Array:
        pairs = np.concatenate([pairs, pairs[~np.isnan(pairs[:, 1, 0, 0]), ::-1]])
        return np.concatenate([pairs, pairs * MIRROR])

    def _plain(self, pairs: Array) -> Array:
        own, paired = shapes_of(pairs[:, 0]), ~np.isnan(pairs[:, 1, 0, 0])
        features = pose_features(own, None, self.pairs)
        if paired.any():
            features[paired] = pose_features(own[paired], shapes_of(pairs[paired, 1]), True)
        return features


def _both(take: Take) -> Array:
    partner = take.partner.points if take.partner else np.full_like(take.ticks.points, np.nan)
    return np.stack([take.ticks.points, partner], axis=1)
