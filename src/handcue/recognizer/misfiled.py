"""Finding the takes that were filed under the wrong gesture, and not those that they make look odd."""

from collections.abc import Sequence

import numpy as np

from handcue.arrays import Array
from handcue.learning.classifier import distances_between
from handcue.recognizer.model import Measured, describe, fit_classifier
from handcue.recognizer.recipes import Recipe
from handcue.threads import one_thread

P = dict(nearer=0.75, lead=0.3, ridge=0.1, near=1.3, narrow=0.7, pw=1)


@one_thread()
def misfiled_takes(recipe: Recipe, measured: Sequence[Measured], labels: Array) -> dict[int, int]:
    """Each misfiled take's true class. `labels` count from 0."""
    learnt, classifier = fit_classifier(recipe, measured, labels)
    described = describe(recipe, learnt, measured)
    return _misfiled(classifier.rejection.novelty(distances_between(classifier.cues, described, described)), labels)


def _misfiled(novelty: Array, labels: Array) -> dict[int, int]:
    """The worst is put right before the others are judged again, since it casts doubt on its neighbours."""
    labels, each, found = labels.copy(), np.arange(len(labels)), dict[int, int]()
    classes = np.arange(labels.max() + 1)
    novelty = np.where(each[:, None] == each, np.inf, novelty)
    kernel = np.exp(-P["narrow"] * np.where(each[:, None] == each, 0, novelty) ** P["pw"])
    values, vectors = np.linalg.eigh(kernel.astype(float))
    inverse = vectors / (np.maximum(values, 0) + P["ridge"]) @ vectors.T
    while True:
        members = labels[:, None] == classes
        # Kernel ridge regression's answer for each take when it is left out, in closed form.
        scores = members - inverse @ members / inverse.diagonal()[:, None]
        best = scores.argmax(axis=1)
        to_own, to_best = (
            np.where(labels == given[:, None], novelty, np.inf).min(axis=1) for given in (labels, best)
        )
        lead = scores[each, best] - scores[each, labels]
        suspects = (to_best < np.minimum(P["nearer"] * to_own, P["near"])) & (lead > P["lead"])
        suspects &= members.sum(axis=0)[labels] > 1  # a lone take has nothing to differ from
        suspects[list(found)] = False
        if not suspects.any():
            return found
        worst = int(np.where(suspects, lead, -np.inf).argmax())
        found[worst] = labels[worst] = int(best[worst])
