"""What the scene looks like without the hand, so that a still face or a wooden door counts for less."""

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.tracking.superpixel.picture import Picture
from handcue.tracking.superpixel.region import Box

RATE = 0.3  # how fast a change becomes scenery, per frame
RATE_UNDER_HAND = 0.005
UNSEEN = 0.5  # the foreground where the limb has hidden the scenery from the start
FOREARM = 4.0  # box sizes
COVER = 1.5  # times the box: fingers reach beyond it


class Background:
    """A running mean of the pictures that follows the camera and leaves out the hand."""

    def __init__(self, picture: Picture, covered: Array, empty: Array | None = None) -> None:
        """`covered` marks the limb in `picture`; `empty` is the same view without it, if that is known."""
        self._picture = self._first = picture
        self._empty = empty
        self._colours = (picture.colours if empty is None else empty).astype(np.float32)
        self._unseen = covered * np.float32(UNSEEN if empty is None else 0)

    def foreground(self, picture: Picture) -> Array:
        """Move on to `picture`. (height, width, 2): how surely a pixel is no scenery, and just changed."""
        changed = picture.change_from(picture.align(self._picture.colours, self._picture))
        self._colours = picture.align(self._colours, self._picture)
        self._picture = picture
        apart = np.maximum(picture.change_from(self._colours), self._unseen)
        if self._empty is not None:
            apart = np.minimum(apart, picture.change_from(picture.align(self._empty, self._first)))
        return cv2.merge([apart, changed])

    def learn(self, covered: Array) -> None:
        """Take in the picture last given to `foreground`."""
        colours = self._picture.colours
        cv2.accumulateWeighted(colours, self._colours, RATE, 1 - covered)
        cv2.accumulateWeighted(colours, self._colours, RATE_UNDER_HAND, covered)
        if self._unseen.any():
            cv2.accumulateWeighted(colours, self._colours, 1, ((self._unseen > 0) > covered).view(np.uint8))
            self._unseen *= covered


def limb_cover(picture: Picture, hand: Box | None, heading: Array) -> Array:
    """(height, width) uint8: 1 under a hand that points along `heading`, and under its forearm."""
    covered = np.zeros(picture.grey.shape, np.uint8)
    if hand is not None:
        reach = COVER * hand.size / 2
        cv2.rectangle(covered, _pixel(hand.centre - reach), _pixel(hand.centre + reach), 1, -1)
        if (sureness := np.hypot(*heading)) > 0.2:
            elbow = hand.centre - FOREARM * hand.size * heading / sureness
            cv2.line(covered, _pixel(hand.centre), _pixel(elbow), 1, max(1, round(hand.size.min())))
    return covered


def _pixel(point: Array) -> list[int]:
    return point.round().astype(int).tolist()
