"""What must hold of a model that came from a file, so that it fails as it is opened and not in use."""

import math
from collections.abc import Sequence

import numpy as np

from handcue.datasets.labels import NONE
from handcue.detection.detector import Detector
from handcue.detection.segments import LENGTHS
from handcue.detection.stored import detector_to_arrays
from handcue.detection.ticks import Ticks
from handcue.hands.observation import Observation
from handcue.recognizer.model import Example, Model, describe, gestures_of
from handcue.recognizer.veto import Lookalike
from handcue.storage.model_file import require
from handcue.video.limits import MAX_EXAMPLE_SECONDS


def lasts_too_long(example: Example) -> bool:
    seen = example.observation
    return isinstance(seen, Observation) and seen.end - seen.start > MAX_EXAMPLE_SECONDS


def teaches(examples: Sequence[Example]) -> bool:
    return any(example.label != NONE for example in examples)


def check_examples(examples: Sequence[Example]) -> None:
    for each in examples:
        require(type(each.label) in (str, int), "a label")
        require(type(each.repeat) is int and each.may_repeat is False, "the number of a repeat")
        require(all(isinstance(text, str) for text in (each.name, each.person, each.content)), "names")
        if isinstance(seen := each.observation, Observation):
            require(seen.start <= seen.end and not lasts_too_long(each), "a clip's length")
            for hand in seen.hands:
                in_time = (np.diff(hand.times) > 0).all() and hand.end - hand.start <= 2 * MAX_EXAMPLE_SECONDS
                require(in_time and np.abs(hand.points).max() < 100, "a hand that is somewhere")


def check_lookalikes(lookalikes: Sequence[Lookalike], examples: Sequence[Example]) -> None:
    gestures = gestures_of(examples)
    for index, gesture, start, end in lookalikes:
        is_none = type(index) is int and index >= 0 and examples[index].label == NONE
        require(is_none and gesture in gestures and math.isfinite(end - start), "a gesture within a none")


def check_fit(model: Model) -> None:
    classifier, cues, classes = model.classifier, len(model.learnt), len(model.gestures)
    fusion, svm, rejection, labels = (
        classifier.fusion,
        classifier.svm,
        classifier.rejection,
        classifier.labels,
    )
    require(labels.ndim == 1 and labels.dtype.kind == "i" and (np.diff(labels) >= 0).all(), "sorted labels")
    require(np.array_equal(np.unique(labels), np.arange(classes)), "a prototype of every gesture")
    outputs = classes * (classes - 1) // 2 if svm.pairwise else classes
    for array, shape in (
        (svm.coefficients, (len(labels), outputs)),
        (svm.biases, (outputs,)),
        (fusion.weights, (cues,)),
        (np.ones(cues) if fusion.gammas is None else fusion.gammas, (cues,)),
        (rejection.weights, (cues,)),
        (rejection.scales, (cues,)),
    ):
        require(array.shape == shape and array.dtype.kind == "f" and np.isfinite(array).all(), "a whole fit")
    require(fusion.weights.sum() > 0 and 0 < rejection.limit < math.inf, "positive settings")

    observation = model.examples[0].observation
    vectors = describe(model.recipe, model.learnt, [model.recipe.measure(observation)])
    for (vector,), prototypes in zip(vectors, classifier.prototypes, strict=True):
        require(prototypes.dtype == np.float32 and prototypes.ndim == 2, "a matrix of prototypes")
        require(len(prototypes) == len(labels), "a label for every prototype")
        if not np.isnan(vector[0]) and not np.isnan(prototypes[:, 0]).all():
            require(vector.shape == prototypes.shape[1:], "prototypes as long as the cue")
    if model.detector:
        _check_detector(model.detector)
    (trial,) = model.predict([observation])
    require(math.isfinite(trial.confidence), "a finite answer")


def _check_detector(detector: Detector) -> None:
    """Run every part of it once, on a made-up hand."""
    count, arrays = len(detector.labels), detector_to_arrays(detector)
    require(all(np.isfinite(array).all() for array in arrays.values()), "finite numbers")
    require(detector.scorers and detector.elusive.shape == (count,), "a flag for every gesture")
    points = np.random.default_rng(0).normal(size=(LENGTHS[-1], 21, 3)).astype(np.float32)
    hand, ends = Ticks(0, points, points[:, 0], points[:, 1]), np.array([LENGTHS[-1] - 1])
    for scorer in detector.scorers:
        outputs = scorer.gestures.shape
        each = scorer.hands, scorer.thresholds, scorer.tails.once, scorer.tails.scale
        require(len(outputs) == 1 and all(array.shape == outputs for array in each), "a setting an output")
        require(
            np.isin(scorer.gestures, range(count)).all() and np.isin(scorer.hands, range(3)).all(), "outputs"
        )
        require(scorer.gestures.dtype.kind == scorer.ticks.dtype.kind == "i", "whole numbers")
        require(scorer.ticks.shape == (*outputs, 2) and (scorer.tails.scale > 0).all(), "lengths and tails")
        require((scorer.ticks >= LENGTHS[0]).all() and (scorer.ticks <= LENGTHS[-1]).all(), "modest lengths")
    for hands in range(3):
        partner = hand if hands == 2 else None
        list(detector.moved(hand, partner, hands, ends, 0))
        list(detector.shown(hand, partner, ends, 0))
    if detector.verifier:
        require(detector.verifier.support(hand, None, 0, 9).shape == (count,), "support for every gesture")
