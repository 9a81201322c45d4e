"""A taught model: its examples, a classifier that names a clip, and a detector that says if it was meant."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from handcue.arrays import Array, Arrays
from handcue.datasets.labels import NONE, Label
from handcue.detection.decoder import Detection, gestures_in
from handcue.detection.detector import Detector
from handcue.detection.ordinary import Ordinary
from handcue.detection.scanner import Scanner
from handcue.detection.training import fit_detector
from handcue.errors import HandcueError
from handcue.hands.observation import Observation
from handcue.learning.classifier import MOST_PROTOTYPES, Classifier, Descriptions, Verdicts, stack
from handcue.recognizer.prediction import ACCEPT, Prediction
from handcue.recognizer.recipes import Recipe
from handcue.recognizer.veto import Lookalike, Veto, find_lookalikes, vetoed, without_lookalikes
from handcue.threads import one_thread

Measured = Sequence[Any]  # a clip's measurement by each cue
_SHARPNESS = 8  # turns the SVM's scores into shares
_MOST_NONES = 300
_FIRED = 0.12  # added to the score of a gesture that the detector is sure of
# A movement that fires in a clip with a lower score, and less surely, may be only a part of an untaught one.
_LIKE_THE_CLIP, _BEYOND_DOUBT = 0.45, 0.9
_CLEAR, _CLEAR_IF_ELUSIVE = 0.55, 0.28  # a clip's score times its familiarity
_FAMILIAR = 0.7  # from here on, a clip is judged with all its hands
_NEARLY = 1.0  # logits by which thresholds are lowered to see what nearly fires


@dataclass(frozen=True)
class Example:
    """A labelled clip after its analysis. It holds no pictures."""

    observation: Any  # the method's own kind
    label: Label
    name: str = ""  # of the clip
    person: str = ""
    content: str = ""  # the clip's fingerprint
    repeat: int = 0  # which of the clip's repeats this is, from 1; 0 for a whole clip
    may_repeat: bool = False  # whether the clip has yet to be searched for repeats

    @property
    def title(self) -> str:
        return f"{self.name}, repeat {self.repeat}" if self.repeat else self.name


@dataclass(frozen=True)
class Effort:
    """How a model is fitted, where that is not as usual."""

    most_prototypes: int = MOST_PROTOTYPES
    training: float = 1.0  # the share of the detector's usual training
    ordinary: Ordinary | None = None  # in place of the ordinary hands that are shipped


@dataclass(frozen=True)
class Model:
    recipe: Recipe
    examples: Sequence[Example]
    learnt: Sequence[Arrays]  # by each cue
    classifier: Classifier
    gestures: Sequence[Label]
    detector: Detector | None  # for the method auto
    measured: Sequence[Measured] | None = field(default=None, repr=False)  # while fitting has them at hand
    lookalikes: Sequence[Lookalike] = ()  # taught gestures in examples of `none`, which are not learnt

    @classmethod
    @one_thread()
    def fit(
        cls,
        recipe: Recipe,
        examples: Sequence[Example],
        measured: Sequence[Measured] | None = None,
        effort: Effort = Effort(),
    ) -> Model:
        """`none` examples change neither the cues nor the naming. They can only make the model stricter."""
        gestures = gestures_of(examples)
        measured = measured or [recipe.measure(example.observation) for example in examples]
        numbers = {label: number for number, label in enumerate(gestures)}
        taught = [index for index, example in enumerate(examples) if example.label != NONE]
        nones = [index for index, example in enumerate(examples) if example.label == NONE]
        labels = np.array([numbers[examples[index].label] for index in taught])
        detector, lookalikes = None, list[Lookalike]()
        if isinstance(examples[0].observation, Observation):
            detector, lookalikes = _fit_detector(examples, gestures, taught, labels, effort)
            nones = sorted(set(nones) - {each.example for each in lookalikes})
        learnt, classifier = fit_classifier(
            recipe,
            [measured[index] for index in taught],
            labels,
            [measured[index] for index in nones[-_MOST_NONES:]],
            effort.most_prototypes,
            _recordings([examples[index] for index in taught]),
        )
        return cls(recipe, examples, learnt, classifier, gestures, detector, measured, lookalikes)

    @property
    def cue_weights(self) -> dict[str, float]:
        weights = self.classifier.fusion.weights
        return {
            cue.name: float(w) for cue, w in zip(self.classifier.cues, weights / weights.sum(), strict=True)
        }

    @one_thread()
    def gesture_within(self, none: Observation) -> Label | None:
        """The taught gesture that a new example of `none` really shows, if any."""
        found = (
            find_lookalikes(self.detector, {0: none}, _by_label(self.examples)[1]) if self.detector else []
        )
        return found[0].gesture if found else None

    @one_thread()
    def predict(
        self, observations: Sequence[Any], measured: Sequence[Measured] | None = None
    ) -> list[Prediction]:
        found = [gestures_in(self.detector, each) if self.detector else [] for each in observations]
        verdicts = self._judge(measured or [self.recipe.measure(each) for each in observations])
        return [
            self._prediction(observation, detections, *self._focused(observation, detections, *verdict))
            for observation, detections, *verdict in zip(
                observations, found, verdicts.scores, verdicts.familiarity, strict=True
            )
        ]

    def _judge(self, measured: Sequence[Measured]) -> Verdicts:
        return self.classifier.judge(describe(self.recipe, self.learnt, measured))

    def _focused(
        self, observation: Any, detections: Sequence[Detection], scores: Array, familiarity: Array
    ) -> tuple[Array, Array]:
        """The scores and familiarity of the hands that fired alone, if the other hands only blur them."""
        is_blurred = detections and familiarity.max() < _FAMILIAR
        if is_blurred and (focus := _without_bystanders(observation, detections)) is not observation:
            alone = self._judge([self.recipe.measure(focus)])
            if alone.familiarity.max() > familiarity.max():
                return alone.scores[0], alone.familiarity[0]
        return scores, familiarity

    def _prediction(
        self, observation: Any, detections: Sequence[Detection], scores: Array, familiarity: Array
    ) -> Prediction:
        fired = np.zeros(len(self.gestures))
        for detection in detections:
            number = self.gestures.index(detection.label)
            is_narrow = not detection.candidate.match.is_pose and detection.confidence < _BEYOND_DOUBT
            if not is_narrow or scores[number] > _LIKE_THE_CLIP:
                fired[number] = max(fired[number], detection.confidence)
        evidence = scores + _FIRED * fired
        votes = np.exp(_SHARPNESS * (evidence - evidence.max()))
        best = votes.argmax()
        sure = 0.0 if self.recipe.is_blank(observation) else float(familiarity[best])
        if self.detector and fired[best]:
            sure = float(fired[best])
        elif self.detector and not _is_clear(self.detector, observation, int(best), scores[best] * sure):
            sure *= 0.9 * ACCEPT
        return Prediction.of(
            dict(zip(self.gestures, (votes / votes.sum()).tolist(), strict=True)), sure, len(detections)
        )


def _is_clear(detector: Detector, observation: Observation, gesture: int, likeness: float) -> bool:
    """Whether a clip shows a gesture that did not fire: it may be too short for a hold, or badly tracked."""
    if detector.elusive[gesture]:
        return likeness > _CLEAR_IF_ELUSIVE
    return likeness > _CLEAR and any(
        each.match.label == detector.labels[gesture] and each.match.kind != "beginning"
        for each in Scanner([(detector, False)], _NEARLY).scan(observation, final=True)
    )


def fit_classifier(
    recipe: Recipe,
    takes: Sequence[Measured],
    labels: Array,
    nones: Sequence[Measured] = (),
    most_prototypes: int = MOST_PROTOTYPES,
    recordings: Array | None = None,
) -> tuple[list[Arrays], Classifier]:
    """What each cue learns from the takes, and the classifier on top."""
    cues = recipe.cues()
    learnt = [cue.learn([take[number] for take in takes], labels) for number, cue in enumerate(cues)]
    described, unwanted = describe(recipe, learnt, takes), describe(recipe, learnt, nones) if nones else None
    return learnt, Classifier.fit(
        cues, described, labels, recipe.weigh, recipe.least_squares, most_prototypes, unwanted, recordings
    )


def _recordings(examples: Sequence[Example]) -> Array:
    """For each example, the index of the first that was cut from the same clip."""
    firsts: dict[tuple[Label, str, str], int] = {}
    return np.array(
        [
            firsts.setdefault((each.label, each.name, each.content), index) if each.repeat else index
            for index, each in enumerate(examples)
        ]
    )


def _without_bystanders(observation: Observation, detections: Sequence[Detection]) -> Observation:
    """Leave out the hands that were in view beside the surest gesture and had no part in it."""
    surest = max(detections, key=lambda detection: detection.confidence)
    start, end = surest.seconds
    kept = [
        h for h in observation.hands if h.identity in surest.candidate.hands or h.between(start, end) is None
    ]
    return (
        observation if len(kept) == len(observation.hands) or surest.is_elusive else observation.only(*kept)
    )


def _fit_detector(
    examples: Sequence[Example],
    gestures: Sequence[Label],
    taught: Sequence[int],
    labels: Array,
    effort: Effort,
) -> tuple[Detector, list[Lookalike]]:
    def fit(unwanted: Sequence[Observation]) -> Detector:
        seen = [examples[index].observation for index in taught]
        return fit_detector(gestures, seen, labels, unwanted, effort.ordinary, effort.training)

    nones, takes = _by_label(examples)
    detector = fit(list(nones.values()))
    if lookalikes := find_lookalikes(detector, nones, takes):
        detector = fit(without_lookalikes(nones, lookalikes))
    return heeding_nones(detector, examples, lookalikes), lookalikes


def heeding_nones(
    detector: Detector, examples: Sequence[Example], lookalikes: Sequence[Lookalike]
) -> Detector:
    nones, takes = _by_label(examples)
    return vetoed(detector, Veto(without_lookalikes(nones, lookalikes), takes)) if nones else detector


def _by_label(examples: Sequence[Example]) -> tuple[dict[int, Observation], dict[Label, list[Observation]]]:
    """Those of `none` by their index, and each gesture's."""
    takes: dict[Label, list[Observation]] = {}
    for example in examples:
        takes.setdefault(example.label, []).append(example.observation)
    return {index: each.observation for index, each in enumerate(examples) if each.label == NONE}, takes


def describe(recipe: Recipe, learnt: Sequence[Arrays], measured: Sequence[Measured]) -> Descriptions:
    cues = recipe.cues()
    rows = (
        [cue.describe(*given) for cue, *given in zip(cues, each, learnt, strict=True)] for each in measured
    )
    return stack(rows, len(measured))


def gestures_of(examples: Sequence[Example]) -> list[Label]:
    labels = {example.label for example in examples}
    check_gestures(labels)
    return sorted(labels - {NONE}, key=lambda label: (isinstance(label, str), label))


def check_gestures(labels: set[Label], source: str = "") -> None:
    """One gesture is enough, such as a wake gesture."""
    if not labels - {NONE}:
        raise HandcueError(
            f"{source}{': ' * bool(source)}there is no gesture to teach, only examples of none"
        )
