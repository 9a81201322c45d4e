"""All the gestures that a recogniser knows: taught ones, built-in ones, or those of several models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from handcue.datasets.labels import NONE, Label
from handcue.detection.detector import Detector
from handcue.detection.thresholds import leeway
from handcue.errors import HandcueError
from handcue.recognizer.builtin import BuiltIn
from handcue.recognizer.model import Example, Model
from handcue.recognizer.prediction import Prediction
from handcue.recognizer.recipes import Recipe, make_recipe
from handcue.recognizer.veto import Veto, vetoed

TOO_ORDINARY = 3.0  # expected false events an hour, from which a gesture makes a poor command


@dataclass(frozen=True)
class Vocabulary:
    """Each part keeps its own thresholds and its own left and right."""

    taught: tuple[Model, ...] = ()
    built_in: tuple[BuiltIn, ...] = ()
    nones: tuple[Example, ...] = ()  # those that belong to no taught model

    def __post_init__(self) -> None:
        if len(self.parts) > 1 and any(part.detector is None for part in self.parts):
            raise HandcueError("only models of the method auto can be used together")

    @property
    def parts(self) -> tuple[Model | BuiltIn, ...]:
        return self.taught + self.built_in

    @property
    def recipe(self) -> Recipe:
        return self.taught[0].recipe if self.taught else make_recipe("auto")

    @property
    def examples(self) -> list[Example]:
        return [example for model in self.taught for example in model.examples] + list(self.nones)

    @property
    def gestures(self) -> list[Label]:
        return list(dict.fromkeys(gesture for part in self.parts for gesture in part.gestures))

    @property
    def cue_weights(self) -> dict[str, float]:
        return self.taught[0].cue_weights if self.taught else {}

    @property
    def too_ordinary(self) -> list[Label]:
        return [label for label, rate in self.false_events().items() if rate >= TOO_ORDINARY]

    def detectors(self, mirror: bool | None, live: bool) -> list[tuple[Detector, bool]]:
        """Each with whether it sees hands mirrored. By default only built-in ones do, and only live."""
        flipped = live if mirror is None else mirror
        taught = [(model.detector, bool(mirror)) for model in self.taught if model.detector]
        return taught + [(part.detector, flipped) for part in self._heeding_nones(flipped)]

    def _heeding_nones(self, mirror: bool) -> tuple[BuiltIn, ...]:
        """Built-in gestures are not fitted again, so only a veto keeps them from what `none` shows."""
        veto = self._vetoes.get(mirror)
        return (
            tuple(replace(p, detector=vetoed(p.detector, veto)) for p in self.built_in)
            if veto
            else self.built_in
        )

    @cached_property
    def _vetoes(self) -> dict[bool, Veto]:
        nones = [example.observation for example in self.examples if example.label == NONE]
        return {mirror: Veto(nones, {}, mirror) for mirror in (False, True) if nones}

    def false_events(self, sensitivity: float = 0.5) -> dict[Label, float]:
        """How often an hour each gesture is expected to fire while someone talks with their hands."""
        rates: dict[Label, float] = {}
        for detector, _ in self.detectors(False, False):
            for label, rate in detector.false_events(leeway(sensitivity)).items():
                rates[label] = rates.get(label, 0) + rate
        return rates

    def predict(self, observations: Sequence[Any]) -> list[Prediction]:
        answers = [part.predict(observations) for part in self.taught + self._heeding_nones(False)]
        return (
            answers[0] if len(answers) == 1 else [self._joined(each) for each in zip(*answers, strict=True)]
        )

    def _joined(self, answers: Sequence[Prediction]) -> Prediction:
        """The surest part decides. A taught gesture that fires is surer than any built-in one."""
        taught = [answer for answer in answers[: len(self.taught)] if answer.label is not None]
        surest = max(taught or answers, key=lambda answer: answer.familiarity)
        shares = dict.fromkeys(self.gestures, 0.0) | surest.shares
        return Prediction.of(shares, surest.familiarity, max(answer.gestures_seen for answer in answers))
