"""Recording, and trouble with the camera, the server or the browser, in Chromium."""

import json
import signal
from urllib.parse import urlsplit

import pytest
from support.processes import posix_only
from ui.browsing import (
    add_gesture,
    card_of,
    expect,
    finish_recording,
    needs_chromium,
    open_page,
    rename,
    start_recording,
)
from ui.harness import chromium, server, server_process, wait_for

from handcue.video import read_frames

pytestmark = needs_chromium

# A camera that sends a picture only while `window.flowing`, and the same one unless `window.changing`.
FREEZABLE_CAMERA = """
window.flowing = window.changing = true;
navigator.mediaDevices.getUserMedia = async () => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 240 });
  const context = canvas.getContext("2d");
  setInterval(() => {
    if (changing) context.fillStyle = `hsl(${performance.now() / 10} 30% 50%)`;
    if (flowing) context.fillRect(0, 0, 320, 240);
  }, 50);
  return canvas.captureStream();
};"""

# Every camera but the second is busy.
BUSY_CAMERA = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wanted) => {
  const stream = await open(wanted);
  if (stream.getTracks()[0].label.endsWith("_1")) return stream;
  stream.getTracks()[0].stop();
  throw new DOMException("Device in use", "NotReadableError");
};"""

# Timers on a busy machine come late, so the wait is counted in the page's own tenths of a second.
TENTHS_UNTIL_SHOWN = """(text) => new Promise((resolve) => {
  let tenths = 0;
  setInterval(() => (document.body.innerText.includes(text) || ++tenths > 100) && resolve(tenths), 100);
})"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("camera") / "data"


@pytest.fixture(scope="module")
def running(folder):
    with server_process(folder) as (process, url):
        yield process, url


@pytest.fixture(scope="module")
def browser():
    with chromium(camera=True, cameras=2) as browser:
        yield browser


@pytest.fixture
def problems():
    return []


@pytest.fixture
def visit(browser, running, problems):
    """Open the page, after a script that changes the browser."""
    page = open_page(browser, problems)

    def open_after(script="", url=running[1]):
        page.add_init_script(script)
        page.goto(url)
        return page

    yield open_after
    page.context.close()
    assert problems == []


def expect_watching(page):
    expect(page.locator("#live-status")).to_have_text("Show a hand")
    expect(page.locator("#no-camera")).to_be_hidden()
    expect(page.locator("#offline")).to_be_hidden()


def test_a_gesture_renamed_during_a_recording_stays_one(visit, folder):
    page = visit(FREEZABLE_CAMERA)
    card = add_gesture(page, "old")
    start_recording(card)
    rename(card, "new\n")
    finish_recording(card_of(page, "new"))
    expect(card).to_have_count(0)
    assert len(list((folder / "new").iterdir())) == 1 and not (folder / "old").exists()


def test_a_frozen_camera_is_reported_and_its_take_is_not_learnt(visit, folder):
    page = visit(FREEZABLE_CAMERA)
    card = add_gesture(page, "stalled")
    expect_watching(page)
    start_recording(card)
    page.evaluate("flowing = false")
    assert page.evaluate(TENTHS_UNTIL_SHOWN, "The camera froze") < 30
    expect(page.locator("#live-status")).to_have_text("No picture")
    expect(page.locator("#refusals")).to_contain_text("Record it again")
    assert not (folder / "stalled").exists()

    page.evaluate("flowing = true")
    expect_watching(page)
    finish_recording(card)


def test_a_camera_that_repeats_one_picture_is_reported(visit):
    page = visit(FREEZABLE_CAMERA)
    expect_watching(page)
    page.evaluate("changing = false")
    assert page.evaluate(TENTHS_UNTIL_SHOWN, "The camera froze") < 30
    page.evaluate("changing = true")
    expect_watching(page)


def test_frames_shrink_while_the_server_lags_and_grow_again(visit):
    sides = visit(FREEZABLE_CAMERA).evaluate("""async () => {
      const size = new (await import("./framesize.js")).FrameSize();
      const after = (seconds, lags) => {
        for (let frame = 0; frame < 30 * seconds; frame++) size.count(lags && frame % 3 === 0);
        return size.longest;
      };
      return [after(9, false), after(6, true), after(3, false), after(15, false)];
    }""")
    assert sides == [1280, 640, 640, 1280]


