"""What a tracker found in a clip."""

from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array
from handcue.hands.track import HandTrack


@dataclass(frozen=True)
class Track:
    """Hands through T frames, in pixels of the upright picture. NaN marks a hand that is not there.

    Along the hand axis H, the gesturing hand comes first.
    """

    size: tuple[int, int]  # width, height
    times: Array  # (T,) seconds
    boxes: Array  # (T, H, 4) x, y, width, height
    states: tuple[str, ...]  # (T,) how the tracker followed the first hand in each frame
    confidence: Array  # (T,) 0 to 1, of the first hand
    landmarks: Array | None = None  # (T, H, 21, 2), from trackers that see fingers
    identities: Array | None = None  # (T, H) which hand each box is, or -1; from the same trackers
    hands: tuple[HandTrack, ...] = ()  # those landmarks again, with one track for each hand

    def __post_init__(self) -> None:
        if not len(self.times) == len(self.boxes) == len(self.states) == len(self.confidence):
            raise ValueError("a track needs a time, boxes, a state and a confidence for every frame")

    @property
    def centres(self) -> Array:
        """(T, 2) centre of the gesturing hand."""
        return self.boxes[:, 0, :2] + self.boxes[:, 0, 2:] / 2

    def boxes_at(self, frame: int) -> Array:
        """(hands in view, 4)."""
        boxes = self.boxes[frame]
        return boxes[~np.isnan(boxes[:, 0])]
