import json
import subprocess
import sys

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from handcue.cli import app
from handcue.errors import HandcueError
from handcue.keyframes import image_entropy, select_key_frames

FRAMES = np.random.default_rng(0).integers(0, 256, (20, 24, 32, 3), np.uint8)


def write_frames(folder, frames):
    folder.mkdir()
    for index, frame in enumerate(frames):
        cv2.imwrite(str(folder / f"{index}.png"), frame[..., ::-1])
    return str(folder)


@pytest.fixture
def clip(tmp_path):
    return write_frames(tmp_path / "clip", FRAMES)


def run(*arguments):
    return CliRunner().invoke(app, ["keyframes", *map(str, arguments)], catch_exceptions=False).stdout


def test_json_text_and_saved_frames_agree(clip, tmp_path):
    printed = json.loads(run(clip, "-n", 3, "--json", "--save", tmp_path / "new" / "frames"))
    assert printed["clip"] == clip
    assert printed["entropy"] == [image_entropy(frame) for frame in FRAMES]
    assert printed["key_frames"] == select_key_frames(printed["entropy"], 3).tolist()
    assert [int(line.split()[0]) for line in run(clip, "-n", 3).splitlines()[2:]] == printed["key_frames"]
    saved = [cv2.imread(str(file))[..., ::-1] for file in sorted((tmp_path / "new" / "frames").iterdir())]
    np.testing.assert_array_equal(saved, FRAMES[printed["key_frames"]])


@pytest.mark.parametrize(("frames", "count"), [(20, 10), (1, 5)])
def test_plot(tmp_path, frames, count):
    pytest.importorskip("matplotlib")
    clip = write_frames(tmp_path / "clip", FRAMES[:frames])
    printed = json.loads(run(clip, "-n", count, "--json", "--plot", tmp_path / "plot.png"))
    assert len(printed["key_frames"]) == min(frames, count)
    assert cv2.imread(str(tmp_path / "plot.png")).std() > 10


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["-n", "0"], "whole number"), (["--save", "clip/0.png"], "clip/0.png"), (["--plot", "a.txt"], "a.txt")],
)
def test_bad_options_give_one_line(clip, tmp_path, arguments, cause):
    command = [sys.executable, "-m", "handcue", "keyframes", clip, *arguments]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


def test_a_plot_does_not_replace_its_own_photo(clip):
    with pytest.raises(HandcueError, match="would overwrite the clip"):
        run(f"{clip}/0.png", "--plot", f"{clip}/0.png")


def test_key_frames_are_not_saved_among_the_clips_own(clip):
    with pytest.raises(HandcueError, match="the clip's own frames"):
        run(clip, "--save", f"{clip}/.")
