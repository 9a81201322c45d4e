"""A local camera, with stand-ins for OpenCV's capture and for macOS."""

import itertools
import sys
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from support.servers import wait_until

from handcue.errors import ClipError
from handcue.outputs.settings import WatchSettings
from handcue.service.setup import source_for
from handcue.video import camera
from handcue.video.source import open_source

UNANSWERED, DENIED, ALLOWED = 0, 2, 3  # AVAuthorizationStatus


@pytest.fixture
def plug(monkeypatch):
    """Plug in a camera that gives so many blue frames each time `opens()` lets it be opened."""

    def plug_in(frames=1000, opens=lambda: True):
        captures = []

        class Capture:
            def __init__(self, number):
                self.number, self.left, self.released, self.opened = number, frames, False, opens()
                self.asked = {}
                captures.append(self)

            def isOpened(self):
                return self.opened

            def set(self, name, value):
                self.asked[name] = value
                return True

            def read(self):
                time.sleep(0.01)
                self.left -= 1
                return self.left >= 0, np.full((48, 64, 3), (255, 0, 0), np.uint8)

            def release(self):
                self.released = True

        monkeypatch.setattr(cv2, "VideoCapture", Capture)
        return captures

    return plug_in


@pytest.fixture
def answer_dialog(monkeypatch, plug):
    """Be a Mac whose user gives this answer after a while."""

    def answer_with(answer):
        statuses = itertools.chain([UNANSWERED] * 4, itertools.repeat(answer))
        device = SimpleNamespace(authorizationStatusForMediaType_=lambda kind: next(statuses))
        framework = SimpleNamespace(
            AVCaptureDevice=device,
            AVMediaTypeVideo="vide",
            AVAuthorizationStatusNotDetermined=UNANSWERED,
            AVAuthorizationStatusAuthorized=ALLOWED,
        )
        monkeypatch.setitem(sys.modules, "AVFoundation", framework)
        monkeypatch.setattr(camera, "sys", SimpleNamespace(platform="darwin"))
        plug(opens=lambda: next(statuses) == ALLOWED)

    return answer_with


def first_frame(source):
    with open_source(source) as frames:
        return next(iter(frames))


def test_a_missing_camera_is_named_in_one_line(capfd):
    with pytest.raises(ClipError, match=r"^camera 97: not found"):
        first_frame("97")
    assert capfd.readouterr().err == ""


def test_a_camera_is_reopened_and_released(plug, caplog):
    captures = plug(frames=3)
    with open_source("2") as source:
        frames = list(itertools.islice(source, 5))
    assert frames[-1].rgb()[0, 0].tolist() == [0, 0, 255]
    assert "camera 2: reconnected" in caplog.text and "still opening" not in caplog.text
    wait_until(lambda: all(capture.released and capture.number == 2 for capture in captures))


@pytest.mark.parametrize(("hd", "size"), [(False, (640, 480)), (True, (1280, 720))])
def test_the_size_that_a_camera_is_asked_for(plug, hd, size):
    captures = plug()
    with source_for(WatchSettings(hd=hd), "0", wait=False):
        asked = captures[0].asked
    assert (asked[cv2.CAP_PROP_FRAME_WIDTH], asked[cv2.CAP_PROP_FRAME_HEIGHT]) == size
    assert (cv2.CAP_PROP_FOURCC in asked) == hd


def test_a_slow_camera_says_so_while_it_opens(plug, caplog, monkeypatch):
    monkeypatch.setattr(camera, "_SLOW", 0.01)
    plug(opens=lambda: wait_until(lambda: "camera 0: still opening" in caplog.text) or True)
    assert first_frame("0").width == 64


@pytest.mark.skipif(sys.platform != "linux", reason="the advice is for Linux")
def test_a_camera_without_frames_gets_the_advice_for_a_pi(plug):
    plug(frames=0)
    with pytest.raises(ClipError, match=r"no frames; for a Raspberry Pi.*rpicam-vid.*tcp://127.0.0.1:8888 "):
        first_frame("0")


def test_macos_waits_for_permission(answer_dialog, caplog):
    answer_dialog(ALLOWED)
    assert first_frame("0").width == 64
    assert "waiting for you to allow it" in caplog.text


@pytest.mark.parametrize("answer", [DENIED, UNANSWERED])
def test_macos_without_permission_names_the_setting(answer_dialog, answer, monkeypatch):
    monkeypatch.setattr(camera, "_PERMISSION_TIMEOUT", 0.5)
    answer_dialog(answer)
    with pytest.raises(ClipError, match="Privacy & Security > Camera"):
        first_frame("0")
