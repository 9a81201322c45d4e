"""The default method: landmarks on key frames, a tracked path and coarse motion, fused."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from handcue.arrays import Array, Arrays
from handcue.cues.auto import path, scene, shape
from handcue.cues.auto.cue import WindowCue
from handcue.cues.auto.timeline import Timeline
from handcue.cues.auto.windows import Windows
from handcue.cues.cue import Observation
from handcue.learning.alignment import aligned_weights
from handcue.learning.fusion import Fusion, similarities, typical_distances
from handcue.recognizer.recipes.recipe import Recipe
from handcue.tracking.landmarks.networks import networks_digest
from handcue.tracking.observer import observe
from handcue.video import Clip

# Each cue with its weight before any evidence, which is all there is with one clip a gesture.
_CUES: dict[WindowCue, float] = {
    shape.Fingers(): 1.3,
    shape.Pose(): 1.2,
    shape.PoseChange(): 0.7,
    shape.Facing(): 1,
    path.Path(): 0.6,
    path.Directions(): 0.5,
    path.Amount(): 1,
    path.Circling(): 1.2,
    scene.Flow(): 1.2,
    scene.LocalFlow(): 1.2,
    scene.Appearance(): 2.0,
}
_NARROWNESS = 2.3
_SHRINK = 0.4
_COST = 15.0


@dataclass(frozen=True)
class Auto(Recipe):
    name: ClassVar[str] = "auto"
    observer_version: ClassVar[int] = 1
    least_squares: ClassVar[bool] = True

    # Whether only the hand's path counts, and not its shape, as for the built-in gestures.
    path_only: bool = False

    @property
    def observer(self) -> str:
        return f"{super().observer} {networks_digest()}"

    def observe(self, clip: Clip, fps: float) -> Observation:
        return observe(clip, fps)

    def cues(self) -> list[WindowCue]:
        return [cue for cue in _CUES if not self.path_only or isinstance(cue, path.Path | path.Directions)]

    def describe(self, observation: Observation, learnt: Sequence[Arrays]) -> list[Array | None]:
        whole = Windows(Timeline(observation))
        return [cue.describe_windows(whole)[0] for cue in self.cues()]

    def weigh(self, distances: Array, labels: Array) -> Fusion:
        gammas = _NARROWNESS / (typical_distances(distances) + [cue.spread / 2 for cue in self.cues()])
        prior = np.array([_CUES[cue] for cue in self.cues()], float)
        prior /= prior.sum()
        return Fusion(aligned_weights(similarities(distances, gammas), labels, prior, _SHRINK), gammas, _COST)

    def is_blank(self, observation: Observation) -> bool:
        return not len(observation["key.time"]) and not scene.shows_motion(Windows(Timeline(observation)))[0]

    def doubt(self, observation: Observation) -> str | None:
        no_hand = None if len(observation["key.time"]) else "no hand was seen in it"
        return super().doubt(observation) or no_hand
