import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.model_selection import cross_val_score

import handcue
from handcue import HandcueError, Recognizer
from handcue.datasets import read_dataset
from handcue.demo import render_empty_room, render_gesture

TAUGHT = ["left", "right", "clockwise", "wave", "victory", "thumbs_up"]
GLOVE = (20, 60, 230)


@pytest.fixture(scope="module")
def recognizer(rendered_model):
    return handcue.load(rendered_model)


@pytest.mark.parametrize("left_hand", [False, True])
@pytest.mark.parametrize("gesture", TAUGHT)
def test_an_unseen_person_is_recognised_with_either_hand(recognizer, gesture, left_hand):
    assert recognizer.recognize(render_gesture(gesture, 11, left_hand=left_hand)).label == gesture


@pytest.mark.parametrize("gesture", ["up", "down", "counterclockwise", "open"])
def test_an_untaught_gesture_is_rejected(recognizer, gesture):
    prediction = recognizer.recognize(render_gesture(gesture, 12))
    assert prediction.label is None
    assert prediction.best in TAUGHT


@pytest.mark.parametrize("shape", [(1, 48, 64, 3), (20, 240, 320, 3), (5, 9, 700, 3)])
def test_a_blank_clip_is_rejected(recognizer, shape):
    prediction = recognizer.recognize(np.full(shape, 90, np.uint8))
    assert (prediction.label, prediction.confidence) == (None, 0)


def test_an_empty_room_is_rejected_by_a_model_that_knows_no_hands():
    square = np.full((2, 20, 120, 160, 3), 60, np.uint8)
    for step in range(20):
        square[0, step, 40:70, 10 + 6 * step : 35 + 6 * step] = square[
            1, step, 5 + 4 * step : 35 + 4 * step, 60:85
        ] = 220
    taught = Recognizer().fit(square, ["across", "down"])
    assert list(taught.predict(np.roll(square, 8, axis=3))) == ["across", "down"]
    assert taught.recognize(list(render_empty_room(3, 1, (320, 240), 30))).label is None


def test_one_clip_a_gesture_is_enough():
    one_shot = Recognizer(n_jobs=1).fit([render_gesture(gesture, 1) for gesture in TAUGHT], TAUGHT)
    assert list(one_shot.predict([render_gesture(gesture, 5) for gesture in TAUGHT])) == TAUGHT
    assert one_shot.review().accuracy is None


def test_the_other_hand_does_not_turn_a_swipe_round():
    taught = Recognizer().fit(
        [render_gesture(g, seed) for g in ("left", "up") for seed in (1, 2)], ["left"] * 2 + ["up"] * 2
    )
    assert taught.recognize(render_gesture("left", 3, left_hand=True)).label == "left"
    assert taught.recognize(render_gesture("right", 3, left_hand=True)).label is None


@pytest.mark.parametrize("speed", [1, 0.4])
def test_the_other_hand_does_not_turn_a_circle_round(speed):
    ways = ["clockwise", "counterclockwise"]
    clips = [render_gesture(way, seed, speed=speed) for seed in (1, 2) for way in ways]
    taught = Recognizer().fit(clips, ways * 2)
    assert list(taught.predict([render_gesture(way, 3, speed=speed, left_hand=True) for way in ways])) == ways


@pytest.mark.parametrize("gesture", ["left", "right", "clockwise"])
def test_gloves_and_dim_light_keep_a_motion_recognisable(recognizer, gesture):
    assert recognizer.recognize(render_gesture(gesture, 6, skin=GLOVE)).best == gesture
    assert recognizer.recognize(render_gesture(gesture, 6) // 8).best == gesture


def test_none_examples_reject_what_would_otherwise_pass(rendered_model):
    slow = [render_gesture("point", seed) for seed in (1, 2, 3)]
    taught = handcue.load(rendered_model).partial_fit(slow, [None, "none", "None"])
    assert sorted(taught.classes_) == sorted(TAUGHT)
    assert taught.recognize(render_gesture("point", 7)).familiarity < 0.05
    assert taught.recognize(render_gesture("victory", 7)).label == "victory"


def test_review_names_the_mislabelled_and_the_empty_clip(rendered_model):
    odd = [render_gesture("right", 8), np.full((10, 120, 160, 3), 90, np.uint8)]
    review = handcue.load(rendered_model).partial_fit(odd, ["victory", "wave"]).review()
    assert (review.doubts[18], review.doubts[19]) == (
        "it looks like right",
        "no hand was seen in it, and nothing moves",
    )
    assert len(review.doubts) <= 3  # a true `right` may resemble the mislabelled one
    assert ("victory", "right", 1) in review.confusions


def test_it_is_a_scikit_learn_classifier(rendered_data):
    clips = [each for each in read_dataset(rendered_data) if each.label in ("left", "victory")]
    estimator = clone(Recognizer(reject=False, n_jobs=1))
    assert is_classifier(estimator)
    numbers = [int(each.label == "left") for each in clips]
    assert (
        cross_val_score(estimator, [each.clip for each in clips], numbers, cv=3, scoring="accuracy").min()
        == 1
    )


def test_shares_follow_the_order_of_the_classes(recognizer):
    (shares,) = recognizer.predict_proba(render_gesture("wave", 4))
    assert recognizer.classes_[shares.argmax()] == "wave"
    assert shares.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: Recognizer().predict(["a.mp4"]), "not fitted"),
        (lambda: Recognizer().fit(["a.mp4", "b.mp4"], ["none", None]), "no gesture to teach"),
        (lambda: Recognizer().fit(["a.mp4", "b.mp4"], ["one"]), "2 clips but 1 labels"),
        (lambda: Recognizer().fit(["a.mp4", "b.mp4"], ["one", "two"]), "a.mp4"),
        (lambda: Recognizer("best").fit(["a.mp4", "b.mp4"], ["one", "two"]), "unknown method"),
    ],
)
def test_misuse_gets_a_clear_error(use, message):
    with pytest.raises(HandcueError, match=message):
        use()


def test_real_clips_keep_their_accuracy(shared):
    """A small, fixed share of smarthome: three people teach six gestures to a fourth."""
    gestures = ("fan_up", "light_on", "light_off", "num2", "num5", "num7")
    clips = [each for each in read_dataset(shared / "data/smarthome") if each.label in gestures]
    train = [each for each in clips if each.person in ("s01", "s03", "s05") and each.clip.stem.endswith("_1")]
    test = [each for each in clips if each.person == "s02" and not each.clip.stem.endswith("_1")]
    taught = Recognizer(n_jobs=1).fit([each.clip for each in train], [each.label for each in train])
    assert taught.score([each.clip for each in test], [each.label for each in test]) >= 0.9
    twins = [shared / "data/phone" / name for name in ("s02_num2_3.mp4", "s01_num5_1.mp4")]
    assert list(taught.predict(twins)) == ["num2", "num5"]
