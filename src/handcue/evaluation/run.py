"""Running a protocol over observed examples, and the figures that come out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from handcue.arrays import Array
from handcue.datasets import NONE
from handcue.errors import HandcueError
from handcue.evaluation.protocols import DRAWS, Split, splits
from handcue.recognizer.model import Effort, Example, Model
from handcue.recognizer.prediction import Prediction
from handcue.recognizer.recipes import Recipe
from handcue.recognizer.repeats import split_repeats


@dataclass(frozen=True)
class Trial:
    """One test of one clip. A protocol with several draws tests a clip several times."""

    index: int  # into the examples
    truth: str
    prediction: Prediction
    split: int = 0

    @property
    def right(self) -> bool:
        return self.prediction.best == self.truth


@dataclass(frozen=True)
class Evaluation:
    """The trials of one method under one protocol, and the figures that follow from them."""

    method: str
    protocol: str
    examples: Sequence[Example]
    trials: Sequence[Trial]  # of clips that show a gesture
    none_trials: Sequence[Trial]
    cue_weights: dict[str, float]  # the mean over the splits
    splits: int
    options: Mapping[str, Any] = field(default_factory=dict)  # the method's own

    @property
    def accuracy(self) -> float:
        """The share of trials whose best gesture is right, rejected or not."""
        return sum(trial.right for trial in self.trials) / len(self.trials)

    @property
    def kept(self) -> float | None:
        """The share of right answers that rejection lets through."""
        return _share([trial.prediction.label is not None for trial in self.trials if trial.right])

    @property
    def none_rejected(self) -> float | None:
        """The share of `none` clips that were rejected."""
        return _share([trial.prediction.label is None for trial in self.none_trials])

    @cached_property
    def gestures(self) -> list[str]:
        return sorted({str(example.label) for example in self.examples} - {NONE})

    @cached_property
    def confusion(self) -> Array:
        """Counts, with a row for each true gesture and a column for each answer."""
        number = {gesture: index for index, gesture in enumerate(self.gestures)}
        counts = np.zeros((len(number), len(number)), int)
        for trial in self.trials:
            counts[number[trial.truth], number[str(trial.prediction.best)]] += 1
        return counts

    @property
    def per_gesture(self) -> dict[str, dict[str, Any]]:
        """Each gesture's `tests`, `recall` and `precision`."""
        right, tested, answered = (
            self.confusion.diagonal(),
            self.confusion.sum(axis=1),
            self.confusion.sum(axis=0),
        )
        return {
            gesture: {
                "tests": int(tested[i]),
                "recall": float(right[i] / tested[i]) if tested[i] else None,
                "precision": float(right[i] / answered[i]) if answered[i] else None,
            }
            for i, gesture in enumerate(self.gestures)
        }

    def to_json(self) -> dict[str, Any]:
        """As `evaluate --json` prints it."""
        return {
            "accuracy": self.accuracy,
            "method": self.method,
            "protocol": self.protocol,
            "clips": len(self.examples),
            "splits": self.splits,
            "tests": len(self.trials),
            "kept": self.kept,
            "none_rejected": self.none_rejected,
            "cue_weights": self.cue_weights,
            "per_gesture": self.per_gesture,
            "gestures": self.gestures,
            "confusion": self.confusion.tolist(),
            "predictions": [
                self._described(trial)
                for trial in sorted((*self.trials, *self.none_trials), key=lambda t: (t.split, t.index))
            ],
        }

    def _described(self, trial: Trial) -> dict[str, Any]:
        example = self.examples[trial.index]
        about = {"clip": example.name, "person": example.person, "truth": trial.truth, "split": trial.split}
        return about | trial.prediction.to_json()


def evaluate(
    recipe: Recipe,
    examples: Sequence[Example],
    protocol: str,
    *,
    draws: int = DRAWS,
    untaught: Sequence[str] = (),
    effort: Effort = Effort(),  # noqa: B008 (it is frozen)
    progress: Callable[[list[Split]], Iterable[Split]] = iter,
) -> Evaluation:
    """Train and test on each split of `protocol`, which is named as for `evaluate --protocol`.

    `examples` come from `Recognizer.observe`. Clips with an `untaught` label are kept out of training and
    tested as `none`.

    A clip of repeats is taught as its takes, as by `train`, and tested whole, as by `predict`.
    """
    examples = [replace(example, label=str(example.label)) for example in examples]
    untaught = [str(label) for label in untaught]
    given = [str(example.label) for example in examples]
    planned = plan(protocol, given, [example.person for example in examples], draws)
    labels = [NONE if label in untaught else label for label in given]
    measured = [recipe.measure(example.observation) for example in examples]
    takes = [
        [(take, recipe.measure(take.observation) if take.repeat else whole) for take in split_repeats([each])]
        for each, whole in zip(examples, measured, strict=True)
    ]
    trials, weights = [], []
    for number, (train, test) in enumerate(progress(planned)):
        taught = [pair for i in train if examples[i].label not in untaught for pair in takes[i]]
        model = Model.fit(recipe, [take for take, _ in taught], [each for _, each in taught], effort)
        predictions = model.predict([examples[i].observation for i in test], [measured[i] for i in test])
        trials += [Trial(i, labels[i], p, number) for i, p in zip(test.tolist(), predictions, strict=True)]
        weights.append(model.cue_weights)
    return Evaluation(
        recipe.name,
        protocol,
        examples,
        [trial for trial in trials if trial.truth != NONE],
        [trial for trial in trials if trial.truth == NONE],
        {cue: float(np.mean([split[cue] for split in weights])) for cue in weights[0]},
        len(planned),
        asdict(recipe),
    )


def plan(protocol: str, labels: Sequence[str], people: Sequence[str], draws: int = DRAWS) -> list[Split]:
    if planned := splits(protocol, labels, people, draws):
        return planned
    raise HandcueError(
        f"the protocol {protocol} leaves no gesture to train on with a clip to test; "
        f"the clips are of {len(set(people))} people, going by the text before the first _ in their names"
    )


def _share(flags: Sequence[bool]) -> float | None:
    return sum(flags) / len(flags) if flags else None
