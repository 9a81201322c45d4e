"""The manual's examples, run as a reader would run them."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from docs import make_api
from handcue.demo import render_gesture
from handcue.video import write_video

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, run_handcue):
    """After `handcue demo work`, which every page starts with."""
    folder = tmp_path_factory.mktemp("reader")
    done = run_handcue("demo", "work", cwd=folder)
    assert done.returncode == 0, done.stderr
    assert "f1               1.000" in done.stdout
    return folder


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/teaching.md",
        "docs/evaluating.md",
        "docs/live.md",
        "docs/controls.md",
        "docs/annotations.md",
    ],
)
def test_commands(page, folder, run_handcue):
    lines = [shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [line[1:] for line in lines if line[:1] == ["handcue"] and line[1:] != ["demo", "work"]]
    assert commands
    for command in commands:
        done = run_handcue(*command, cwd=folder)
        assert (done.returncode, done.stderr) == (0, ""), command
        assert done.stdout


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/python.md",
        "docs/adding-a-cue.md",
        "docs/teaching.md",
        "docs/controls.md",
        "docs/annotations.md",
    ],
)
def test_python(page, folder):
    code = "\n".join(blocks(page, "python"))
    assert "handcue" in code
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))])
def test_links(page):
    for target, section in re.findall(
        r"\]\(([^)#:]*)#?([^):]*)\)", (ROOT / page).read_text(encoding="utf-8")
    ):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if section:
            titles = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert section in {re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in titles}


def test_the_api_reference_is_up_to_date():
    assert make_api.PAGE.read_text(encoding="utf-8") == make_api.reference(), "run python -m docs.make_api"


def test_the_api_reference_has_every_name_that_the_manual_gives():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.py")]
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages if page != make_api.PAGE)
    given = set(re.findall(r"(?<![\w/.-])handcue(?:\.\w+)*\.(?:[A-Z]\w+|\w+(?=\())", text))
    for module, names in re.findall(r"^from (handcue\S*) import ([\w, ]+)", text, re.MULTILINE):
        given |= {f"{module}.{name.strip()}" for name in names.split(",")}
    listed = re.findall(r"^### `(.*)`", make_api.PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    assert "handcue.video.read_frames" in given
    assert given - set(listed) == set()


def test_the_light_example(tmp_path):
    clip = list(render_gesture("up", 1))
    write_video(tmp_path / "up.mp4", clip + clip[-1:] * 20)
    command = [sys.executable, ROOT / "examples/light.py", tmp_path / "up.mp4"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "The light is on\n"
