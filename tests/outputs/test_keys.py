"""Keys and the mouse, into a window on a virtual X display."""

import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from outputs.events import GESTURES, event, held, moved
from support.processes import run
from support.servers import wait_until

from handcue.demo import render_gesture
from handcue.errors import HandcueError
from handcue.outputs import keys, load_outputs
from handcue.video import write_video

SLIDES = Path(__file__).parents[2] / "examples" / "slides.toml"
HOLD_SHIFT = "[[on]]\ngesture = 'up'\nkey = 'shift+w'\nwhen = 'held'"


def test_keys_reach_the_focused_window(desktop, load):
    from Xlib import XK

    more = "[[on]]\ngesture = 'up'\nkey = ['Ctrl + T', 'Escape', '?', 'ж', 'media_next']"
    with load(SLIDES.read_text() + more) as outputs:
        for label in ("right", "left", "clockwise", "up"):
            outputs.send(event(label))
    names = ["Next", "Prior", "b", "Control_L", "t", "Escape", "Shift_L", "question"]
    assert desktop.typed()[:8] == [(XK.string_to_keysym(name), name == "t") for name in names]
    assert desktop.typed()[8:] == [(0x1000436, False), (0x1008FF17, False)]  # one is not in the layout


@pytest.mark.parametrize("ending", ["release", "stale release", "exit"])
def test_a_key_is_down_while_a_pose_is_held(desktop, load, ending):
    *during, end = held("up", 0, 1)
    with load(HOLD_SHIFT) as outputs:
        for each in during:
            outputs.send(each)
        wait_until(lambda: desktop.is_down("w") and desktop.is_down("Shift_L"))
        if ending != "exit":
            outputs.send(replace(end, time=0.0) if ending == "stale release" else end)
            wait_until(lambda: not desktop.is_down("w"))
    assert not desktop.is_down("w") and not desktop.is_down("Shift_L") and len(desktop.typed()) == 2


def test_the_pointer_moves_the_mouse_and_its_pinch_drags(desktop, load):
    places = [(0.1, 0.1), (0.0, 1.0), (1.0, 0.0), (1.0, 0.0), (0.5, 0.5)]
    with load("[[on]]\ncontrol = 'pointer'\nmouse = ['move', 'left']") as outputs:
        assert outputs.controls == ["pointer"]
        for each, (x, y) in zip(moved("pointer", [0, 1, 1, 0, 0]), places, strict=True):
            outputs.send(replace(each, screen_x=x, screen_y=y))
    assert desktop.clicks() == [(True, 1, 0, 99), (False, 1, 199, 0)]


def test_a_gesture_clicks(desktop, load):
    with load("[[on]]\ngesture = 'up'\nmouse = 'right'") as outputs:
        outputs.send(event("up"))
    assert [click[:2] for click in desktop.clicks()] == [(True, 3), (False, 3)]


def test_every_named_key_is_known_to_x():
    x11 = pytest.importorskip("handcue.outputs.x11")
    assert len(x11.KEYS) == 60 and all(x11.KEYS.values())


def test_macos_without_permission_names_the_setting(monkeypatch):
    monkeypatch.setattr(keys, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "pynput.keyboard", SimpleNamespace())
    monkeypatch.setitem(sys.modules, "HIServices", SimpleNamespace(AXIsProcessTrusted=lambda: False))
    with pytest.raises(HandcueError, match=r"rule 1: .*Privacy & Security > Accessibility"):
        load_outputs(SLIDES, GESTURES)


def test_an_unknown_key_is_named(desktop, load):
    with pytest.raises(HandcueError, match="unknown key 'rihgt'; did you mean 'right'"):
        load("[[on]]\ngesture = 'up'\nkey = 'ctrl+rihgt'")


def test_no_display_is_one_clear_line(desktop, monkeypatch):
    monkeypatch.setenv("DISPLAY", "")
    with pytest.raises(HandcueError, match="need a desktop"):
        load_outputs(SLIDES, GESTURES)


def test_the_slides_example_turns_a_swipe_into_a_key(desktop, tmp_path):
    clip = list(render_gesture("right", 1))
    write_video(tmp_path / "right.mp4", clip + clip[-1:] * 20)
    done = run([sys.executable, SLIDES.with_suffix(".py"), tmp_path / "right.mp4"])
    assert (done.returncode, done.stderr, desktop.count("Next")) == (0, "", 1)
