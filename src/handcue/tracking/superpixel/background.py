"""What the scene looks like without the hand, so that a still face or a wooden door counts for less."""

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.tracking.superpixel.picture import Picture
from handcue.tracking.superpixel.region import Box

RATE = 0.3  # how fast a change becomes scenery, per frame
RATE_UNDER_HAND = 0.005
FOREARM = 4.0  # box sizes
COVER = 1.5  # times the box: fingers reach beyond it


class Background:
    """A running mean of the pictures that follows the camera and leaves out the hand."""

    def __init__(self, picture: Picture, covered: Array, empty: Array | None = None) -> None:
        self._picture = self._first = picture
        self._empty = empty
        self._colours = picture.colours.astype(np.float32)
        self._unseen = covered * np.float32(0.5)  # behind the hand from the start
        if empty is not None:
            self._colours, self._unseen = empty.copy(), np.zeros_like(self._unseen)

    def foreground(self, picture: Picture) -> Array:
        """Move on to `picture`; (height, width, 2) how surely each pixel is no scenery, and has just changed."""
        stirring = picture.change_from(picture.align(self._picture.colours, self._picture))
        self._colours = picture.align(self._colours, self._picture)
        self._picture = picture
        apart = np.maximum(picture.change_from(self._colours), self._unseen)
        if self._empty is not None:
            apart = np.minimum(apart, picture.change_from(picture.align(self._empty, self._first)))
        return cv2.merge([apart, stirring])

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
        wrist, reach = hand.centre, COVER * hand.size / 2
        cv2.rectangle(
            covered, (wrist - reach).round().astype(int), (wrist + reach).round().astype(int), 1, -1
        )
        if (sureness := np.hypot(*heading)) > 0.2:
            elbow = wrist - FOREARM * hand.size * heading / sureness
            cv2.line(
                covered,
                wrist.round().astype(int),
                elbow.round().astype(int),
                1,
                max(1, round(hand.size.min())),
            )
    return covered
