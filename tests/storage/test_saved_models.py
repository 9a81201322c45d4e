"""Models that releases saved, named FORMAT-METHOD. Each was taught two rendered swipes. Never remake them."""

from pathlib import Path

import pytest

import handcue
from handcue.demo import render_gesture


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("formats/*.handcue")), ids=lambda path: path.stem
)
def test_a_released_model_opens_answers_and_learns_more(path):
    recognizer = handcue.load(path)
    assert [recognizer.recognize(render_gesture(name, 1)).best for name in ("left", "up")] == ["left", "up"]
    recognizer.partial_fit([render_gesture("right", 1)], ["right"])
    assert list(recognizer.classes_) == ["left", "right", "up"]
    assert recognizer.recognize(render_gesture("up", 1)).best == "up"
