"""The path of the hand as a B-spline through a fixed number of points (Zhu and Pun, section 4)."""

from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array, Arrays
from handcue.cues.cue import Cue
from handcue.hands.paths import along, arc_length

NORMALISATIONS = ("stroke", "frame")
POINTS = 64
DENSE = 512  # spline samples from which lengths along the path are measured
TREMOR = 0.02  # of the stroke's extent: a shorter step is a resting hand, not part of the shape
SMOOTHING = 0.01  # of the stroke's extent: how far the spline may typically pass from a point
DIRECTION_WEIGHT = 0.2
INK_WEIGHT = 6.0  # about as much as positions and directions together
INK_GRID, INK_SLANTS = 5, 4


@dataclass
class Trajectory(Cue):
    """Reads `path`, (n, 2) points in order, and `frame_size`, the width and height they lie in.

    "stroke" keeps only the shape: centred, scaled by its own extent, evenly spaced, with directions
    and a coarse picture of the line.
    "frame" is the paper's: evenly timed positions, divided by the frame's size.
    """

    normalisation: str = "stroke"
    name = "trajectory"

    def describe(self, observation: Arrays, learnt: Arrays) -> Array | None:
        path = observation["path"].astype(float)
        if extent(path) == 0:
            return None
        if self.normalisation == "frame":
            return (_spline(path, np.arange(len(path)), POINTS) / observation["frame_size"]).ravel()
        points = _evenly_spaced(path)
        points /= extent(points)
        directions = np.gradient(points, axis=0)
        directions /= np.linalg.norm(directions, axis=1, keepdims=True) + 1e-9
        parts = points - points.mean(0), DIRECTION_WEIGHT * directions, INK_WEIGHT * _ink(points, directions)
        return np.concatenate([part.ravel() for part in parts])


def extent(path: Array) -> float:
    """The longer side of the box around a path; 0 for an empty one."""
    return float(np.ptp(path, axis=0).max()) if len(path) else 0.0


def _evenly_spaced(path: Array) -> Array:
    """POINTS points at equal distances along the stroke, however its speed varied."""
    path = (path - path[0]) / extent(path)
    kept = [path[0]]
    for point in path[1:]:
        if np.hypot(*(point - kept[-1])) >= TREMOR:
            kept.append(point)
    dense = _spline(np.array(kept), arc_length(np.array(kept)), DENSE)
    return along(dense, np.linspace(0, 1, POINTS))


def _ink(points: Array, directions: Array) -> Array:
    """How much line of each slant lies in each cell of a grid, scaled to length 1.

    It knows no order, so it matches a shape that someone starts elsewhere or draws the other way round.
    """
    cells = (points - (points.min(0) + points.max(0)) / 2 + 0.5) * (INK_GRID - 1)
    nearness = np.exp(-0.5 * ((cells[..., None] - np.arange(INK_GRID)) / 0.6) ** 2)
    angles = np.arctan2(directions[:, 1:], directions[:, :1]) - np.arange(INK_SLANTS) * np.pi / INK_SLANTS
    slants = np.maximum(np.cos(2 * angles), 0) ** 2
    ink = np.sqrt(np.einsum("ni,nj,nk->ijk", nearness[:, 0], nearness[:, 1], slants))
    return ink / np.linalg.norm(ink)


def _spline(path: Array, parameter: Array, count: int) -> Array:
    """`count` even samples of a smoothing B-spline, cubic where there are points enough."""
    from scipy.interpolate import splev, splprep

    tolerance = len(path) * (SMOOTHING * extent(path)) ** 2
    # With full_output, a tolerance that cannot be met gives the nearest spline and no warning.
    (spline, _), *_ = splprep(path.T, u=parameter, k=min(3, len(path) - 1), s=tolerance, full_output=True)
    return np.stack(splev(np.linspace(parameter[0], parameter[-1], count), spline), 1)
