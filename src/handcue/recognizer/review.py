"""What cross-validation says about a model's own examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array
from handcue.datasets import NONE
from handcue.datasets.labels import Label
from handcue.learning.classifier import MOST_PROTOTYPES
from handcue.learning.svm import stratified_folds
from handcue.recognizer.model import Effort, Example, Model, gestures_of
from handcue.recognizer.prediction import Prediction
from handcue.recognizer.vocabulary import Vocabulary

_FOLDS = 3
_LARGE_SET_FOLDS = 2
_MISLABELLED = 0.8  # another gesture's share of the vote, at which the label itself is in doubt


@dataclass(frozen=True)
class Review:
    accuracy: float | None  # None when no gesture has a clip to spare
    by_person: bool  # whether the held-out clips were of people left out of training
    confusions: list[tuple[Label, Label, int]]  # gesture, what it was taken for, how often; commonest first
    doubts: dict[int, str]  # index of an example that looks wrong, and why


def review(vocabulary: Vocabulary) -> Review:
    examples, recipe = vocabulary.examples, vocabulary.recipe
    if not examples:
        return Review(None, False, [], {})
    measured = [
        row
        for model in vocabulary.taught
        for row in model.measured or [recipe.measure(e.observation) for e in model.examples]
    ]
    classes = [*gestures_of(examples), NONE]
    labels = np.array([classes.index(example.label) for example in examples])
    count = _FOLDS if len(examples) <= MOST_PROTOTYPES else _LARGE_SET_FOLDS
    by_person = _person_folds(examples, labels, count)
    held_out: dict[int, Prediction] = {}
    for test in by_person or stratified_folds(labels, count):
        train = np.setdiff1d(np.arange(len(examples)), test)
        fold = Model.fit(
            recipe, [examples[i] for i in train], [measured[i] for i in train], Effort(training=0.5)
        )
        predictions = fold.predict([examples[i].observation for i in test], [measured[i] for i in test])
        held_out |= {
            i: p for i, p in zip(test.tolist(), predictions, strict=True) if examples[i].label != NONE
        }

    wrong = {i: p for i, p in held_out.items() if p.best != examples[i].label}
    doubts = {
        i: f"it looks like {p.best}"
        for i, p in wrong.items()
        if p.label is not None and p.shares[p.best] > _MISLABELLED
    }
    for i, example in enumerate(examples):
        if example.label != NONE and (doubt := recipe.doubt(example.observation)):
            doubts[i] = doubt
    confusions = Counter((examples[i].label, p.best) for i, p in wrong.items())
    return Review(
        1 - len(wrong) / len(held_out) if held_out else None,
        bool(by_person),
        [(*pair, times) for pair, times in confusions.most_common()],
        dict(sorted(doubts.items())),
    )


def _person_folds(examples: Sequence[Example], labels: Array, count: int) -> list[Array]:
    """Whole people in each fold, if names give people and every fold leaves every gesture to train on."""
    people, person = np.unique([example.person for example in examples], return_inverse=True)
    folds = [np.flatnonzero(person % count == fold) for fold in range(min(count, len(people)))]
    complete = all(len(np.unique(np.delete(labels, fold))) == labels.max() + 1 for fold in folds)
    return folds if complete and len(people) <= len(examples) / 2 else []
