"""SIFT 3D (Scovanner et al. 2007): directions of the space-time gradient around random points of a volume."""

from functools import cache
from itertools import combinations

import cv2
import numpy as np
from numba import njit

from handcue.arrays import Array
from handcue.cues.bag_cue import CHANGE_POWER, BagCue, LocalFeatures
from handcue.cues.key_frame_cue import unit_rows

FACES = 80
CELL = 8  # pixels along a cell's side; in time it spans the point's frame and one neighbour
# Key frames lie far apart. At full weight, nearly every gradient on a hand would point along time.
TIME_WEIGHT = 0.2


def sift3d(volume: Array, count: int = 200, seed: int = 0) -> list[LocalFeatures]:
    """For each frame of a grey (T, height, width), its share of `count` points with (P, 640) descriptors.

    Descriptors are upright, since direction tells gestures apart, and rooted like rootSIFT. A point in a
    flat region has a zero descriptor.
    """
    gradient = _gradient(volume)
    strength = np.sqrt(np.einsum("...i,...i", gradient, gradient))
    face = np.stack([(frame @ _face_directions().T).argmax(axis=-1) for frame in gradient])
    random = np.random.default_rng(seed)
    features = []
    shares = np.bincount(np.arange(count) * len(volume) // count, minlength=len(volume))
    for frame, share in enumerate(shares.tolist()):
        points = _draw_points(np.abs(gradient[frame, ..., 0]), share, random)
        rooted = unit_rows(np.sqrt(_histograms(face, strength, frame, points)))
        features.append(LocalFeatures(points, unit_rows(np.minimum(rooted, 0.2))))
    return features


def _gradient(volume: Array) -> Array:
    """(T, height, width, 3) along t, y and x."""
    smooth = np.stack([cv2.GaussianBlur(frame.astype(np.float32), (0, 0), 1) for frame in volume])
    padded = np.pad(smooth, 1, "edge")
    along_t = TIME_WEIGHT * (padded[2:, 1:-1, 1:-1] - padded[:-2, 1:-1, 1:-1])
    along_y = padded[1:-1, 2:, 1:-1] - padded[1:-1, :-2, 1:-1]
    along_x = padded[1:-1, 1:-1, 2:] - padded[1:-1, 1:-1, :-2]
    return np.stack([along_t, along_y, along_x], axis=-1)


def _draw_points(change: Array, count: int, random: np.random.Generator) -> Array:
    """(count, 2) x, y, likelier where the frame changes. The paper's even chances mostly hit the room."""
    chances = np.cumsum((change + 1e-3) ** CHANGE_POWER, dtype=np.float64)
    one_in_each_stratum = (np.arange(count) + random.random(count)) / max(count, 1)
    y, x = np.divmod(np.searchsorted(chances, one_in_each_stratum * chances[-1]), change.shape[1])
    return np.column_stack([x, y])


@cache
def _face_directions() -> Array:
    """(80, 3) unit vectors to the faces of an icosahedron whose triangles are each cut in four."""
    golden = (1 + 5**0.5) / 2
    corners = [np.roll([0, a, b], turn) for a in (1, -1) for b in (golden, -golden) for turn in range(3)]
    centres = []
    for a, b, c in combinations(unit_rows(np.array(corners)), 3):
        if min(a @ b, b @ c, c @ a) > 0:  # three neighbours
            ab, bc, ca = unit_rows(np.array([a + b, b + c, c + a]))
            centres += [a + ab + ca, b + ab + bc, c + bc + ca, ab + bc + ca]
    return unit_rows(np.array(centres)).astype(np.float32)


@njit(cache=True)
def _histograms(face: Array, strength: Array, frame: int, points: Array) -> Array:
    """(P, 640): the strength that points at each face, in 2x2x2 cells under a Gaussian window."""
    frames, height, width = face.shape
    cells = np.zeros((len(points), 2, 2, 2, FACES), np.float32)
    bell = np.exp(-((np.arange(2 * CELL) - CELL + 0.5) ** 2) / (2 * CELL**2))
    for point in range(len(points)):
        left, top = points[point, 0] - CELL, points[point, 1] - CELL
        for half in range(2):
            for t in range(max(0, frame + half - 1), min(frames, frame + half + 1)):
                for y in range(max(0, top), min(height, top + 2 * CELL)):
                    for x in range(max(0, left), min(width, left + 2 * CELL)):
                        amount = strength[t, y, x] * bell[y - top] * bell[x - left]
                        cells[point, half, (y - top) // CELL, (x - left) // CELL, face[t, y, x]] += amount
    return cells.reshape(len(points), 8 * FACES)


class Sift3d(BagCue):
    name = "sift3d"
    side = 64

    def features(self, volume: Array) -> list[LocalFeatures]:
        return sift3d(volume)

    def votes(self, volume: Array, frame: Array, points: Array) -> Array:
        return np.ones(len(points))  # the points already favour change
