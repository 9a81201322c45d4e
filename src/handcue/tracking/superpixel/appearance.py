"""What the hand and its surroundings look like: clusters of superpixel histograms, and a skin colour."""

from dataclasses import dataclass

import cv2
import numpy as np
from numba import njit

from handcue.arrays import Array
from handcue.tracking.superpixel.mean_shift import mean_shift, nearest
from handcue.tracking.superpixel.region import Region
from handcue.tracking.superpixel.slic import sum_by_label

BINS = 8  # for each channel
BIN_WIDTH = 9.0  # the bins cover the colours around skin; the outer ones take all the rest
LOWEST_CR, LOWEST_CB = 108.0, 80.0
LUMA_UNIT = 80.0  # the difference in brightness that counts as 1 between histograms
BANDWIDTH = 0.3
SAMPLES = 8  # frames that the model is trained on; the paper's H
SKIN_SPREAD = 3.0  # standard deviations
SKIN_NOISE = 3.0  # the least standard deviation of skin's Cb and Cr


@njit(cache=True, fastmath=True)
def describe_superpixels(colours: Array, labels: Array) -> Array:
    """(superpixels, 2 * BINS + 1) cumulative histograms of Cr and of Cb, then the mean brightness.

    Cumulative bins with soft edges make a small change of colour a small distance, and a large one large.
    """
    features = np.zeros((labels.max() + 1, 2 * BINS + 1), np.float32)
    counts = np.zeros((len(features), 1), np.float32)
    edges = np.arange(BINS).astype(np.float32)
    none, whole = np.float32(0), np.float32(1)
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            label = labels[y, x]
            red = np.float32((colours[y, x, 1] - LOWEST_CR) / BIN_WIDTH)
            blue = np.float32((colours[y, x, 2] - LOWEST_CB) / BIN_WIDTH)
            for i in range(BINS):
                features[label, i] += min(max(red - edges[i], none), whole)
                features[label, BINS + i] += min(max(blue - edges[i], none), whole)
            features[label, -1] += colours[y, x, 0] / LUMA_UNIT
            counts[label, 0] += 1
    return features / np.maximum(counts, whole)


@dataclass(frozen=True)
class Sample:
    """One frame's superpixels, with the share of the hand and of the background that each covers."""

    features: Array
    hand: Array
    background: Array
    skin: Array  # (2, 3) the mean and covariance of the hand's Cr and Cb, side by side
    confidence: float

    @classmethod
    def of(cls, region: Region, hand: Array, background: Array, confidence: float) -> Sample:
        """`hand` and `background` say how much each cell counts as either."""
        hand, background = (a * region.in_view + 1e-9 for a in (hand, background))
        hand, background = hand / hand.sum(), background / background.sum()
        chroma, weights = region.colours[..., 1:].reshape(-1, 2).astype(float), hand.ravel()
        mean = weights @ chroma
        skin = np.column_stack([mean, (chroma - mean).T * weights @ (chroma - mean)])
        inside, outside = sum_by_label(region.labels, hand), sum_by_label(region.labels, background)
        used = inside + outside > 1e-5
        features = describe_superpixels(region.colours, region.labels)
        return cls(features[used], inside[used], outside[used], skin, confidence)


class Appearance:
    """A bounded store of samples and the model last trained on them."""

    def __init__(self, sample: Sample, weigh_confidence: bool = True) -> None:
        self.samples = [sample]
        self._weigh_confidence = weigh_confidence
        self.train()

    def add(self, sample: Sample) -> None:
        """When the store is full, drop the sample that is oldest and least confident taken together."""
        if len(self.samples) == SAMPLES:
            recency = 1 + np.arange(SAMPLES) / SAMPLES
            confidence = np.array([kept.confidence for kept in self.samples]) if self._weigh_confidence else 1
            del self.samples[int(np.argmin(recency * confidence**2))]
        self.samples.append(sample)

    def train(self) -> None:
        features = np.concatenate([sample.features for sample in self.samples])
        self._centres = mean_shift(features, BANDWIDTH)
        members, distances = nearest(features, self._centres)
        hand = np.bincount(members, np.concatenate([s.hand for s in self.samples]), len(self._centres))
        rest = np.bincount(members, np.concatenate([s.background for s in self.samples]), len(self._centres))
        # Shares rather than areas: the surroundings are eight times the box, and would outvote any hand.
        self._confidences = (hand - rest) / (hand + rest + 1e-3)
        self._radii = np.full(len(self._centres), 2 * BANDWIDTH)  # a lone superpixel has no radius of its own
        np.maximum.at(self._radii, members, distances)
        skin = np.mean([sample.skin for sample in self.samples], 0)
        whiten = np.linalg.cholesky(np.linalg.inv(skin[:, 1:] + SKIN_NOISE**2 * np.eye(2))).T
        self._to_skin = np.column_stack([np.zeros(2), whiten, -whiten @ skin[:, 0]])

    def confidence_map(self, region: Region) -> Array:
        """(cells, cells) from -1, surely background, to 1, surely hand."""
        clusters, distances = nearest(describe_superpixels(region.colours, region.labels), self._centres)
        trust = np.exp(-2 * (distances / self._radii[clusters]) ** 2)
        return (trust * self._confidences[clusters]).astype(np.float32)[region.labels]

    def skin_mask(self, colours: Array) -> Array:
        """Which pixels lie within a Gaussian fitted to this hand's own Cb and Cr."""
        offsets = cv2.transform(colours.astype(np.float32), self._to_skin)
        return offsets[..., 0] ** 2 + offsets[..., 1] ** 2 < SKIN_SPREAD**2
