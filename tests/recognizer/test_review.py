"""The review tells the truth about the takes."""

import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.commands import printed
from support.teaching import save_takes, take

from handcue import Recognizer
from handcue.recognizer.misfiled import misfiled_takes
from handcue.recognizer.model import describe
from handcue.recognizer.recipes import make_recipe

AUTO = make_recipe("auto")
NAMES = ["left", "right", "up", "victory", "open", "point"]


@pytest.fixture(scope="module")
def measured():
    return {name: [AUTO.measure(AUTO.observe(take(name, seed), 30)) for seed in range(4)] for name in NAMES}


@given(st.lists(st.sampled_from(NAMES), min_size=2, unique=True), st.integers(3, 4), st.data())
def test_the_misfiled_take_is_marked_alone(measured, names, count, data):
    described = describe(AUTO, [{}] * len(AUTO.cues()), [m for name in names for m in measured[name][:count]])
    labels = np.repeat(np.arange(len(names)), count)
    assert misfiled_takes(AUTO, described, labels) == {}
    wrong = data.draw(st.integers(0, len(labels) - 1))
    truth, labels[wrong] = labels[wrong], (labels[wrong] + 1) % len(names)
    assert misfiled_takes(AUTO, described, labels) == {wrong: truth}


def test_a_rejected_take_counts_as_wrong():
    """With one gesture, every take is named rightly, so only rejection can make one wrong."""
    review = Recognizer().fit([take("victory", 0), take("victory", 1), take("fist")], ["sign"] * 3).review()
    assert (review.confusions, review.rejected) == ([], {"sign": 1})
    assert review.accuracy == pytest.approx(2 / 3)


def test_train_names_each_kind_of_doubtful_clip(tmp_path):
    data = save_takes(tmp_path / "data", "victory", "open", count=3)
    take("victory", 4).save(data / "open/wrong.npz")
    (data / "point").mkdir()
    take("point").save(data / "point/twice.npz")
    shutil.copy(data / "point/twice.npz", data / "open")
    said = printed("train", data, "-o", tmp_path / "m.handcue")
    doubts = said.partition("Clips that look wrong:\n")[2].replace(f"  {data}/", "").splitlines()
    assert doubts == [
        "open/twice.npz (open): the same clip is also under point",
        "open/wrong.npz (open): it looks like victory",
        "point/twice.npz (point): the same clip is also under open",
    ]
    assert "Not tested, for want of a second take:\n  point" in said
