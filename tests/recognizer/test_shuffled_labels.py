"""A method that lets labels leak into its features scores well even when the labels mean nothing."""

from dataclasses import replace

import numpy as np
import pytest

from handcue import Recognizer
from handcue.datasets import LabelledClip
from handcue.recognizer.model import Effort, Model
from handcue.recognizer.recipes import METHODS, make_recipe


def held_out_accuracy(method, examples, labels, order):
    """Two clips of each label are held out, and all the others taught."""
    test = [index for label in set(labels) for index in [i for i in order if labels[i] == label][:2]]
    taught = [replace(examples[i], label=labels[i]) for i in order if i not in test]
    model = Model.fit(make_recipe(method), taught, effort=Effort(training=0.1))  # a leak needs no more
    predictions = model.predict([examples[index].observation for index in test])
    return np.mean([each.best == labels[index] for each, index in zip(predictions, test, strict=True)])


@pytest.mark.parametrize("method", METHODS)
def test_shuffled_labels_score_near_chance(takes, method):
    clips, labels = takes
    recognizer = Recognizer(method, fps=15, n_jobs=1)
    examples = list(recognizer.observe([LabelledClip(*pair, "") for pair in zip(clips, labels, strict=True)]))
    random = np.random.default_rng(0)

    def accuracy(names):
        return held_out_accuracy(method, examples, names, random.permutation(len(names)).tolist())

    assert np.mean([accuracy(labels) for _ in range(3)]) > 0.8
    shuffled = [accuracy(random.permutation(labels).tolist()) for _ in range(15)]
    assert np.mean(shuffled) == pytest.approx(1 / 3, abs=0.15)