def test_ordinary_movement_is_recorded_for_a_minute_or_until_stopped(visit, folder):
    page = visit(FREEZABLE_CAMERA)
    page.get_by_role("button", name="Record a minute of what you normally do").click()
    page.wait_for_function(
        "() => /^(5[0-6]|[1-4].) s$/.test(document.getElementById('cue-count').textContent)"
    )
    page.keyboard.press("Escape")
    expect(card_of(page, "none").locator(".take img:visible")).to_have_count(1)
    assert list(read_frames(next((folder / "none").iterdir())))[-1].time > 2


@posix_only
def test_a_suspended_server_is_reported(visit, running):
    page = visit(FREEZABLE_CAMERA)
    expect_watching(page)
    running[0].send_signal(signal.SIGSTOP)
    try:
        assert page.evaluate(TENTHS_UNTIL_SHOWN, "The server is not answering") < 30
        expect(page.locator("#live-status")).to_have_text("No answer from the server")
    finally:
        running[0].send_signal(signal.SIGCONT)
    expect_watching(page)


def test_a_page_opened_while_the_server_learns_asks_for_no_built_in_gesture(visit, running):
    page, asked = visit(FREEZABLE_CAMERA), []
    state = page.request.get(f"{running[1]}api/state").json()
    learning = json.dumps(state | {"model": None, "learning": True, "model_due": True})
    page.route_web_socket("**/api/state", lambda socket: socket.send(learning))
    page.route_web_socket("**/api/live*", lambda socket: asked.append(socket.url))
    page.reload()
    expect(page.get_by_text("Nothing fires until then")).to_be_visible()
    wait_for(lambda: page.wait_for_timeout(20) or asked)
    assert all("taught=true" in url for url in asked)


def test_a_busy_camera_can_be_exchanged_and_the_choice_is_remembered(visit):
    page = visit(BUSY_CAMERA)
    expect(page.get_by_text("The camera is busy")).to_be_visible()
    page.get_by_role("combobox", name="Camera").select_option(label="fake_device_1")
    expect_watching(page)
    page.reload()
    expect_watching(page)
    expect(page.locator("#cameras :checked")).to_have_text("fake_device_1")


def test_a_remembered_camera_that_is_unplugged_gives_way(visit):
    expect_watching(visit("""localStorage.setItem("camera", '"unplugged"')"""))


def test_a_new_token_is_told_from_a_server_that_is_gone(visit, tmp_path, videos):
    with server(tmp_path / "data", "--token", "the-first-token-of-two") as old:
        page = visit(url=old)
        card = add_gesture(page, "wave")
        expect(card).to_be_visible()
    expect(page.get_by_text("The server is gone")).to_be_visible()
    with server(tmp_path / "data", "--token", "the-second-token-of-two", port=urlsplit(old).port) as new:
        expect(page.get_by_text("Open the new address")).to_be_visible()
        expect(page.get_by_text("The server is gone")).to_be_hidden()
        with page.expect_response(lambda answer: "/takes" in answer.url and answer.status == 401):
            card.locator("[type=file]").set_input_files(videos / "room.mp4")
        assert "Open the new address" in page.request.get(old).text()
        page.request.get(new)  # as another tab would
        expect(page.locator("#offline")).to_be_hidden()
        expect(card.locator(".take img:visible")).to_have_count(1)


@pytest.mark.parametrize(
    ("lacking", "message"),
    [
        ("HTMLVideoElement.prototype.requestVideoFrameCallback", "lacks requestVideoFrameCallback"),
        ("window.Worker", "cannot recognise gestures live"),
        ("window.MediaRecorder", "cannot record"),
        ("Navigator.prototype.mediaDevices", "This browser offers no camera"),
    ],
)
def test_a_browser_that_lacks_something_says_so_and_still_teaches_from_files(visit, videos, lacking, message):
    page = visit(f"delete {lacking}")
    expect(page.get_by_text(message)).to_be_visible()
    card = add_gesture(page, lacking.split(".")[-1])
    card.locator("[type=file]").set_input_files(videos / "room.mp4")
    expect(card.locator(".take img:visible")).to_have_count(1)


def test_a_browser_that_cannot_run_the_page_says_so(visit, problems):
    page = visit("delete window.WebSocket")
    expect(page.get_by_text("lacks WebSocket. The page could not start")).to_be_visible()
    page.route(
        "**/takes.js",
        lambda route: route.fulfill(body="syntax of the future", content_type="text/javascript"),
    )
    page.add_init_script("window.WebSocket = class {}")
    page.reload()
    expect(page.locator("#unsupported")).to_have_text(
        "The page could not start. Try a current Chrome, Edge or Firefox."
    )
    problems.clear()
