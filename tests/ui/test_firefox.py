"""The main path in Firefox."""

import base64
import json

import pytest
from ui.firefox import ENTER, FIREFOX, firefox
from ui.harness import message, server, wait_for

from handcue.demo import render_gesture
from handcue.video import read_frames

pytest.importorskip("fastapi")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="no Firefox on the PATH")

# Firefox cannot play a file as its camera, so a canvas stands in, and loops over `window.pictures`.
CANVAS_CAMERA = """
navigator.mediaDevices.getUserMedia = async () => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 240 });
  const context = canvas.getContext("2d");
  let count = 0;
  setInterval(() => context.drawImage(pictures[count++ % pictures.length], 0, 0), 50);
  return canvas.captureStream();
};
document.getElementById("retry-camera").click();"""


def show(tab, pose):
    jpegs = [
        base64.b64encode(message(each, 0)[8:]).decode() for each in render_gesture(pose, 2, hold=1)[15:35]
    ]
    tab.evaluate(f"""Promise.all({json.dumps(jpegs)}.map((text) =>
      createImageBitmap(new Blob([Uint8Array.from(atob(text), (c) => c.charCodeAt())]))
    )).then((decoded) => void (window.pictures = decoded))""")


def record(tab, card):
    """On a busy machine the page refuses some takes, and they are recorded again as it asks."""
    tab.click(f"{card} .record:enabled")
    for _ in range(30):
        wait_for(lambda: tab.texts(f"{card} .take img, #refusals li"))
        if not tab.texts("#refusals li"):
            return
        tab.click("#refusals li button")
    pytest.fail("every take was refused")


def test_teach_by_camera_recognise_play_and_undo(tmp_path):
    folder = tmp_path / "data"
    with server(folder) as url, firefox(tmp_path / "profile") as tab:
        tab.open(url)
        wait_for(lambda: tab.texts("#live-status") == ["Show a hand"])
        assert tab.texts("#unsupported") == []

        show(tab, "victory")
        tab.evaluate(CANVAS_CAMERA)
        tab.evaluate("for (const id of ['take-count', 'take-seconds']) document.getElementById(id).value = 1")
        for name in ("victory", "thumbs_up"):
            show(tab, name)
            wait_for(lambda: tab.texts("#live-status") == ["1 hand"])
            tab.click("#new-name")
            tab.type(name + ENTER)
            record(tab, f"[aria-label={name}]")
            assert len(list(read_frames(next((folder / name).iterdir())))) >= 4
        wait_for(lambda: tab.texts("#known") == ["Try thumbs_up, victory."])
        show(tab, "victory")
        wait_for(lambda: "victory" in tab.texts("#events b"))

        tab.click(".take .play")
        wait_for(lambda: tab.evaluate("document.getElementById('player-video').videoWidth")["value"] == 320)
        tab.click("#player .icon")
        tab.click(".actions .delete")
        wait_for(lambda: tab.texts(".gesture h3") == ["thumbs_up"])
        tab.click(".toast .link")
        wait_for(lambda: tab.texts("#download"))
        assert tab.errors == []
