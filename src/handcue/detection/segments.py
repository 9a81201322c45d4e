"""Stretches of a hand's ticks, as the numbers by which a movement is judged."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from handcue.arrays import Array
from handcue.detection.ticks import FORM, RATE, Ticks
from handcue.hands.geometry import INDEX_TIP, length
from handcue.hands.paths import interpolate, steps
from handcue.hands.shape import openness, raised_fingers

PARTS = 6
BEFORE, AFTER = 6, 3  # ticks of context on either side
LENGTHS = np.array([5, 7, 9, 12, 15, 19, 24, 30, 37, 46, 57, 70, 86, 106, 130, 160, 196])  # ticks
_HEADINGS = 12
_SMALL = 0.4  # hand sizes; a shorter path is not enlarged to look like a stroke
_COMPANY = 45  # features of a partner
_INSIDE = slice(1, -1)


@dataclass(frozen=True, eq=False)
class Segments:
    """n stretches. Each has PARTS parts, between one before it and one after it."""

    ticks: Array  # (n,) the length
    moves: Array  # (n, PARTS + 2, 3) of the palm in each part
    reaches: Array  # (n, PARTS + 2, 3) of the index tip, relative to the palm
    openings: Array  # (n, PARTS + 2, 3) how far the index, the other fingers and the pinch open
    efforts: Array  # (n, PARTS + 2, 4) see `Ticks.efforts`
    in_view: Array  # (n, 2) the share of the part before and of the part after that shows the hand
    shapes: Array  # (n, 3, columns) the mean shape in each third
    headings: Array  # (n, _HEADINGS, 2) steps of equal length along the path
    swept: Array  # (n,) the area that the fingertip circles, clockwise

    def __len__(self) -> int:
        return len(self.ticks)

    def __getitem__(self, rows: Array | slice) -> Segments:
        return Segments(*(getattr(self, each.name)[rows] for each in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[Segments]) -> Segments:
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))

    def features(self) -> Array:
        """(n, d). The path's shape is kept apart from its size and its speed, which vary most."""
        count, seconds = len(self), self.ticks[:, None] / np.float32(RATE)
        totals = self.efforts[:, _INSIDE].sum(axis=1)
        path = length(self.headings).sum(axis=1)[:, None]
        scale = 3 / (np.maximum(totals[:, :1], totals[:, 1:2]) + _SMALL)[:, None]
        # Context is set against the pace inside, so that a pause counts alike for slow and quick people.
        pace = np.ones((count, PARTS + 2, 1), np.float32)
        pace[:, 0], pace[:, -1] = seconds * (RATE / PARTS / BEFORE), seconds * (RATE / PARTS / AFTER)
        reaches = self.reaches * (
            pace * 2 / (length(self.reaches[:, _INSIDE]).sum(axis=1) + 1)[:, None, None]
        )
        shares = self.efforts * (pace * PARTS / (totals + np.float32(_SMALL))[:, None])
        places = np.cumsum(self.headings, axis=1)[:, 1::2] * (4 / (path + _SMALL))[:, None]
        shapes = shape_features(self.shapes.reshape(3 * count, -1)).reshape(count, 3, -1)
        columns = [
            np.tanh(self.moves * (pace * scale)),
            np.tanh(reaches),
            np.tanh(2 * self.openings),
            0.5 * np.arcsinh(2 * self.moves[..., :2]),
            0.6 * np.sqrt(np.minimum(shares, 6)),
            0.4 * np.log(self.efforts[:, [0, -1]] + np.float32(0.1)),
            self.headings * (0.6 * _HEADINGS / (path + _SMALL))[:, None],
            0.7 * places,
            0.7 * shapes.mean(axis=1),
            0.6 * (shapes[:, 2] - shapes[:, 0]),
            0.6 * (shapes[:, 1] - (shapes[:, 0] + shapes[:, 2]) / 2),
            self.in_view,
            np.log(np.hstack([totals, path, length(self.headings.sum(axis=1))[:, None]]) + np.float32(0.2)),
            np.log(seconds),
            np.tanh(self.swept[:, None] * 25 / (path**2 + 1)),
        ]
        return np.hstack([column.reshape(count, -1) for column in columns], dtype=np.float32)


