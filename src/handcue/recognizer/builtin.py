"""Gestures that work with no training. `python -m fitting` makes their detectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from handcue.datasets.labels import Label
from handcue.detection.decoder import Detection, gestures_in
from handcue.detection.detector import Detector
from handcue.detection.stored import detector_from_arrays, shipped
from handcue.detection.takes import take_of
from handcue.hands.observation import Observation
from handcue.recognizer.prediction import ACCEPT, Prediction
from handcue.threads import one_thread

BUILT_IN: dict[str, tuple[str, ...]] = {
    "gestures": ("clockwise", "counterclockwise", "down", "left", "right", "up"),
    "digits": tuple("0123456789"),
    "poses": ("call", "fist", "ok", "palm", "point", "rock", "thumbs_down", "thumbs_up", "victory"),
}
_SECOND_LOOK = 7.0  # logits by which thresholds are lowered to find the nearest gesture of a rejected clip
_WHOLE_CLIP = 6.0  # the weight of a whole clip's likeness beside the merit of what fired in it


@dataclass(frozen=True)
class BuiltIn:
    name: str
    detector: Detector

    @property
    def gestures(self) -> Sequence[Label]:
        return self.detector.labels

    @one_thread()
    def predict(self, observations: Sequence[Observation]) -> list[Prediction]:
        return [self._prediction(observation) for observation in observations]

    def _prediction(self, observation: Observation) -> Prediction:
        if found := gestures_in(self.detector, observation):
            surest = max(found, key=lambda detection: detection.merit)
            return Prediction.of(self._shares(found, observation), surest.confidence, len(found))
        near = gestures_in(self.detector, observation, _SECOND_LOOK)
        nearness = max((detection.candidate.match.margin for detection in near), default=0) / _SECOND_LOOK
        return Prediction.of(self._shares(near, observation), 0.9 * ACCEPT * min(nearness, 1) ** 2)

    def _shares(self, detections: Sequence[Detection], observation: Observation) -> dict[Label, float]:
        merits = np.zeros(len(self.gestures))
        for detection in detections:
            number = self.gestures.index(detection.label)
            merits[number] = max(merits[number], detection.merit)
        if self.detector.verifier and (take := take_of(observation, 0)).hands:
            # A clip is known to be whole, so a digit is not taken for the one that it begins with.
            merits += _WHOLE_CLIP * self.detector.verifier.support(take.ticks, None, *take.core)
        votes = np.exp(merits - merits.max())
        return dict(zip(self.gestures, (votes / votes.sum()).tolist(), strict=True))


@cache
def built_in(name: str) -> BuiltIn:
    return BuiltIn(name, detector_from_arrays(BUILT_IN[name], shipped(name)))
