"""What cross-validation says about a model's own examples, and which of them look wrong."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from handcue.arrays import Array
from handcue.datasets import NONE
from handcue.datasets.labels import Label
from handcue.learning.classifier import MOST_PROTOTYPES, even_sample
from handcue.learning.svm import stratified_folds
from handcue.recognizer.misfiled import misfiled_takes
from handcue.recognizer.model import Effort, Example, Measured, Model, describe
from handcue.recognizer.prediction import Prediction
from handcue.recognizer.vocabulary import Vocabulary

_FOLDS = 3
_LARGE_SET_FOLDS = 2
_MISLABELLED = 0.8  # another gesture's share of the vote, at which the label itself is in doubt
_AROUND = 5.0  # seconds; a `none` with more than this around a gesture is not simply a take of it


@dataclass(frozen=True)
class Review:
    """How well a model names its own examples when they are held out, and which of them look wrong."""

    accuracy: float | None  # a rejected take counts as wrong; None when no gesture has a take to spare
    by_person: bool  # whether the held-out clips were of people left out of training
    confusions: list[tuple[Label, Label, int]]  # gesture, what it was taken for, how often; commonest first
    doubts: dict[int, str]  # index of an example that looks wrong, and why
    looks_like: dict[int, Label] = field(default_factory=dict)  # those of them that belong to this gesture
    rejected: dict[Label, int] = field(default_factory=dict)  # held-out takes that were named, but rejected
    untested: list[Label] = field(default_factory=list)  # gestures that the accuracy says nothing about


def review(vocabulary: Vocabulary, before_fold: Callable[[], None] = lambda: None) -> Review:
    """Each fold takes seconds. `before_fold` may raise, to give up on a review that is no longer wanted."""
    if not vocabulary.taught:
        return Review(None, False, [], {})
    examples, recipe = vocabulary.examples, vocabulary.recipe
    is_whole = len(vocabulary.taught) == 1 and not vocabulary.nones
    model = vocabulary.taught[0] if is_whole else Model.fit(recipe, examples)
    measured = model.measured or [recipe.measure(example.observation) for example in examples]
    labels = np.array([-1 if each.label == NONE else model.gestures.index(each.label) for each in examples])
    held_out, by_person = _cross_validate(model, measured, labels, before_fold)

    confusions = Counter(
        (examples[i].label, p.best) for i, p in held_out.items() if p.best != examples[i].label
    )
    named = {i: p for i, p in held_out.items() if p.best == examples[i].label}
    rejected = Counter(p.best for p in named.values() if p.label is None)
    tested = {examples[i].label for i in held_out}
    doubts, looks_like = _doubts(model, _misfiled(model, measured, labels, held_out))
    return Review(
        (len(named) - rejected.total()) / len(held_out) if held_out else None,
        by_person,
        [(*pair, times) for pair, times in confusions.most_common()],
        doubts,
        looks_like,
        dict(rejected.most_common()),
        [gesture for gesture in model.gestures if gesture not in tested],
    )


def _cross_validate(
    model: Model, measured: Sequence[Measured], labels: Array, before_fold: Callable[[], None]
) -> tuple[dict[int, Prediction], bool]:
    """Every fold learns all of `none`, so a gesture that it silences is seen to fail."""
    examples, taught = model.examples, np.flatnonzero(labels >= 0)
    count = _FOLDS if len(examples) <= MOST_PROTOTYPES else _LARGE_SET_FOLDS
    by_person = _person_folds([examples[i] for i in taught.tolist()], labels[taught], count)
    held_out: dict[int, Prediction] = {}
    for rows in by_person or stratified_folds(labels[taught], count):
        before_fold()
        test = taught[rows].tolist()
        train = sorted(set(range(len(examples))) - set(test))
        fold = Model.fit(
            model.recipe, [examples[i] for i in train], [measured[i] for i in train], Effort(training=0.5)
        )
        predictions = fold.predict([examples[i].observation for i in test], [measured[i] for i in test])
        held_out.update(zip(test, predictions, strict=True))
    return held_out, bool(by_person)


def _person_folds(examples: Sequence[Example], labels: Array, count: int) -> list[Array]:
    """Whole people in each fold, if names give people and every fold leaves every gesture to train on."""
    people, person = np.unique([example.person for example in examples], return_inverse=True)
    folds = [np.flatnonzero(person % count == fold) for fold in range(min(count, len(people)))]
    complete = all(len(np.unique(np.delete(labels, fold))) == labels.max() + 1 for fold in folds)
    return folds if complete and len(people) <= len(examples) / 2 else []


def _misfiled(
    model: Model, measured: Sequence[Measured], labels: Array, held_out: dict[int, Prediction]
) -> dict[int, Label]:
    """Takes are compared with each other. Those that a large set leaves over go by their held-out answer."""
    taught = np.flatnonzero(labels >= 0)
    compared = taught[even_sample(labels[taught], MOST_PROTOTYPES)].tolist()
    described = describe(model.recipe, model.learnt, [measured[i] for i in compared])
    found = misfiled_takes(model.recipe, described, labels[compared])
    left_over = {i: held_out[i] for i in held_out.keys() - compared if held_out[i].label is not None}
    return {compared[row]: model.gestures[number] for row, number in found.items()} | {
        i: p.best
        for i, p in left_over.items()
        if p.best != model.examples[i].label and p.shares[p.best] > _MISLABELLED
    }


def _doubts(model: Model, misfiled: dict[int, Label]) -> tuple[dict[int, str], dict[int, Label]]:
    """The surer reason replaces the less sure."""
    examples, looks_like = model.examples, dict(misfiled)
    doubts = {index: f"it looks like {gesture}" for index, gesture in misfiled.items()}
    for index, gesture, start, end in model.lookalikes:
        seen = examples[index].observation
        if seen.end - seen.start < end - start + _AROUND:
            looks_like[index], doubts[index] = gesture, f"it looks like {gesture}"
        else:
            doubts[index] = f"it shows {gesture} at {start:.0f} s"
    filed: dict[str, dict[Label, None]] = {}
    for example in examples:
        filed.setdefault(example.content, {})[example.label] = None
    for index, example in enumerate(examples):
        if example.content and (
            others := [str(each) for each in filed[example.content] if each != example.label]
        ):
            doubts[index] = f"the same clip is also under {', '.join(others)}"
            looks_like.pop(index, None)
        elif example.label != NONE and (doubt := model.recipe.doubt(example.observation)):
            doubts[index] = doubt
            looks_like.pop(index, None)
    return dict(sorted(doubts.items())), looks_like
