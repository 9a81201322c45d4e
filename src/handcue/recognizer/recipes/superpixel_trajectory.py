"""Zhu and Pun (2014): the path of a superpixel-tracked hand, classified by an RBF SVM."""

from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar

import numpy as np

from handcue.arrays import Array, Arrays
from handcue.cues.trajectory import NORMALISATIONS, Trajectory, extent
from handcue.errors import ClipError, HandcueError
from handcue.learning.fusion import Fusion, typical_distances
from handcue.learning.svm import cross_validate
from handcue.recognizer.recipes.recipe import Recipe
from handcue.tracking import Track
from handcue.video import Clip

# The grid, best guess first: few examples give many ties. Gamma is per typical squared distance.
COSTS = (10.0, 100.0, 1.0)
GAMMAS = (1.0, 0.5, 2.0, 0.25, 4.0)
FOLDS = 3
LEAST_TRAVEL = 0.25  # hand sizes; a shorter path is a hand at rest


@dataclass(frozen=True)
class SuperpixelTrajectory(Recipe[Arrays]):
    """The options of `--method superpixel-trajectory`. `normalisation` is "stroke" or "frame".

    A clip may also be the (n, 2) points of another tracker, in order, with NaN where it had none.
    """

    name: ClassVar[str] = "superpixel-trajectory"
    observer_version: ClassVar[int] = 1
    fit_options: ClassVar[tuple[str, ...]] = ("normalisation",)

    normalisation: str = "stroke"

    def __post_init__(self) -> None:
        if self.normalisation not in NORMALISATIONS:
            choices = ", ".join(NORMALISATIONS)
            raise HandcueError(f"unknown normalisation {self.normalisation!r}: choose from {choices}")

    def observe(self, clip: Clip, fps: float) -> Arrays:
        if _is_points(clip):
            return _observe_points(clip)
        from handcue.tracking.superpixel import track_superpixels

        return observe_track(track_superpixels(clip, fps=fps))

    def cues(self) -> list[Trajectory]:
        return [Trajectory(self.normalisation)]

    def weigh(self, distances: Array, labels: Array) -> Fusion:
        typical = typical_distances(distances)
        grid = [Fusion(np.ones(1), gamma / typical, cost) for cost, gamma in product(COSTS, GAMMAS)]
        return max(grid, key=lambda each: cross_validate(each.kernel(distances), labels, each.cost, FOLDS))

    def is_blank(self, observation: Arrays) -> bool:
        return extent(observation["path"]) <= LEAST_TRAVEL * observation["hand_size"].item()

    def doubt(self, observation: Arrays) -> str | None:
        return "no hand travels in it" if self.is_blank(observation) else None


def observe_track(track: Track) -> Arrays:
    """The path of any tracker's gesturing hand."""
    seen = ~np.isnan(track.centres[:, 0])
    return _observation(track.centres[seen], track.size, track.boxes[seen, 0, 2:].mean() if seen.any() else 0)


def _is_points(clip: Any) -> bool:
    """Frames have at least two axes each; points have one."""
    if isinstance(clip, np.ndarray):
        return clip.ndim == 2
    return isinstance(clip, list | tuple) and len(clip) > 0 and all(map(_is_row, clip))


def _is_row(item: Any) -> bool:
    return isinstance(item, list | tuple | np.ndarray) and all(np.isscalar(value) for value in item)


def _observe_points(clip: Any) -> Arrays:
    try:
        points = np.asarray(clip, float)
    except ValueError:
        raise ClipError("array of points: each must be two numbers, x and y") from None
    if points.shape[1] != 2:
        raise ClipError(f"array of points: its shape must be (n, 2), not {points.shape}")
    return _observation(points[np.isfinite(points).all(1)], (1, 1), 0)


def _observation(path: Array, frame_size: tuple[int, int], hand_size: float) -> Arrays:
    return {
        "path": path,
        "frame_size": np.array(frame_size, float),
        "hand_size": np.array([hand_size], float),
    }
