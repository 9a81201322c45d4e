"""The tracker one frame at a time, in pixels of the source."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array
from handcue.errors import ClipError
from handcue.tracking.superpixel.follower import Follower, Recoveries, Step
from handcue.tracking.superpixel.picture import Picture
from handcue.tracking.superpixel.region import CELLS, HAND, Box
from handcue.video import Frame

SMALLEST_BOX = 5.0  # in the tracker's coordinates; a smaller one is grown
NEEDS_COLOUR = "the video is grey, and the superpixel tracker needs colour"


@dataclass(frozen=True)
class View:
    """What the tracker saw in one frame, for drawing."""

    area: Array  # x, y, width, height of the region searched
    superpixels: Array  # (cells, cells) labels
    confidence: Array  # (cells, cells) -1 for background to 1 for hand


@dataclass(frozen=True)
class Estimate:
    """The hand in one frame."""

    index: int
    time: float
    box: Array | None  # x, y, width, height; None when the hand is not in view
    state: str
    confidence: float
    view: View | None = None

    @classmethod
    def of(cls, step: Step, with_view: bool = False) -> Estimate:
        picture, found = step.picture, step.found
        if found is None:
            return cls(picture.index, picture.time, None, step.state, 0.0)
        view = None
        if with_view:
            area = to_source(Box(found.region.box.centre, found.region.box.size * CELLS / HAND), picture)
            view = View(area, found.region.labels.astype(np.uint8), found.colour.astype(np.float16))
        return cls(
            picture.index, picture.time, to_source(found.box, picture), step.state, found.confidence, view
        )


class SuperpixelTracker:
    """Follows the hand in `box` (x, y, width, height) from `frame` on. The caller owns the loop.

    Starting costs about as much as one frame. It raises ClipError if the frame is grey or the box is
    not in it.
    """

    def __init__(
        self, frame: Frame, box: Sequence[float] | Array, recoveries: Recoveries | None = None
    ) -> None:
        self._picture = Picture.of(frame)
        self._follower = Follower(self._picture, first_box(box, self._picture), recoveries or Recoveries())

    def push(self, frame: Frame) -> Estimate:
        """Follow the hand into the next frame."""
        self._picture = Picture.of(frame, self._picture)
        return Estimate.of(self._follower.push(self._picture))


def first_box(box: Sequence[float] | Array, picture: Picture) -> Box:
    """The part of a user's box that is in the picture, in the tracker's coordinates."""
    values = np.asarray(box, float)
    if values.shape != (4,) or not np.isfinite(values).all() or (values[2:] <= 0).any():
        raise ClipError("a box is four numbers, x, y, width and height, the last two above 0")
    low, high = np.maximum(values[:2], 0), np.minimum(values[:2] + values[2:], picture.source_size)
    if (high <= low).any():
        text = ",".join(f"{value:g}" for value in values)
        raise ClipError("the box {} is outside the {}x{} picture".format(text, *picture.source_size))
    if not picture.has_colour:
        raise ClipError(NEEDS_COLOUR)
    scale = np.divide(picture.size, picture.source_size)
    return Box((low + high) / 2 * scale - 0.5, np.maximum((high - low) * scale, SMALLEST_BOX))


def to_source(box: Box, picture: Picture) -> Array:
    scale = np.divide(picture.source_size, picture.size)
    return np.concatenate([(box.centre + 0.5 - box.size / 2) * scale, box.size * scale])
