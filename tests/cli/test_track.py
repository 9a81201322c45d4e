import json

import numpy as np
import pytest
from support.scenes import box_at, circle, film, on_hand
from typer.testing import CliRunner

from handcue.cli import app
from handcue.demo import render_gesture
from handcue.errors import HandcueError
from handcue.video import read_frames, write_video

PATH = circle()[:30]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("track") / "arc.mp4"
    write_video(path, film(PATH))
    return path


def track(*arguments):
    return CliRunner().invoke(app, ["track", *map(str, arguments)], catch_exceptions=False).stdout


def pixels(path):
    return np.array([frame.rgb() for frame in read_frames(path)], int)


@pytest.mark.parametrize(
    "start", [("--tracker", "superpixel"), ("--box", ",".join(map(str, box_at(PATH[0]))))]
)
def test_json_has_a_line_for_each_frame(clip, start):
    lines = [json.loads(line) for line in track(clip, *start, "--json").splitlines()]
    assert [line["frame"] for line in lines] == list(range(len(PATH)))
    assert set(lines[9]) == {"frame", "time", "boxes", "state", "confidence"}
    assert lines[9]["time"] == pytest.approx(0.3)
    boxes = np.array([line["boxes"][0] for line in lines])
    assert on_hand(boxes[:, :2] + boxes[:, 2:] / 2, PATH).all()


def test_each_drawing_option_adds_to_the_video(clip, tmp_path):
    before, options = pixels(clip), ["--tracker", "superpixel", "--video", tmp_path / "drawn.mp4"]
    for more in ([], ["--superpixels"], ["--confidence-map"]):
        options += more
        assert "a hand in 30 of 30 frames" in track(clip, *options)
        drawn = pixels(tmp_path / "drawn.mp4")
        assert drawn.shape == before.shape
        assert (np.abs(drawn - before)[:, 25:].max(3) > 30).mean() > 0.01
        before = drawn


def test_the_landmark_tracker_is_the_default_and_is_drawn_too(tmp_path):
    write_video(tmp_path / "hand.mp4", render_gesture("left", 0, (320, 240), fps=15), 15)
    output = track(tmp_path / "hand.mp4", "--json", "--video", tmp_path / "drawn.mp4")
    assert any(line["state"] == "key" and line["boxes"] for line in map(json.loads, output.splitlines()))
    assert (np.abs(pixels(tmp_path / "drawn.mp4") - pixels(tmp_path / "hand.mp4"))[:, 25:] > 60).any()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--tracker", "csrt"], "unknown tracker"),
        (["--box", "1,2,3"], "four numbers"),
        (["--box", "500,2,30,30"], r"arc\.mp4: the box 500,2,30,30 is outside"),
        (["--tracker", "landmarks", "--box", "1,2,3,4"], "need --tracker superpixel"),
        (["--superpixels"], "add --video"),
        (["--video", "no/such/folder.mp4"], "no folder"),
    ],
)
def test_bad_options_are_explained(clip, options, cause):
    with pytest.raises(HandcueError, match=cause):
        track(clip, *options)


def test_the_clip_is_never_overwritten(clip):
    with pytest.raises(HandcueError, match="overwrite"):
        track(clip, "--video", clip)
