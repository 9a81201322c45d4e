"""What a network for movements is trained on: varied takes, their parts, and things that they are not."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from handcue.arrays import Array
from handcue.detection.background import Background
from handcue.detection.regimen import Regimen
from handcue.detection.scorer import unlike
from handcue.detection.segments import PARTS, Segments, Series, movement_features, with_company
from handcue.detection.takes import Take
from handcue.detection.ticks import FORM, Ticks, shapes_of
from handcue.detection.variations import far_rotations, varied_segments, warped_shares
from handcue.hands.posing import rotations

_MARGIN = 100  # ticks of stillness that are added at both ends of a take
_LOOSE = 0.07  # about this share of a movement's effort may be missing at its ends
_UNLIKE = 2.8  # the distance in features from which something made up is surely no take


class MovementSamples:
    """Features to train on. Each method takes the index of a take for every row."""

    def __init__(
        self, takes: Sequence[Take], ordinary: Background, regimen: Regimen, random: np.random.Generator
    ) -> None:
        self._ordinary, self._regimen, self._random = ordinary, regimen, random
        self._hands = np.array([take.hands for take in takes])
        self._repeats = np.array([take.repeats for take in takes])
        self._extended = bool((self._hands != 1).any())
        self._series = Series([_padded(take.ticks) for take in takes])
        self._partners = (
            Series([_padded(take.partner or take.ticks) for take in takes]) if 2 in self._hands else None
        )
        self._lasts = np.array([len(take.ticks) - 1 for take in takes]) + _MARGIN
        self._cores = np.array([take.core for take in takes]) + _MARGIN
        shares = np.linspace(0, 1, 101)
        self._moments = (
            np.array([np.interp(shares, t.progress, np.arange(len(t.ticks))) for t in takes]) + _MARGIN
        )
        self._moments = np.clip(self._moments, self._cores[:, :1], self._cores[:, 1:])
        each = np.arange(len(takes))
        self._taught = self._plain(each, *self._cut(each, self._cores[:, 0], self._cores[:, 1], warp=False))

    def whole(self, takes: Array) -> Array:
        """With loose ends: a little of the movement left out, or a little rest taken in."""
        random, count = self._random, len(takes)
        lengths = self._cores[takes, 1] - self._cores[takes, 0]
        starts = self._at(takes, np.abs(random.normal(0, 0.6 * _LOOSE, count)))
        ends = self._at(takes, 1 - np.abs(random.normal(0, 0.4 * _LOOSE, count)))
        starts -= np.maximum(random.normal(0, 0.8 + 0.1 * lengths), -1)
        ends += np.clip(random.normal(0, 1 + 0.03 * lengths), -1, 5)
        return self._varied(takes, *self._cut(takes, starts, ends))

    def begun(self, takes: Array) -> Array:
        """Cut off at any moment, so also while the hand rests at a corner."""
        random, count = self._random, len(takes)
        starts = self._at(takes, np.abs(random.normal(0, 0.05, count))) - np.abs(random.normal(0, 2, count))
        ends = random.uniform(
            self._at(takes, np.full(count, 0.15)), self._at(takes, np.where(self._repeats[takes], 0.3, 0.87))
        )
        return self._varied(takes, *self._cut(takes, starts, ends))

    def miscut(self, takes: Array) -> tuple[Array, Array]:
        """A later part of the movement, the rest after it, or far too much; and which rows are the last."""
        random, count = self._random, len(takes)
        first = random.uniform(0.15, 1, count)
        starts, ends = (
            self._at(takes, first),
            self._at(takes, first + random.uniform(0.1, np.where(self._repeats[takes], 0.22, 0.55))),
        )
        resting = random.random(count) < 0.25
        ends = np.where(resting, self._cores[takes, 1] + random.uniform(8, 30, count), ends)
        starts = np.where(
            resting, self._at(takes, random.uniform(np.where(self._repeats[takes], 0.85, 0.6), 1.3)), starts
        )
        # Or all of it, lost in a much longer stretch.
        lengths = self._cores[takes, 1] - self._cores[takes, 0]
        slack, lead = (lengths + 8) * np.exp(random.uniform(0.2, 1.8, count)), random.beta(0.5, 0.5, count)
        drowned = random.random(count) < 0.4
        starts = np.where(drowned, self._cores[takes, 0] - np.minimum(lead * slack, _MARGIN), starts)
        ends = np.where(drowned, self._cores[takes, 1] + np.minimum((1 - lead) * slack, _MARGIN), ends)
        return self._varied(takes, *self._cut(takes, starts, ends)), drowned

    def made_up(self, takes: Array) -> Array:
        """The movement turned, flipped, shrunk or with other fingers, and its fingers on other paths."""
        random, count = self._random, len(takes)
        segments, partner = self._cut(takes, *self._cores[takes].T)
        kind = random.choice(6, count, p=(0.2, 0.1, 0.25, 0.2, 0.1, 0.15))
        turn = rotations(np.outer(random.uniform(55, 305, count), (0, 0, 1)))
        turn[random.random(count) < 0.3, 0] *= -1
        turn[kind == 1] *= random.uniform(0.03, 0.2, (count, 1, 1))[kind == 1]
        turned = _transformed(segments, turn)
        others = self._ordinary.segments[random.integers(len(self._ordinary.segments), size=count)]
        mean = segments.shapes.mean(axis=1, keepdims=True)
        strayed = replace(
            others,
            openings=0.3 * others.openings,
            shapes=mean + 0.3 * (others.shapes - others.shapes.mean(axis=1, keepdims=True)),
        )
        fingers = shapes_of(self._ordinary.fingers)[
            random.integers(len(self._ordinary.fingers), size=count), None
        ]
        shapes = segments.shapes.copy()
        shapes[..., :FORM] += fingers[..., :FORM] - mean[..., :FORM]
        askew = segments.shapes.copy()
        axes = askew[..., FORM:].reshape(count, 3, -1, 3) @ far_rotations(count, random)[:, None]
        askew[..., FORM:] = axes.reshape(count, 3, -1)
        choices = (
            turned,
            turned,
            strayed,
            replace(segments, shapes=shapes),
            _reversed(segments),
            replace(segments, shapes=askew),
        )
        made = Segments.joined([choice[kind == number] for number, choice in enumerate(choices)])
        order = np.argsort(kind, kind="stable")
        if partner is not None:
            idle = (random.random(count) < 0.3) & (self._hands[takes] == 2)
            made, order = (
                Segments.joined([made, segments[idle]]),
                np.concatenate([order, np.flatnonzero(idle)]),
            )
            partner = Segments.joined([partner[order[:count]], others[idle]])
        return self._apart(takes[order], made, partner)

    def of(self, background: Background) -> Array:
        """Its stretches, with as many hands as the takes have."""
        if not self._extended:
            return background.features
        segments, random = background.segments, self._random
        hands = random.choice(np.unique(self._hands), len(segments))
        features = background.features.copy()
        if (hands == 0).any():
            features[hands == 0] = _shapeless(segments[hands == 0]).features()
        # The hands of a talker often mirror each other.
        own = np.arange(len(segments))
        partners = np.where(random.random(len(own)) < 0.5, own, random.permutation(own))
        return with_company(features, segments[partners] if 2 in hands else None, hands)

    def _at(self, takes: Array, shares: Array) -> Array:
        return self._moments[takes, np.clip(100 * shares, 0, 100).round().astype(int)]

    def _cut(
        self, takes: Array, starts: Array, ends: Array, warp: bool = True
    ) -> tuple[Segments, Segments | None]:
        random, count = self._random, len(takes)
        ends = np.rint(ends).astype(int)
        starts = np.clip(np.rint(starts).astype(int), 0, ends - 3)
        shares = warped_shares(count, random) if warp else None
        segments = self._series.cut(takes, starts, ends, shares)
        if warp:
            # What a hand does around a gesture varies, and a tightly cut take does not show it at all.
            unknown = np.column_stack(
                [self._cores[takes, 0] < _MARGIN + 3, self._cores[takes, 1] > self._lasts[takes] - 2]
            )
            unknown &= np.column_stack([starts < _MARGIN + 3, ends > self._lasts[takes] - 2])
            swapped = random.random((count, 2)) < np.where(unknown, 0.75, 0.15)
            others = self._ordinary.segments[random.integers(len(self._ordinary.segments), size=count)]
            amounts = (swapped * random.uniform(0, np.where(unknown, 1.6, 0.8)))[..., None].astype(np.float32)
            for name in ("moves", "reaches", "openings", "efforts"):
                getattr(segments, name)[:, [0, -1]] += amounts * getattr(others, name)[:, [0, -1]]
            segments.in_view[:] = np.where(
                random.random((count, 2)) < self._regimen.unseen_ends, random.random((count, 2)) ** 2, 1
            )
        return segments, self._partners.cut(takes, starts, ends, shares) if self._partners else None

    def _plain(self, takes: Array, segments: Segments, partner: Segments | None) -> Array:
        hands = self._hands[takes]
        return movement_features(_shapeless(segments, hands == 0), partner, hands, self._extended)

    def _varied(self, takes: Array, segments: Segments, partner: Segments | None) -> Array:
        forms = self._ordinary.forms
        partner = partner and varied_segments(partner, forms, self._random)
        return self._plain(
            takes, varied_segments(segments, forms, self._random, blur=self._regimen.blur), partner
        )

    def _apart(self, takes: Array, segments: Segments, partner: Segments | None) -> Array:
        """Variations of those that are not, by chance, one of the movements."""
        kept = unlike(self._plain(takes, segments, partner), self._taught, _UNLIKE)
        return (
            self._varied(takes[kept], segments[kept], partner and partner[kept])
            if kept.any()
            else self._taught[:0]
        )


def _padded(ticks: Ticks) -> Ticks:
    rows = np.arange(-_MARGIN, len(ticks) + _MARGIN)
    padded = ticks.at(np.clip(rows, 0, len(ticks) - 1))
    padded.moves[(rows < 0) | (rows >= len(ticks))] = 0
    return padded


def _transformed(segments: Segments, matrices: Array) -> Segments:
    areas = np.linalg.det(matrices[:, :2, :2]).astype(np.float32)
    return replace(
        segments,
        moves=segments.moves @ matrices,
        reaches=segments.reaches @ matrices,
        efforts=segments.efforts * np.sqrt(np.abs(areas))[:, None, None],
        headings=segments.headings @ matrices[:, :2, :2],
        swept=segments.swept * areas,
    )


def _reversed(segments: Segments) -> Segments:
    parts = np.r_[0, PARTS:0:-1, PARTS + 1]
    return replace(
        segments,
        moves=-segments.moves[:, parts],
        reaches=-segments.reaches[:, parts],
        openings=-segments.openings[:, parts],
        efforts=segments.efforts[:, parts],
        shapes=segments.shapes[:, ::-1],
        headings=-segments.headings[:, ::-1],
        swept=-segments.swept,
    )


def _shapeless(segments: Segments, which: Array | bool = True) -> Segments:
    """As the scene's motion would show them: a path, and no hand."""
    if not np.any(which):
        return segments
    kept = np.float32(~np.reshape(which, (-1, 1, 1)))
    efforts = np.where(kept, segments.efforts, segments.efforts[..., :1] * np.array([1, 1, 0, 0], np.float32))
    moves = segments.moves * np.maximum(kept, np.array([1, 1, 0], np.float32))
    return replace(
        segments,
        moves=moves,
        reaches=segments.reaches * kept,
        openings=segments.openings * kept,
        efforts=efforts,
        shapes=segments.shapes * kept,
    )
