"""Situations from public bug reports, on the shared clips and on rendered ones like them."""

from functools import cache

import numpy as np
import pytest
from support.clips import encode
from support.commands import predicted, watched
from support.hands import Hand, rendered, still, swipe

from handcue import Recognizer
from handcue.datasets import read_dataset
from handcue.demo import render_empty_room
from handcue.tracking.landmarks import track_landmarks
from handcue.video import read_frames, write_video

RENDERED = {
    "resting_hand": lambda: rendered(still(110, 230, left=True), swipe(540, 360, since=0.2, until=1.8)),
    "third_hand": lambda: rendered(
        still(70, 230, left=True), still(200, 230), swipe(560, 380, at=1.3, since=0.6), seconds=2.8
    ),
    "back_in_view": lambda: rendered(swipe(400, 200, until=1.6), still(540, 190, "open", since=2), seconds=3),
    "hands_cross": lambda: rendered(
        Hand(((0.5, 500, 170), (2, 140, 170))), Hand(((0.5, 140, 210), (2, 500, 210)), left=True)
    ),
    "pose_beside_fist": lambda: rendered(still(220, 220, "fist", left=True), still(420, 190, "victory")),
    "sideways": lambda: np.rot90(rendered(still(320, 190, "victory")), axes=(1, 2)),
    "empty_wall": lambda: render_empty_room(4, 1),
}


@pytest.fixture(scope="module")
def numbers_model(shared, tmp_path_factory):
    gestures = ("num1", "num2", "num3", "num5", "light_on")
    clips = [each for each in read_dataset(shared / "data/smarthome") if each.label in gestures]
    clips = [each for each in clips if each.clip.stem.endswith("_1")]
    path = tmp_path_factory.mktemp("numbers") / "numbers.handcue"
    Recognizer(n_jobs=1).fit([each.clip for each in clips], [each.label for each in clips]).save(path)
    return path


@pytest.fixture(scope="module")
def rendered_case(tmp_path_factory):
    @cache
    def path_of(name):
        write_video(path := tmp_path_factory.mktemp("cases") / f"{name}.mp4", RENDERED[name]())
        return path

    return path_of


@pytest.fixture(params=["shared", "shared mirrored", "shared re-encoded", "rendered", "rendered mirrored"])
def version(request):
    return request.param


@pytest.fixture
def case(version, request, rendered_case, tmp_path):
    """A case's name to its file, in this version."""

    def path_of(name):
        is_shared = "shared" in version
        path = (
            request.getfixturevalue("shared") / f"data/cases/{name}.mp4" if is_shared else rendered_case(name)
        )
        if " " not in version:
            return path
        times, frames = zip(*((frame.time, frame.rgb()) for frame in read_frames(path)), strict=True)
        frames = [frame[:, ::-1] for frame in frames] if "mirrored" in version else frames
        return encode(tmp_path / "again.mkv", frames, "mpeg4", times=np.linspace(0, times[-1], len(times)))

    return path_of


@pytest.fixture
def two_fingers(version, request):
    """A model that knows two raised fingers among other gestures, and its name for them."""
    model, label = ("numbers_model", "num2") if "shared" in version else ("rendered_model", "victory")
    return request.getfixturevalue(model), label


@pytest.mark.parametrize("name", ["resting_hand", "third_hand", "back_in_view"])
def test_one_swipe_is_one_swipe(name, case, version):
    clip, way = case(name), "right" if "mirrored" in version else "left"
    assert (predicted(clip), watched(clip)) == (way, [way])


def test_hands_that_cross_keep_their_identities(case):
    track = track_landmarks(case("hands_cross"))
    journeys = sorted((hand.centres[[0, -1], 0] * max(track.size)).tolist() for hand in track.hands)
    assert np.array(journeys) == pytest.approx(np.array([(140, 500), (500, 140)]), abs=45)


def test_a_pose_beside_a_fist_is_that_pose(case, two_fingers):
    clip, (model, label) = case("pose_beside_fist"), two_fingers
    assert (predicted(clip, "-m", model), watched(clip, "-m", model)) == (label, [label])


def test_a_sideways_camera_is_turned_upright(case, two_fingers, version):
    clip, (model, label) = case("sideways"), two_fingers
    options = "-m", model, "--rotate", 270 if "mirrored" in version else 90
    assert (predicted(clip, *options), watched(clip, *options)) == (label, [label])


def test_an_empty_wall_is_no_gesture(case):
    clip = case("empty_wall")
    assert (predicted(clip), watched(clip)) == (None, [])
