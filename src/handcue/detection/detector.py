"""A model's two scorers and its verifier, run over the ticks of a hand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from handcue.arrays import Array, blocks
from handcue.datasets.labels import Label
from handcue.detection.pose_samples import pose_features
from handcue.detection.poses import places_of, steady_scores
from handcue.detection.scorer import EXCLUDED, Scorer
from handcue.detection.segments import LENGTHS, Series, movement_features
from handcue.detection.ticks import Ticks
from handcue.detection.verifier import Verifier

_RELEASE = 2.0  # logits below its threshold at which a pose is let go
_BLOCK = 400  # ends that are scored at once
_BEGUN = -1.3  # the logit from which a movement may be under way
_SLACK = 2.0
_NETWORK = 0.5  # the weight of a network's margin beside the verifier's support
_RIVAL = 0.5  # logits by which another pose may lead for a moment, while one is being held
_TREMBLING = 44  # ticks after which a hand that is never quite still has stayed in place all the same


class Match(NamedTuple):
    """A stretch of one hand's ticks that resembles a gesture."""

    label: Label
    kind: Literal["pose", "movement", "beginning"]
    start: int  # ticks
    end: int
    margin: float  # the network's score above its threshold
    margins: Array | None = None  # of a movement, as each of the detector's gestures
    is_early: bool = False  # whether it is a pose that has not yet been held for long enough

    @property
    def is_pose(self) -> bool:
        return self.kind == "pose"


@dataclass(frozen=True, eq=False)
class Detector:
    labels: Sequence[Label]
    poses: Scorer | None
    movements: Scorer | None
    verifier: Verifier | None
    elusive: Array  # for each gesture, whether tracking gave its takes little in common

    @property
    def scorers(self) -> list[Scorer]:
        return [scorer for scorer in (self.poses, self.movements) if scorer]

    @property
    def longest(self) -> int:
        """The most ticks that a gesture can take."""
        return max(int(1.2 * scorer.ticks.max()) for scorer in self.scorers)

    def knows(self, hands: int) -> bool:
        return any(hands in scorer.hands for scorer in self.scorers)

    def false_events(self, leeway: float = 0.0) -> dict[Label, float]:
        """How often an hour each gesture is expected to fire in lively talk."""
        rates = sum(
            np.bincount(each.gestures, each.tails.rate(each.thresholds - leeway), len(self.labels))
            for each in self.scorers
        )
        return dict(zip(self.labels, np.asarray(rates).tolist(), strict=True))

    @property
    def slack(self) -> float:
        """How far below its threshold a movement may be proposed, for the verifier to make up."""
        return _SLACK if self.verifier else 0.0

    def verified(self, match: Match, ticks: Ticks, partner: Ticks | None) -> Match:
        """A movement with the verifier's support added to its margin. It may get another label."""
        if self.verifier is None or match.margins is None or not ticks.points.any():
            return match
        rows = max(match.start - ticks.first, 0), match.end - ticks.first
        support = self.verifier.support(ticks, partner, *rows)
        best = int((_NETWORK * match.margins + support).argmax())
        return match._replace(label=self.labels[best], margin=_NETWORK * match.margins[best] + support[best])

    def shown(self, ticks: Ticks, partner: Ticks | None, ends: Array, leeway: float) -> Iterator[Match]:
        """The poses at the rows `ends`."""
        scorer, hands = self.poses, 2 if partner else 1
        if scorer is None or hands not in scorer.hands:
            return
        features = pose_features(ticks.shapes, partner.shapes if partner else None, 2 in scorer.hands)
        scores, thresholds = scorer.scores(features, hands), scorer.thresholds - leeway
        best = scores.max(axis=1, keepdims=True)
        is_shown = scores > np.maximum(thresholds, best) - _RELEASE
        if not is_shown[ends].any():
            return
        places = places_of(ticks, partner)
        winning = np.where(scores >= best - _RIVAL, scores, EXCLUDED)
        for output in np.flatnonzero(is_shown[ends].any(axis=0)):
            holds = scorer.ticks[output, 0], _TREMBLING
            steady = np.maximum(*(steady_scores(winning[:, output, None], places, h)[:, 0] for h in holds))
            since = np.maximum.accumulate(np.where(is_shown[:, output], 0, np.arange(len(ticks)) + 1))
            for end in ends[is_shown[ends, output]].tolist():
                margin = float(steady[end] - thresholds[output])
                label = self.labels[scorer.gestures[output]]
                span = ticks.first + int(since[end]), ticks.first + end
                yield Match(label, "pose", *span, margin, is_early=bool(steady[end] == EXCLUDED))

    def moved(
        self, ticks: Ticks, partner: Ticks | None, hands: int, ends: Array, leeway: float
    ) -> Iterator[Match]:
        """The movements that end at the rows `ends`."""
        scorer = self.movements
        if scorer is None or hands not in scorer.hands:
            return
        lengths = LENGTHS[(0.8 * scorer.ticks.min() <= LENGTHS) & (1.2 * scorer.ticks.max() >= LENGTHS)]
        series, partners = Series([ticks]), Series([partner]) if partner else None
        for block in (ends[rows] for rows in blocks(len(ends), _BLOCK)):
            # The first length that reaches past the hand's first tick starts there instead.
            rows, columns = np.nonzero(block[:, None] > np.r_[lengths[0] - 1, lengths[:-1]])
            if not len(rows):
                continue
            stops = block[rows]
            cut = np.zeros(len(rows), int), np.maximum(stops - lengths[columns], 0), stops
            features = movement_features(
                series.cut(*cut), partners.cut(*cut) if partners else None, hands, (scorer.hands != 1).any()
            )
            scores, beginnings = np.hsplit(scorer.scores(features, hands), 2)
            spans = (stops - cut[1])[:, None]
            paced = (spans >= 0.8 * scorer.ticks[:, 0]) & (spans <= 1.2 * scorer.ticks[:, 1])
            margins = np.where(paced, scores - scorer.thresholds + leeway, EXCLUDED)
            starts, stops = (cut[1] + ticks.first).tolist(), (stops + ticks.first).tolist()
            for row in np.flatnonzero(margins.max(axis=1) > -self.slack * bool(hands)).tolist():
                best, each = margins[row].argmax(), np.full(len(self.labels), EXCLUDED)
                np.maximum.at(each, scorer.gestures, margins[row])
                label = self.labels[scorer.gestures[best]]
                yield Match(label, "movement", starts[row], stops[row], float(each.max()), each)
            begun = (beginnings > _BEGUN) & (scorer.hands == hands) & (spans < scorer.ticks[:, 1])
            # Of the beginnings that end together, the longest says it all, and it comes last.
            longest = {(stops[row], output): row for row, output in np.argwhere(begun).tolist()}
            for (_, output), row in longest.items():
                yield Match(self.labels[scorer.gestures[output]], "beginning", starts[row], stops[row], 0.0)
