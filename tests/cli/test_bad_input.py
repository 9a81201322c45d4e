"""Bad input to `train` and bad models: one clear line, a non-zero exit, and nothing lost."""

import os
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from support.archives import packed
from support.clips import encode, scene
from support.hands import generated, swipe
from support.servers import free_port

import handcue
from handcue.cli import main
from handcue.video import read_frames, write_video

pytestmark = pytest.mark.usefixtures("cache")


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Run the command line in this process, in `tmp_path`: its exit status and its lines of errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["handcue", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        status, errors = ending.value.code, capsys.readouterr().err.splitlines()
        return (1, [*errors, *status.splitlines()]) if isinstance(status, str) else (status, errors)

    return run


@pytest.fixture
def own(data, tmp_path):
    """A copy with one clip for each of two gestures."""
    return shutil.copytree(data, tmp_path / "own", ignore=shutil.ignore_patterns("up", "p[12]_*"))


@pytest.mark.parametrize(
    "removed, words",
    [(".", ["own"]), ("left/p0_1.mp4", ["left", "no "])],
    ids=["no data", "an empty gesture"],
)
def test_bad_data_leaves_the_old_model(removed, words, own, output, command):
    (shutil.rmtree if (own / removed).is_dir() else os.remove)(own / removed)
    status, (line,) = command("train", "own", "-o", output)
    assert status == 1 and all(word in line for word in words)
    assert output.read_bytes() == b"the old model"


def test_one_gesture_makes_a_model_but_none_alone_does_not(own, output, command):
    shutil.rmtree(own / "left")
    assert command("train", "own", "-o", "right.handcue") == (0, [])
    (own / "right").rename(own / "none")
    status, (line,) = command("train", "own", "-o", output)
    assert status == 1 and line.startswith("error: own: there is no gesture to teach")
    assert output.read_bytes() == b"the old model"


def test_every_command_names_a_bad_landmark_recording(own, output, command):
    good = vars(generated(swipe(500, 300)))
    np.savez(own / "left/bad.npz", **good | {"points": good["points"] * 640})
    for arguments, expected in (
        (["predict", "own/left/bad.npz"], 1),
        (["watch", "own/left/bad.npz"], 1),
        (["track", "own/left/bad.npz"], 1),
        (["train", "own", "-o", output], 3),
    ):
        status, (line,) = command(*arguments)
        assert status == expected and re.search(r"bad\.npz: .*looks like pixels", line)


def test_what_needs_pixels_says_so_of_landmarks(taught, tmp_path, command):
    generated(swipe(500, 300)).save("hand.npz")
    uses = [["keyframes"], ["track", "--tracker", "superpixel"], ["track", "--video", "drawn.mp4"]]
    for method in ("keyframe-fusion", "superpixel-trajectory"):
        taught(method).save(method)
        uses.append(["predict", "-m", method])
    for arguments in uses:
        status, (line,) = command(*arguments, "hand.npz")
        assert status == 1 and line.startswith("error: hand.npz: this needs pixels")
    assert not (tmp_path / "drawn.mp4").exists()


def test_bad_clips_are_reported_and_the_others_taught(own, output, command):
    whole = (own / "left/p0_1.mp4").read_bytes()
    bad = {
        "cut.mp4": whole[: len(whole) // 2],
        "empty.mp4": b"",
        "text.mp4": b"not a video",
        "zero.mp4": bytes(999),
    }
    for name, content in bad.items():
        (own / "left" / name).write_bytes(content)
    status, lines = command("train", "own", "-o", output, "-j", 2)
    assert status == 3
    assert all(name in line for name, line in zip(bad, lines, strict=True))
    assert [example.label for example in handcue.load(output).model.examples] == ["left", "right"]


def test_a_gesture_with_only_bad_clips_leaves_the_old_model(own, output, command):
    (own / "left/p0_1.mp4").write_bytes(b"")
    status, lines = command("train", "own", "-o", output)
    assert (status, lines[1:]) == (1, ["error: no clip of left can be read"])
    assert output.read_bytes() == b"the old model"


@pytest.mark.parametrize("name", ["own/left/p0_1.mp4", "keep.toml", "keep", "keep.npz"])
def test_no_output_replaces_a_file_of_another_kind(name, own, tmp_path, command):
    for text in ("keep.toml", "keep"):
        (tmp_path / text).write_text("precious")
    np.savez(tmp_path / "keep.npz", time=[0])
    before = (tmp_path / name).read_bytes()
    writers = [["train", "own", "-o"], ["evaluate", "own", "--report"]]
    if not name.endswith(".mp4"):
        writers.append(["track", "own/right/p0_1.mp4", "--video"])
    for arguments in writers:
        status, (line,) = command(*arguments, name)
        assert status == 1 and line.startswith(f"error: {Path(name)}: ") and "not overwritten" in line
    assert (tmp_path / name).read_bytes() == before


def test_an_output_of_any_name_replaces_its_own_kind(data, clips, tmp_path, command):
    (tmp_path / "model").touch()
    writers = {
        "model": ["train", data, "-j", 1, "-o"],
        "report": ["evaluate", data, "-j", 1, "--report"],
        "video": ["track", clips[0], "--video"],
    }
    for name, arguments in [*writers.items()] * 2:
        assert command(*arguments, name) == (0, [])
    with pytest.raises(handcue.HandcueError, match="report: this is not a model"):
        handcue.load("model").save("report")
    with pytest.raises(handcue.HandcueError, match="model: this is not an MP4"):
        write_video("model", scene())


@pytest.mark.parametrize("stated", [True, False], ids=["in its header", "only by its frames"])
def test_a_clip_too_long_for_an_example_is_left_out(stated, own, output, command):
    times = np.arange(10) * 2 * 3600.0
    encode(own / "left/long.webm", scene(), "libvpx", times=times, options={} if stated else {"live": "1"})
    status, (line,) = command("train", "own", "-o", output)
    assert status == 3 and "long.webm: an example lasts at most 60 minutes" in line
    assert len(handcue.load(output).model.examples) == 2
    assert len(list(read_frames(own / "left/long.webm"))) == 10  # the limit is for examples alone


def test_a_clip_has_one_label_across_all_data(own, output, tmp_path, command):
    (tmp_path / "more.csv").write_text("clip,label\nown/left/p0_1.mp4,right")
    status, (line,) = command("train", "own", "more.csv", "-o", output)
    assert status == 1 and "p0_1.mp4 is labelled both 'left' and 'right'" in line


@pytest.mark.parametrize(
    ("verb", "option", "one", "other"),
    [
        (["train", "-o", "a.handcue"], "--method", "auto", "keyframe-fusion"),
        (["train", "-o", "a.handcue"], "--fps", 10, 20),
        (["evaluate"], "--fps", 10, 20),
    ],
)
def test_a_repeated_option_is_refused(verb, option, one, other, own, command):
    status, lines = command(*verb, "own", option, one, f"{option}={other}")
    assert status == 2 and f"{option} takes one value" in lines[-1]


@pytest.mark.parametrize(
    "url",
    [
        "rtsp://me:SECRET@127.0.0.1:{}/live",
        "rtsp://127.0.0.1:{}/SECRET",
        "rtsp//me:SECRET@127.0.0.1:{}",
        "127.0.0.1:{}/video?password=SECRET",
    ],
)
def test_no_command_prints_a_password(url, clips, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    url, clip = url.format(free_port()), str(clips[0])
    for arguments in (
        [url],
        ["watch", url],
        ["watch", clip, url],
        ["watch", clip, "-m", url],
        ["watch", clip, "--outputs", url],
        ["watch", clip, "--truth", url],
        ["predict", "--json", url],
        ["train", url, "-o", "a.handcue"],
        ["train", ".", "-o", f"{url}/a"],
        ["track", url],
        ["keyframes", url],
        ["info", url],
    ):
        monkeypatch.setattr(sys, "argv", ["handcue", *arguments])
        with pytest.raises(SystemExit) as ending:
            main()
        printed = "".join([*capsys.readouterr(), str(ending.value.code)])
        assert "SECRET" not in printed and re.search(r"127.0.0.1|\*\*\*", printed), arguments


BAD_MODELS = {
    "missing": (lambda path, good: None, "No such file"),
    "folder": (lambda path, good: path.mkdir(), "cannot read"),
    "pipe": (lambda path, good: os.mkfifo(path), "not an ordinary file"),
    "empty": (lambda path, good: path.touch(), "damaged"),
    "cut off": (lambda path, good: path.write_bytes(good[:-100]), "damaged"),
    "newer": (lambda path, good: path.write_bytes(packed({"format": 999}, {})), "newer"),
}


@pytest.mark.parametrize("kind", BAD_MODELS)
def test_every_command_names_a_bad_model(kind, good_model, data, clips, output, tmp_path, command):
    make, cause = BAD_MODELS[kind]
    make(tmp_path / "bad.handcue", good_model)
    for arguments in (["info"], ["predict", clips[0], "-m"], ["train", data, "-o", output, "--from"]):
        status, (line,) = command(*arguments, "bad.handcue")
        assert status == 1 and line.startswith("error: bad.handcue: ") and cause in line
    assert output.read_bytes() == b"the old model"
