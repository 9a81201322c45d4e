"""The default method: landmarks on key frames, a tracked path and coarse motion, fused."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from handcue.arrays import Array, Arrays
from handcue.cues.auto import HAND_CUES, SCENE_CUES
from handcue.cues.auto.activity import without_idle_ends
from handcue.cues.auto.cue import TimelineCue
from handcue.cues.auto.timeline import Timeline
from handcue.hands.observation import Observation
from handcue.hands.pairing import find_performer
from handcue.learning.alignment import aligned_weights
from handcue.learning.fusion import Fusion, similarities, typical_distances
from handcue.recognizer.recipes.recipe import Recipe
from handcue.tracking.landmarks.networks import networks_digest
from handcue.tracking.observer import observe
from handcue.video import Clip

_CUES = HAND_CUES | SCENE_CUES
_NARROWNESS = 2.3
_SHRINK = 0.25
_COST = 30.0
_LEAST_TRAVEL = 0.03  # of the picture, by the scene's motion; less is noise, light or a shaking camera


@dataclass(frozen=True)
class Auto(Recipe[Observation]):
    name: ClassVar[str] = "auto"
    observer_version: ClassVar[int] = 2
    least_squares: ClassVar[bool] = True
    reads_landmarks: ClassVar[bool] = True

    @property
    def observer(self) -> str:
        return f"{super().observer} {networks_digest()}"

    def observe(self, clip: Clip, fps: float) -> Observation:
        return observe(clip, fps)

    def to_arrays(self, observation: Observation) -> Arrays:
        return observation.to_arrays()

    def from_arrays(self, arrays: Arrays) -> Observation:
        return Observation.from_arrays(arrays)

    def cues(self) -> list[TimelineCue]:
        return list(_CUES)

    def measure(self, observation: Observation) -> list[Any]:
        observation = without_idle_ends(observation)
        timeline = Timeline(observation, find_performer(observation.hands))
        return [cue.measure(timeline) for cue in _CUES]

    def prior_weights(self) -> Array:
        return np.array(list(_CUES.values()))

    def weigh(self, distances: Array, labels: Array) -> Fusion:
        gammas = _NARROWNESS / (typical_distances(distances) + [cue.spread / 2 for cue in _CUES])
        prior = self.prior_weights() * ~np.isnan(distances).all(axis=(1, 2))
        weights = aligned_weights(similarities(distances, gammas), labels, prior / prior.sum(), _SHRINK)
        return Fusion(weights, gammas, _COST)

    def is_blank(self, observation: Observation) -> bool:
        travel = np.hypot(*observation.scene.shifts.astype(np.float32).T).sum()
        return not observation.hands and bool(travel <= _LEAST_TRAVEL)

    def doubt(self, observation: Observation) -> str | None:
        if observation.hands:
            return None
        return "no hand was seen in it" + (", and nothing moves" if self.is_blank(observation) else "")
