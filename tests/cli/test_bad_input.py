"""Bad input to `train` and bad models: one clear line, a non-zero exit, and nothing lost."""

import os
import shutil
import sys

import pytest
from support.archives import packed

import handcue
from handcue.cli import main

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
    [(".", ["own"]), ("left/p0_1.mp4", ["left", "no "]), ("left", ["own", "two gestures", "right"])],
    ids=["no data", "an empty gesture", "a single gesture"],
)
def test_bad_data_leaves_the_old_model(removed, words, own, output, command):
    (shutil.rmtree if (own / removed).is_dir() else os.remove)(own / removed)
    status, (line,) = command("train", "own", "-o", output)
    assert status == 1 and all(word in line for word in words)
    assert output.read_bytes() == b"the old model"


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


def test_a_clip_is_not_overwritten_with_a_model(own, command):
    clip = own / "left/p0_1.mp4"
    before = clip.read_bytes()
    status, (line,) = command("train", "own", "-o", clip)
    assert status == 1 and "not overwritten" in line
    assert clip.read_bytes() == before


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
