"""Everything learnt about one hand, and the most probable place for it in a region."""

from dataclasses import dataclass

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.tracking.superpixel.appearance import Appearance, Sample
from handcue.tracking.superpixel.region import (
    CELLS,
    HAND,
    MIDDLE,
    Box,
    Region,
    best_cell,
    box_means,
    cut_box,
    squared_hands_from,
)
from handcue.tracking.superpixel.slic import mean_by_label
from handcue.tracking.superpixel.templates import PALM, Template

FIRST_FRAMES = 3  # each is sampled, and then the model is trained; the paper's M
SAMPLE_EVERY = 3  # frames; the paper's U
TRAIN_EVERY = 12  # frames; the paper's W
BANK = 5  # templates kept for finding the hand again: the first, and the latest
UNKNOWN_COLOUR = 0.3  # how much like the hand a colour is that the model knows nothing about
SCENERY = 0.25  # how much the hand's colour counts where nothing has changed
LEAST_SKIN, LEAST_MOVING_SKIN = 0.15, 0.04  # shares of a candidate box
SURELY_MOVING = 0.6
RESTING = 0.2  # box sizes; this near the last box, a candidate need not have moved
CHANGE_WEIGHT, TEMPLATE_WEIGHT, TEXTURE_WEIGHT = 1.2, 4.0, 3.0  # beside 1 for the confidence in the box
OUTLINE = 0.35  # a box grows while the cells at its edge are this much like hand, relative to its palm
SIDES = np.array([HAND - 2, HAND, HAND + 2])
SCALE_RANGE = (0.6, 1.7)  # of the first box

