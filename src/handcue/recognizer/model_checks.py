"""What must hold of a model that came from a file, so that it fails as it is opened and not in use."""

import math
from collections.abc import Sequence

import numpy as np

from handcue.arrays import Arrays
from handcue.recognizer.model import Example, Model
from handcue.video.limits import MAX_EXAMPLE_SECONDS

_MOST_ARRAYS = 64  # in an observation; each costs memory in every example, even when it is empty


def require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"expected {what}")


def lasts_too_long(example: Example) -> bool:
    start, end = example.observation.get("span", (0, 0))
    return end - start > MAX_EXAMPLE_SECONDS


def check_shapes(values: Arrays, shapes: Arrays, count: int) -> None:
    """`shapes` has a row for each of `count` examples, which says how to cut it from the flat `values`."""
    require(0 < len(values) <= _MOST_ARRAYS and values.keys() == shapes.keys(), "a shape for every array")
    rows: Arrays = {}
    for name, shape in shapes.items():
        require(shape.dtype == np.int64 and shape.ndim == 2 and len(shape) == count, "a shape an example")
        require((shape >= 0).all() and values[name].ndim == 1, "flat values")
        require(shape.prod(axis=1, dtype=float).sum() == len(values[name]), "shapes that use every value")
        # An empty array could claim any size along its other axes.
        require((shape <= max(len(values[name]), 2**16)).all(), "modest shapes")
        table, is_column, _ = name.partition(".")
        if is_column:
            require(np.array_equal(rows.setdefault(table, shape[:, 0]), shape[:, 0]), "even columns")
            require((shape[:, 1:] == shape[0, 1:]).all(), "rows of one shape")


def check_examples(examples: Sequence[Example]) -> None:
    for each in examples:
        require(type(each.label) in (str, int), "a label")
        require(all(isinstance(text, str) for text in (each.name, each.person, each.content)), "names")
        start, end = each.observation.get("span", (0, 0))
        require(start <= end and not lasts_too_long(each), "a clip's length")


def check_fit(model: Model) -> None:
    classifier, cues, classes = model.classifier, len(model.learnt), len(model.classes)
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
    vectors = model.recipe.describe(observation, model.learnt)
    for vector, prototypes in zip(vectors, classifier.prototypes, strict=True):
        require(prototypes.dtype == np.float32 and prototypes.ndim == 2, "a matrix of prototypes")
        require(len(prototypes) == len(labels), "a label for every prototype")
        if vector is not None and not np.isnan(prototypes[:, 0]).all():
            require(vector.shape == prototypes.shape[1:], "prototypes as long as the cue")
    (trial,) = model.predict([observation])
    require(math.isfinite(trial.confidence), "a finite answer")
