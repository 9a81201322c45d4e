"""Key presses, into a window on a virtual X display."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.servers import wait_until

from handcue.demo import render_gesture
from handcue.errors import HandcueError
from handcue.outputs import keys, load_outputs
from handcue.video import write_video

pytestmark = pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not installed")
Xlib = pytest.importorskip("Xlib")

SEND = """
import sys
from handcue.errors import HandcueError
from handcue.outputs import load_outputs
from handcue.spotting.event import Event
try:
    with load_outputs(sys.argv[1], ["left", "right", "up", "clockwise", "counterclockwise"]) as outputs:
        for label in sys.argv[2:]:
            outputs.send(Event(label, 0.0, 1.0, 1.0, 1.0))
except HandcueError as error:
    sys.exit(str(error))
"""
SLIDES = Path(__file__).parents[2] / "examples" / "slides.toml"


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "64x64x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def send(display, path, *labels):
    command = [sys.executable, "-c", SEND, path, *labels]
    return subprocess.run(command, env=os.environ | {"DISPLAY": display}, capture_output=True, text=True)


def test_keys_reach_the_focused_window(display, tmp_path):
    from Xlib import XK, X
    from Xlib.display import Display

    desktop = Display(display)
    window = desktop.screen().root.create_window(0, 0, 64, 64, 0, X.CopyFromParent, event_mask=X.KeyPressMask)
    window.map()
    window.set_input_focus(X.RevertToParent, X.CurrentTime)
    desktop.sync()
    path = tmp_path / "keys.toml"
    path.write_text(
        SLIDES.read_text() + "[[on]]\ngesture = 'up'\nkey = ['Ctrl + T', 'Escape', '?', 'ж', 'media_next']",
        "utf-8",
    )
    assert send(display, path, "right", "left", "clockwise", "up").returncode == 0

    pressed = []

    def collect():
        while desktop.pending_events():
            if (key := desktop.next_event()).type == X.KeyPress:
                symbol = desktop.get_keyboard_mapping(key.detail, 1)[0][key.state & X.ShiftMask]
                pressed.append((symbol, bool(key.state & X.ControlMask)))
        return len(pressed) >= 10

    wait_until(collect)
    desktop.close()
    names = ["Next", "Prior", "b", "Control_L", "t", "Escape", "Shift_L", "question"]
    assert pressed[:8] == [(XK.string_to_keysym(name), name == "t") for name in names]
    assert pressed[8:] == [(0x1000436, False), (0x1008FF17, False)]  # one is not in the layout


def test_every_named_key_is_known_to_x():
    from handcue.outputs.x11 import KEYS

    assert len(KEYS) == 60 and all(KEYS.values())


def test_macos_without_permission_names_the_setting(monkeypatch):
    monkeypatch.setattr(keys, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "pynput.keyboard", SimpleNamespace())
    monkeypatch.setitem(sys.modules, "HIServices", SimpleNamespace(AXIsProcessTrusted=lambda: False))
    with pytest.raises(HandcueError, match=r"rule 1: .*Privacy & Security > Accessibility"):
        load_outputs(SLIDES, ["left", "right", "up", "clockwise", "counterclockwise"])


def test_an_unknown_key_is_named(display, tmp_path):
    (tmp_path / "keys.toml").write_text("[[on]]\ngesture = 'up'\nkey = 'ctrl+rihgt'")
    assert "unknown key 'rihgt'; did you mean 'right'?" in send(display, tmp_path / "keys.toml").stderr


def test_no_display_is_one_clear_line():
    (line,) = send("", SLIDES).stderr.splitlines()
    assert "need a desktop" in line


def test_the_slides_example_turns_a_swipe_into_a_key(display, tmp_path):
    clip = list(render_gesture("right", 1))
    write_video(tmp_path / "right.mp4", clip + clip[-1:] * 20)
    command = [sys.executable, SLIDES.with_suffix(".py"), tmp_path / "right.mp4"]
    done = subprocess.run(command, env=os.environ | {"DISPLAY": display}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")  # a key that could not be pressed is reported there
    assert "right" in done.stdout