_FITTING = (slice(HAND // 2, -(HAND // 2)),) * 2  # the cells whose box lies wholly in the region
_LOG_PRIOR = -0.4 * squared_hands_from(MIDDLE)[_FITTING]


@dataclass(frozen=True)
class Finding:
    """The best box in one region, with the maps behind it."""

    region: Region
    colour: Array  # -1 to 1: the confidence map
    moving: Array  # 0 to 1: not scenery
    hand: Array  # 0 to 1: both together
    cell: Array
    box: Box
    score: float
    confidence: float  # the score against this hand's usual one, at most 1
    texture: float  # 0 to 1: how well the palm kept its texture


class HandModel:
    """The appearance model, a running template, a bank of older ones, and the way the hand points."""

    def __init__(self, region: Region, limb: Array | None = None, weigh_confidence: bool = True) -> None:
        """Learn the hand in the middle of `region`. `limb` marks hand and forearm, where they are known."""
        away = squared_hands_from(MIDDLE)
        if limb is None:
            sample = Sample.of(region, np.exp(-away / (2 * 0.22**2)), away > 0.6**2, 1.0)
        else:
            limb = region.sample(limb.astype(np.float32))
            sample = Sample.of(region, _core(away) * (limb + 0.1), (1 - limb) * (away > 0.5**2), 1.0)
        self.appearance = Appearance(sample, weigh_confidence)
        hand = _likeness(self.appearance.confidence_map(region))
        self.template = Template.cut(region, hand, MIDDLE)
        self.bank = [self.template]
        self._first_size = region.box.size
        self._usual_score = 0.8 * float(cut_box(hand, MIDDLE).mean()) + 1e-3
        self.heading = _heading(hand, MIDDLE)
        self._rigidity = 0.7  # a hand that holds its pose can be followed by its texture; others cannot
        self._lessons = 0  # the frames learnt from so far

    def locate(self, region: Region, foreground: Array, last: Box, speed: float = 0.0) -> Finding:
        """The maximum a posteriori box, among all that fit in the region.

        `speed`, 0 to 1, is how fast the hand was going. The faster, the more a box must have just changed,
        which tells the hand from a swaying face.
        """
        colour = self.appearance.confidence_map(region)
        apart, changed = cv2.split(region.sample(foreground))
        moving = mean_by_label(region.labels, apart).astype(np.float32)[region.labels]
        hand = _likeness(colour) * (SCENERY + (1 - SCENERY) * np.minimum(moving / SURELY_MOVING, 1))
        skin = self.appearance.skin_mask(region.colours)
        resting = squared_hands_from(region.cell_of(last.centre)) < RESTING**2
        candidates = (is_candidate(skin, skin * moving, HAND) | resting) & region.in_view
        just_changed = CHANGE_WEIGHT * speed * box_means(hand * changed)
        likelihood = self._likelihood(hand, region.in_view) + just_changed
        texture = self.template.correlation(region.colours)
        posterior = (
            likelihood[_FITTING] / max(self._usual_score, 0.1)
            + TEMPLATE_WEIGHT * self.template.similarity(region.colours)
            + TEXTURE_WEIGHT * self._rigidity**2 * texture
            + _LOG_PRIOR
        )
        best = best_cell(posterior, candidates[_FITTING])
        cell = MIDDLE if best is None else best + HAND // 2
        score = float(cut_box(hand, cell).mean())
        box = region.box_at(cell, self._growth(hand, cell, region.box))
        kept_texture = float(cut_box(texture, cell - HAND // 2, 3).max())
        confidence = min(1.0, score / self._usual_score)
        return Finding(region, colour, moving, hand, cell, box, score, confidence, kept_texture)

    def resemblance(self, region: Region) -> float:
        """0 to 1: how like one of the bank's templates, in colour and texture, the region's own box is."""
        trim = HAND - 4  # leaves four cells of play on each side
        colours = region.colours[trim:-trim, trim:-trim]
        return max(
            float((each.similarity(colours) + each.correlation(colours)).max()) / 2 for each in self.bank
        )

    def learn(self, found: Finding, travelling: bool) -> None:
        """Take in a frame. Only a hand that is `travelling` is surely no scenery, and may join the bank."""
        self._lessons += 1
        if travelling:
            self._rigidity += 0.08 * (found.texture - self._rigidity)
        self._usual_score += 0.1 * (found.score - self._usual_score)
        self.heading += 0.2 * (_heading(found.hand, found.cell) - self.heading)
        seen = Template.cut(found.region, found.hand, found.cell)
        self.template = self.template.blend(seen, 0.15)
        if self._lessons <= FIRST_FRAMES or self._lessons % SAMPLE_EVERY == 0:
            self.appearance.add(_sample(found))
        if self._lessons == FIRST_FRAMES or self._lessons % TRAIN_EVERY == 0:
            self.appearance.train()
        if travelling and found.confidence > 0.85 and self._lessons % (2 * SAMPLE_EVERY) == 0:
            self.bank = [self.bank[0], *self.bank[1:][2 - BANK :], seen]

    def expect_less(self) -> None:
        """Lower the usual score after a poor frame, so that a lasting change of light is learnt."""
        self._usual_score = max(0.96 * self._usual_score, 0.05)

    def relearn(self, findings: list[Finding]) -> None:
        """Forget what was learnt while on the wrong object, and train on these frames alone."""
        self.appearance.samples = []
        for found in findings:
            self.appearance.add(_sample(found))
        self.appearance.train()
        self.template = Template.cut(found.region, found.hand, found.cell)

    def _likelihood(self, hand: Array, in_view: Array) -> Array:
        """Confidence in each box, less that in the box beyond the fingertips, so the forearm scores low."""
        inside = box_means(hand)
        sureness = float(np.hypot(*self.heading))
        across, down = self.heading / max(sureness, 1e-6) * 0.8 * HAND
        beyond = cv2.warpAffine(inside * in_view, np.array([[1, 0, -across], [0, 1, -down]]), (CELLS, CELLS))
        return (inside + box_means(hand, PALM)) / 2 - min(1.0, sureness / 0.4) * beyond

    def _growth(self, hand: Array, cell: Array, last: Box) -> float:
        """Of three sizes, a step towards the one that holds the most hand and the least else."""
        patch = cut_box(hand, cell, SIDES[-1])
        middle = (SIDES[-1] - PALM) // 2
        patch = patch / (patch[middle:-middle, middle:-middle].mean() + 1e-3) - OUTLINE
        held = np.array([patch[2:-2, 2:-2].sum(), patch[1:-1, 1:-1].sum(), patch.sum()]) / HAND**2
        scale = float(last.size[0] / self._first_size[0])
        # Gaussian around the last size, and more loosely around the first, which stops a slow drift.
        prior = 0.3 * np.log(scale * SIDES / HAND) ** 2 + np.log(SIDES / HAND) ** 2
        wanted = scale * (SIDES[np.argmax(held - prior)] / HAND) ** 0.2
        return float(min(max(wanted, SCALE_RANGE[0]), SCALE_RANGE[1])) / scale


def is_candidate(skin: Array, moving_skin: Array, side: int) -> Array:
    """Whether the box around each cell holds enough skin, and enough of it has moved."""
    return (box_means(skin, side) > LEAST_SKIN) & (box_means(moving_skin, side) > LEAST_MOVING_SKIN)


def _likeness(colour: Array) -> Array:
    return np.maximum(UNKNOWN_COLOUR + (1 - UNKNOWN_COLOUR) * colour, 0)


def _core(away: Array) -> Array:
    return np.exp(-away / (2 * 0.3**2)) * (away < 0.6**2)


def _sample(found: Finding) -> Sample:
    """A box holds scenery too, and the forearm outside it is no background: motion tells them apart."""
    away = squared_hands_from(found.cell)
    hand = _core(away) * (found.moving + 0.15) * (np.maximum(found.colour, 0) + 0.3)
    background = (away > 0.55**2) * (1 - 0.8 * found.moving * (found.colour > 0))
    return Sample.of(found.region, hand, background, found.confidence)


def _heading(hand: Array, cell: Array) -> Array:
    """Which way the hand points: away from the forearm in the ring around it. Short if there is none."""
    away = squared_hands_from(cell)
    ring = hand * ((away > 0.6**2) & (away < 1.1**2))
    across, down = cell[:, None] - np.arange(CELLS)
    return (
        np.array([ring.sum(0) @ across, ring.sum(1) @ down]) / (0.85 * HAND) / (ring.sum() + 0.05 * HAND**2)
    )
