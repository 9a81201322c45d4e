"""A fitted model: the examples it was taught, and what was learnt from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from handcue.arrays import Array, Arrays
from handcue.cues.cue import Observation
from handcue.datasets import NONE
from handcue.errors import HandcueError
from handcue.learning.classifier import MOST_PROTOTYPES, Classifier, Descriptions, Verdicts, stack
from handcue.recognizer.recipes import Recipe
from handcue.threads import one_thread

Label = str | int
ACCEPT = 0.5  # the least familiarity at which a clip gets its label
_SHARPNESS = 8  # turns the SVM's scores into shares


@dataclass(frozen=True)
class Example:
    observation: Observation
    label: Label
    name: str = ""  # of the clip
    person: str = ""
    content: str = ""  # the clip's fingerprint


@dataclass(frozen=True)
class Prediction:
    label: Label | None  # None when rejected
    best: Label  # the top gesture even then
    confidence: float  # 0 to 1: `familiarity` times the best gesture's share
    familiarity: float  # 0 to 1: how like a taught example it is; below one half it is rejected
    shares: dict[Label, float]  # how the gestures divide the vote

    def to_json(self) -> dict[str, Any]:
        return {"label": self.label, "best": self.best, "confidence": round(self.confidence, 4)}


@dataclass(frozen=True)
class Model:
    recipe: Recipe
    examples: Sequence[Example]
    learnt: Sequence[Arrays]  # by each cue
    classifier: Classifier
    classes: Sequence[Label]  # the gestures in order, then `none` if it was taught
    described: Descriptions | None = None  # of the examples, while fitting still has them at hand
    built_in: bool = False

    @classmethod
    def fit(
        cls, recipe: Recipe, examples: Sequence[Example], most_prototypes: int = MOST_PROTOTYPES
    ) -> "Model":
        classes_of(examples)  # fail before the slow part
        observations = [example.observation for example in examples]
        learnt = [cue.learn(observations) for cue in recipe.cues()]
        return cls.fit_described(
            recipe, examples, learnt, describe(recipe, learnt, observations), most_prototypes
        )

    @classmethod
    def fit_described(
        cls,
        recipe: Recipe,
        examples: Sequence[Example],
        learnt: Sequence[Arrays],
        described: Descriptions,
        most_prototypes: int = MOST_PROTOTYPES,
    ) -> "Model":
        classes = classes_of(examples)
        numbers = {label: number for number, label in enumerate(classes)}
        labels = np.array([numbers[example.label] for example in examples])
        classifier = Classifier.fit(
            recipe.cues(), described, labels, recipe.weigh, recipe.least_squares, most_prototypes
        )
        return cls(recipe, examples, learnt, classifier, classes, described)

    @property
    def gestures(self) -> list[Label]:
        return [label for label in self.classes if label != NONE]

    @property
    def cue_weights(self) -> dict[str, float]:
        weights = self.classifier.fusion.weights
        return {
            cue.name: float(w) for cue, w in zip(self.classifier.cues, weights / weights.sum(), strict=True)
        }

    @one_thread()
    def predict(self, observations: Sequence[Observation]) -> list[Prediction]:
        blank = [self.recipe.is_blank(observation) for observation in observations]
        return self.predict_described(describe(self.recipe, self.learnt, observations), blank)

    def predict_described(self, described: Descriptions, blank: Sequence[bool]) -> list[Prediction]:
        gestures = self.gestures
        shares, familiarity = self.rate(self.classifier.judge(described))
        predictions = []
        for share, known, nothing in zip(shares, familiarity, blank, strict=True):
            top = share.argmax()
            sure = 0.0 if nothing else float(known[top])
            label = gestures[top] if sure >= ACCEPT else None
            by_name = dict(zip(gestures, share.tolist(), strict=True))
            predictions.append(Prediction(label, gestures[top], sure * float(share[top]), sure, by_name))
        return predictions

    def rate(self, verdicts: Verdicts) -> tuple[Array, Array]:
        """Each gesture's share of the vote and its familiarity, both (clips, gestures)."""
        count = len(self.gestures)
        votes = np.exp(_SHARPNESS * (verdicts.scores - verdicts.scores.max(axis=1, keepdims=True))) + 1e-12
        familiarity = self.classifier.rejection.familiarity(verdicts.novelty[:, :count])
        if count < len(self.classes):  # below one half wherever `none` beats the gesture
            familiarity = np.minimum(familiarity, votes[:, :count] / (votes[:, :count] + votes[:, count:]))
        return votes[:, :count] / votes[:, :count].sum(axis=1, keepdims=True), familiarity


def describe(recipe: Recipe, learnt: Sequence[Arrays], observations: Sequence[Observation]) -> Descriptions:
    return stack((recipe.describe(observation, learnt) for observation in observations), len(observations))


def classes_of(examples: Sequence[Example]) -> list[Label]:
    labels = {example.label for example in examples}
    check_gestures(labels)
    return sorted(labels, key=lambda label: (label == NONE, isinstance(label, str), label))


def check_gestures(labels: set[Label], source: str = "") -> None:
    gestures = labels - {NONE}
    if len(gestures) < 2:
        found = f"only {gestures.pop()!r}" if gestures else "none"
        raise HandcueError(
            f"{source}{': ' * bool(source)}at least two gestures are needed, and there is {found}"
        )
