"""Labels as Python programs give them."""

import shutil

import numpy as np
import pytest

from handcue import HandcueError, Recognizer
from handcue.datasets.labels import as_label
from handcue.evaluation.run import evaluate


@pytest.mark.parametrize(
    ("given", "label"),
    [
        (np.int8(1), 1),
        (2.0, 2),
        (np.float32(3), 3),
        (0.5, "0.5"),
        ("nan", "nan"),
        ("01", "01"),
        (None, "none"),
    ],
)
def test_labels(given, label):
    assert (as_label(given), type(as_label(given))) == (label, type(label))


@pytest.mark.parametrize("missing", [float("nan"), np.float32("nan"), ""])
def test_a_missing_label_is_no_gesture(missing, clips):
    with pytest.raises(HandcueError, match="a label is missing"):
        Recognizer().fit(clips[:3], ["left", "right", missing])


def test_an_integer_and_a_folder_of_its_name_are_one_gesture(data, clips, tmp_path):
    recognizer = Recognizer(n_jobs=1).fit([data / "left/p0_1.mp4", data / "right/p0_1.mp4"], [1, 2])
    shutil.copytree(data / "left", tmp_path / "1")
    assert recognizer.partial_fit(tmp_path).model.gestures == [1, 2]
    assert recognizer.score(tmp_path) == 1


def test_integer_labels_are_evaluated_as_names_are(clips):
    names = [clip.parent.name for clip in clips]
    results = []
    for labels in (names, [sorted(set(names)).index(name) for name in names]):
        model = Recognizer(n_jobs=1).fit(clips, labels).model
        results.append(evaluate(model.recipe, model.examples, "random", draws=2, untaught=labels[-1:]))
    assert results[0].accuracy == results[1].accuracy > 0.5
    assert len(results[1].none_trials) == 2
