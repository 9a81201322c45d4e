"""Examples of `none` only make a model stricter, and never break a gesture."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.hands import Hand, fidgeting, generated, spot, still
from support.teaching import in_turn, take, takes

import handcue
from handcue import Recognizer, Spotter
from handcue.tracking.observer import observe

UNTAUGHT = ("right", "up", "down", "open", "fist", "point", "thumbs_up")


def slanted(rise, seed=0):
    """Less and less like a swipe to the left."""
    return generated(Hand(((0.7, 480, 190 + rise), (1.2, 230, 190 - rise))), seconds=2, seed=seed)


def fired(recognizer, clip, **settings):
    return [event.label for event in spot(Spotter(recognizer, **{"live": False} | settings), clip)]


@pytest.fixture(scope="module")
def taught():
    return Recognizer().fit(*takes("left", "victory"))


def with_nones(recognizer, *clips):
    return Recognizer.from_model(recognizer.model).partial_fit(clips, [None] * len(clips))


@pytest.fixture(scope="module")
def untaught(taught):
    """Some are so near to a taught gesture that they pass."""
    clips = [take(name, 7) for name in UNTAUGHT] + [slanted(rise) for rise in range(-120, 121, 30)]
    accepted = np.not_equal(taught.predict(clips), None)
    assert 0 < accepted.sum() < len(clips)
    return clips, accepted


@settings(max_examples=3)
@given(st.lists(st.tuples(st.sampled_from([*UNTAUGHT, "fidget", "slant"]), st.integers(0, 99)), min_size=1))
def test_adding_none_accepts_no_more_untaught_clips(taught, untaught, chosen):
    makers = {
        "fidget": lambda n: generated(fidgeting(300, 200, n), seconds=5),
        "slant": lambda n: slanted(n + 30),
    }
    nones = [makers[name](seed) if name in makers else take(name, seed) for name, seed in chosen[:5]]
    clips, before = untaught
    assert np.not_equal(with_nones(taught, *nones).predict(clips), None).sum() <= before.sum()


def test_a_rejected_movement_fires_no_more_and_the_gesture_still_does(taught, tmp_path):
    assert fired(taught, slanted(80)) == ["left"]
    with_nones(taught, slanted(80)).save(tmp_path / "m.handcue")
    stricter = handcue.load(tmp_path / "m.handcue")
    assert fired(stricter, slanted(80, seed=1), sensitivity=1) == []
    assert fired(stricter, in_turn("left", "victory")[0]) == ["left", "victory"]


def test_a_taught_gesture_under_none_is_named_and_goes_on_firing(taught, tmp_path):
    long = in_turn("fist", "thumbs_up", "victory", "fist")[0]
    with_nones(taught, take("left", 3), long).save(tmp_path / "m.handcue")
    opened = handcue.load(tmp_path / "m.handcue")
    assert fired(opened, in_turn("left", "victory")[0]) == ["left", "victory"]
    review = opened.review()
    assert review.doubts == {4: "it looks like left", 5: "it shows victory at 7 s"}
    assert review.looks_like == {4: "left"}


def test_a_taught_pose_is_known_under_none_even_if_it_is_just_too_brief_to_fire(taught):
    held = [generated(still(300, 200, "victory"), seconds=ticks / 20) for ticks in range(5, 20)]
    too_brief = [clip for clip in held if not fired(taught, clip)][-1]
    assert taught.model.taught[0].gesture_within(observe(too_brief)) == "victory"


@pytest.mark.parametrize(("live", "other"), [(False, "right"), (True, "left")])
def test_none_silences_a_built_in_gesture_in_either_mirroring(tmp_path, live, other):
    assert len(fired(handcue.load(), take("left", 1), live=live)) == 1
    with_nones(handcue.load(), take("left", 1)).save(tmp_path / "m.handcue")
    stricter = handcue.load(tmp_path / "m.handcue")
    assert fired(stricter, take("left", 1), live=live) == []
    assert fired(stricter, take("right", 1), live=live) == [other]
