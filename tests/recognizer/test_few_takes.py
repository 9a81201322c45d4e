"""One gesture alone, uneven counts, and a gesture added to built-in ones."""

import numpy as np
import pytest
from numpy.random import default_rng
from support.commands import json_lines, printed
from support.hands import generated, spot, still
from support.teaching import in_turn, save_takes, take, takes

import handcue
from handcue import Recognizer, Spotter
from handcue.datasets import read_dataset
from handcue.detection.ordinary import shipped_ordinary
from handcue.hands.observation import Observation
from handcue.recognizer.model import Example, describe, fit_classifier
from handcue.recognizer.recipes import make_recipe


def test_one_gesture_is_a_model():
    lone = Recognizer().fit(*takes("up", count=3))
    names = ["up", "down", "left", "victory", "open"]
    assert list(lone.predict([take(name, 4) for name in names])) == ["up", None, None, None, None]


def test_one_take_holds_its_own_beside_many(shared):
    """Landmarks of two counts of fingers, in the roles of rare and common in turn."""
    recipe, rows = make_recipe("auto"), read_dataset(shared / "data/shrec21/gestures.csv")
    measured = {
        name: [recipe.measure(recipe.observe(row.clip, 30)) for row in rows if row.label == name]
        for name in ("two", "three", "left", "right")
    }
    right = []
    for rare, common in (("two", "three"), ("three", "two"), ("left", "right"), ("right", "left")):
        for one in measured[rare][:3]:
            learnt, classifier = fit_classifier(recipe, [one, *measured[common][:20]], np.r_[0, [1] * 20])
            scores = classifier.judge(
                describe(recipe, learnt, measured[rare][4:] + measured[common][20:])
            ).scores
            right.append((np.mean(scores[:-4].argmax(axis=1) == 0), np.mean(scores[-4:].argmax(axis=1) == 1)))
    assert np.mean(right, axis=0).min() >= 0.9


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    printed("train", save_takes(folder / "data", "victory"), "--from", "gestures", "-o", folder / "m.handcue")
    return folder / "m.handcue"


@pytest.mark.parametrize(("live", "swipe"), [(True, "right"), (False, "left")])
def test_built_in_gestures_keep_their_left_and_right_in_a_file(extended, tmp_path, live, swipe):
    handcue.load().save(tmp_path / "plain.handcue")
    for model, more in ((tmp_path / "plain.handcue", []), (extended, ["victory"])):
        events = spot(Spotter(handcue.load(model), live=live), in_turn("left", "victory")[0])
        assert [event.label for event in events] == [swipe, *more]


@pytest.mark.parametrize("pose", ["open", "point", "fist", "thumbs_up"])
def test_a_pose_added_to_built_in_gestures_heeds_the_fingers(extended, pose):
    recognizer, held = handcue.load(extended), generated(still(300, 200, pose), seconds=3)
    assert spot(Spotter(recognizer), held) == []
    assert recognizer.recognize(held).label is None


def test_train_and_info_say_which_gesture_is_too_ordinary(tmp_path):
    """`chat` is taught from generated hands that talk."""
    talk = [hand.at(slice(40, 70)).track() for hand in shipped_ordinary().talking.generate(8, default_rng(5))]
    chat = [Example(Observation(hand.start, hand.end, (hand,)), "chat") for hand in talk]
    Recognizer().fit_examples(chat).save(model := tmp_path / "m.handcue")
    data = save_takes(tmp_path / "data", "victory", count=1)
    for said in (printed("train", data, "--from", model, "-o", model), printed("info", model)):
        assert "false events an hour" in said
        assert "chat is too ordinary" in said and "victory is too ordinary" not in said
    (about,) = json_lines("info", model)
    assert about["too_ordinary"] == ["chat"]
    assert about["false_per_hour"]["chat"] > 10 * about["false_per_hour"]["victory"]
