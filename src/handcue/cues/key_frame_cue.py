"""What the cues of the key-frame method share: they read a short stack of frames, once."""

from abc import abstractmethod
from dataclasses import dataclass

import cv2
import numpy as np

from handcue.arrays import Array, Arrays
from handcue.cues.cue import Cue

WORKING_SIDE = 160
SHORTEST_SIDE = 16


@dataclass
class KeyFrameCue(Cue):
    """A cue whose vectors have unit length, or are zero where the frames show nothing."""

    slots: int = 5  # N. Frames beyond that many are pooled into N spans of time.
    words: int = 64  # D, for the cues that have a vocabulary

    @abstractmethod
    def extract(self, frames: Array) -> Arrays:
        """This cue's part of the observation, from uint8 RGB (T, height, width, 3) with T >= `slots`."""

    @abstractmethod
    def describe(self, observation: Arrays, learnt: Arrays) -> Array: ...

    def slot_of(self, frame: Array, frames: int) -> Array:
        """The span of time, from 0 to `slots` - 1, of each frame number."""
        return frame * self.slots // frames


class HistogramCue(KeyFrameCue):
    """A cue that needs no vocabulary: its own histograms are the vector."""

    @abstractmethod
    def histograms(self, frames: Array) -> Array:
        """(parts, bins), not negative. Every part counts the same."""

    def extract(self, frames: Array) -> Arrays:
        return {self.name: root_histograms(self.histograms(frames)).astype(np.float16)}

    def describe(self, observation: Arrays, learnt: Arrays) -> Array:
        return observation[self.name].astype(np.float32)

    def pool(self, per_frame: list[Array]) -> Array:
        """One histogram a frame to (slots, bins)."""
        slots = self.slot_of(np.arange(len(per_frame)), len(per_frame))
        return np.add.reduceat(np.array(per_frame), np.searchsorted(slots, range(self.slots)))


def root_histograms(histograms: Array) -> Array:
    """(parts, bins) to one vector whose dot products are the Hellinger kernel."""
    shares = histograms / np.maximum(histograms.sum(axis=1, keepdims=True), 1e-12)
    return np.sqrt(shares / len(histograms)).astype(np.float32).ravel()


def unit_rows(rows: Array) -> Array:
    """Rows scaled to length 1; zero rows stay zero."""
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)


def grid_histogram(codes: Array, bins: int, cells: int, weights: Array | None = None) -> Array:
    """(cells * cells * bins,) counts of a picture of codes in each cell of a square grid, row by row."""
    rows, columns = (np.arange(side) * cells // side for side in codes.shape)
    entries = (rows[:, None] * cells + columns) * bins + codes
    return np.bincount(entries.ravel(), None if weights is None else weights.ravel(), cells * cells * bins)


def rescale(frames: Array, longest: int = WORKING_SIDE) -> Array:
    """Frames enlarged or shrunk to one size, so that clips of any resolution can be compared."""
    scale = longest / max(frames.shape[1:3])
    size = [max(SHORTEST_SIDE, round(side * scale)) for side in (frames.shape[2], frames.shape[1])]
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.stack([cv2.resize(frame, size, interpolation=method) for frame in frames])


def grey_volume(frames: Array, longest: int = WORKING_SIDE) -> Array:
    """RGB frames to rescaled uint8 (T, height, width)."""
    return rescale(np.stack([cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in frames]), longest)


def change_map(volume: Array) -> Array:
    """(T, height, width) how far each neighbourhood is from its mean over time, in grey levels."""
    side = max(volume.shape[1:]) // 16
    change = np.abs(volume - volume.mean(axis=0, dtype=np.float32))
    return np.stack([cv2.blur(frame, (side, side)) for frame in change])
