"""Models that releases saved, taught from rendered clips. Never remake them.

Those named FORMAT-METHOD were taught two swipes. The larger ones are kept packed with xz.
`2-auto` has had its fit taken out, so it is refitted as it loads and outlives any change to fitting.
"""

import lzma
from pathlib import Path

import pytest
from support.hands import spot

import handcue
from handcue import Spotter
from handcue.demo import render_gesture

FORMATS = Path(__file__).with_name("formats")
SWIPES = ["clockwise", "counterclockwise", "down", "left", "right", "up"]


@pytest.mark.parametrize("path", sorted(FORMATS.glob("*.handcue")), ids=lambda path: path.stem)
def test_a_released_model_opens_answers_and_learns_more(path):
    recognizer = handcue.load(path)
    assert [recognizer.recognize(render_gesture(name, 1)).best for name in ("left", "up")] == ["left", "up"]
    recognizer.partial_fit([render_gesture("right", 1)], ["right"])
    assert list(recognizer.classes_) == ["left", "right", "up"]
    assert recognizer.recognize(render_gesture("up", 1)).best == "up"


@pytest.fixture
def opened(tmp_path):
    """A packed model, once it has been opened, saved in today's format and opened again."""

    def open_twice(name):
        (tmp_path / "old").write_bytes(lzma.decompress((FORMATS / f"{name}.handcue.xz").read_bytes()))
        handcue.load(tmp_path / "old").save(tmp_path / "new")
        return handcue.load(tmp_path / "new")

    return open_twice


@pytest.mark.parametrize(
    ("name", "gestures", "examples", "answers"),
    [
        ("1-gestures", SWIPES, [], {"left": "left", "victory": None}),
        ("1-digits", list("0123456789"), [], {"victory": None}),
        ("1-gestures-extended", [*SWIPES, "victory"], ["victory"] * 2, {"victory": "victory", "open": None}),
        (
            "1-with-none",
            ["left", "victory"],
            ["left", "left", "victory", "victory", "none", "none"],
            {"left": "left", "victory": "victory", "point": None},
        ),
    ],
)
def test_a_released_model_keeps_its_gestures_and_examples(name, gestures, examples, answers, opened):
    recognizer = opened(name)
    assert sorted(recognizer.classes_) == gestures
    assert [example.label for example in recognizer.model.examples] == examples
    assert {
        shown: recognizer.recognize(render_gesture(shown, 1, hold=1.5)).label for shown in answers
    } == answers


@pytest.mark.parametrize("name", ["1-gestures", "1-gestures-extended"])
def test_saved_built_in_gestures_get_their_left_and_right_back(name, opened):
    recognizer, clip = opened(name), render_gesture("left", 1)
    seen = [[event.label for event in spot(Spotter(recognizer, live=live), clip)] for live in (False, True)]
    assert seen == [["left"], ["right"]]