class Series:
    """The running sums of many hands' ticks, end to end, from which any stretch is quick to cut."""

    def __init__(self, hands: Sequence[Ticks]) -> None:
        lengths = np.array([len(hand) for hand in hands])
        self.firsts = np.cumsum(lengths) - lengths  # the row of each hand's first tick
        self.lasts = self.firsts + lengths - 1
        self._course = np.cumsum(np.concatenate([steps(hand.course) for hand in hands]), axis=0, dtype=float)
        self._travelled = np.cumsum(length(steps(self._course)) + 1e-4)
        self._reach = np.concatenate([hand.points[:, INDEX_TIP] for hand in hands])
        forms = np.concatenate([hand.shapes[:, :FORM] for hand in hands])
        self._openness = openness(forms)
        self._motion = np.cumsum(np.concatenate([np.hstack([h.moves, h.efforts]) for h in hands]), 0, float)
        self._shapes = np.cumsum(np.concatenate([hand.shapes for hand in hands]), axis=0, dtype=float)

    def cut(self, hands: Array, starts: Array, ends: Array, shares: Array | None = None) -> Segments:
        """From tick `starts` to tick `ends` of `hands`. `shares`, (n, PARTS + 1), makes parts uneven."""
        low, high = self.firsts[hands][:, None], self.lasts[hands][:, None]
        shares = np.linspace(0, 1, PARTS + 1) if shares is None else shares
        inner = low + starts[:, None] + np.rint((ends - starts)[:, None] * shares).astype(int)
        wanted = np.hstack([inner[:, :1] - BEFORE, inner, inner[:, -1:] + AFTER])
        edges = np.clip(wanted, low, high)
        motion = np.diff(self._motion[edges], axis=1).astype(np.float32)
        thirds = edges[:, 1:-1:2]
        firsts = np.minimum(thirds[:, :-1], thirds[:, 1:] - 1)
        shapes = (self._shapes[thirds[:, 1:]] - self._shapes[firsts]) / (thirds[:, 1:] - firsts)[..., None]
        first, last = self._travelled[edges[:, 1:2]], self._travelled[edges[:, -2:-1]]
        along = first + (last - first) * np.linspace(0, 1, _HEADINGS + 1)
        headings = np.diff(interpolate(along, self._travelled, self._course), axis=1).astype(np.float32)
        turns = headings[:, :-1, 0] * headings[:, 1:, 1] - headings[:, :-1, 1] * headings[:, 1:, 0]
        return Segments(
            (ends - starts).astype(np.float32),
            motion[..., :3],
            np.diff(self._reach[edges], axis=1),
            np.diff(self._openness[edges], axis=1),
            np.maximum(motion[..., 3:], 0),
            (np.diff(edges, axis=1)[:, [0, -1]] / (BEFORE, AFTER)).astype(np.float32),
            shapes.astype(np.float32),
            headings,
            turns.sum(axis=1),
        )


def shape_features(shapes: Array) -> Array:
    """(n, columns) of `Ticks.shapes`, with each finger's being raised spelt out."""
    return np.hstack(
        [1.5 * shapes[:, :FORM], 0.6 * shapes[:, FORM:], raised_fingers(shapes)], dtype=np.float32
    )


def movement_features(
    segments: Segments, partner: Segments | None, hands: int | Array, extended: bool
) -> Array:
    """`extended` says whether the network knows of partners and of the scene's motion at all."""
    return with_company(segments.features(), partner, hands) if extended else segments.features()


def with_company(features: Array, partner: Segments | None, hands: int | Array) -> Array:
    hands = np.broadcast_to(hands, len(features))[:, None]
    company = np.zeros((len(features), _COMPANY), np.float32)
    if partner is not None:
        effort = np.log(partner.efforts[:, 1:-1].sum(axis=1) + np.float32(0.2))
        company = np.hstack([0.7 * shape_features(partner.shapes.mean(axis=1)), 0.5 * effort]) * (hands == 2)
    return np.hstack([features, company, hands == 0, hands == 2], dtype=np.float32)
