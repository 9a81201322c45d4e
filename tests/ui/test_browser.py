"""The main paths through the page, in Chromium."""

import shutil
from urllib.parse import urlsplit

import numpy as np
from ui.browsing import add_gesture, card_of, drop, expect, needs_chromium, open_page, record
from ui.harness import chromium, server, write_camera

from handcue.demo import render_gesture, render_stream
from handcue.video import read_frames, resize

pytestmark = needs_chromium

MARKUP = "<img src=x onerror=alert(1)>"
SEED = 2
WEBCAM = (640, 480)
HANDS_SEEN = """(frames) => new Promise((resolve) => {
  document.addEventListener("seen", ({ detail }) => detail.hands.length && --frames === 0 && resolve());
})"""


def test_teach_by_camera_recognise_and_restart(tmp_path):
    """The gestures are held poses, so the test need not keep time with the camera."""
    folder, camera, problems = tmp_path / "data", tmp_path / "camera.y4m", []
    lessons = {"peace": ("victory", 3), MARKUP: ("thumbs_up", 1)}
    with chromium(camera) as browser:
        page = open_page(browser, problems)
        with server(folder) as url:
            for name, (pose, takes) in lessons.items():
                held = render_gesture(pose, SEED, WEBCAM, hold=1)[15:35]
                write_camera(camera, held)
                page.goto(url)
                expect(page.locator("#live-status")).to_have_text("1 hand")
                card = add_gesture(page, name)
                expect(card.get_by_role("button", name="Record")).to_be_focused()
                record(card, takes)
                expect(card.locator(".doubtful")).to_have_count(0)

                recorded = next(read_frames(next((folder / name).iterdir()))).rgb().astype(int)
                assert recorded.shape == (480, 640, 3)
                assert np.abs(recorded - held[0]).mean() < np.abs(recorded - held[0, :, ::-1]).mean() / 2

            write_camera(camera, render_stream(["victory", "thumbs_up"], SEED, WEBCAM, hold=2).frames())
            page.reload()
            expect(page.get_by_label("My gestures")).to_be_checked()
            for name in lessons:
                expect(page.locator("#events b").filter(has_text=name).first).to_be_attached()

        expect(page.get_by_text("The server is gone")).to_be_visible()
        with server(folder, port=urlsplit(url).port):
            expect(page.get_by_text("The server is gone")).to_be_hidden()
            page.reload()
            expect(page.locator(".gesture h3")).to_have_text(list(lessons))
            expect(page.locator("#model-status")).to_contain_text("2 gestures from 4 takes")

            none = page.get_by_role("article", name="none").locator(".take img")
            page.get_by_role("button", name="Not a gesture").last.click()
            expect(none).to_be_visible()
            page.get_by_role("button", name="Take out of none").click()
            expect(none).to_have_count(0)
            page.get_by_role("button", name="Not a gesture").last.click()
            expect(none).to_be_visible()
            page.keyboard.press("Control+z")
            expect(none).to_have_count(0)
            expect(page.get_by_role("button", name="Take out of none")).to_have_count(0)
            assert not (folder / "none").exists()
    assert problems == []


def held_on_a_webcam(clip):
    """The middle of a phone's clip, there and back, so that it loops."""
    pictures = [frame.rgb() for frame in read_frames(clip)]
    middle = pictures[len(pictures) // 3 : 2 * len(pictures) // 3]
    height, width = middle[0].shape[:2]
    margin = (0, 0), ((height * 4 // 3 - width) // 2,) * 2, (0, 0)
    return [resize(np.pad(picture, margin, mode="edge"), WEBCAM) for picture in middle + middle[::-1]]


def test_a_rejected_real_swipe_fires_nothing_when_it_is_replayed(tmp_path, shared):
    folder, camera, problems = tmp_path / "data", tmp_path / "camera.y4m", []
    swipe = [frame.rgb(320) for frame in read_frames(shared / "data/airshapes/left/s05_left_1.mp4")]
    write_camera(camera, [np.full_like(swipe[0], 90)] * 20 + swipe + swipe[-1:] * 15)
    with chromium(camera) as browser, server(folder) as url:
        page = open_page(browser, problems)
        page.goto(url)
        page.get_by_role("button", name="Not a gesture").first.click()
        expect(page.get_by_text("Added that right to none.")).to_be_visible()
        expect(card_of(page, "none").locator(".take img")).to_be_visible()
        expect(page.locator("#model-status")).to_contain_text("A model appears")

        page.reload()
        page.evaluate(HANDS_SEEN, 2 * len(swipe))
        expect(page.locator("#events b")).to_have_count(0)

        page.get_by_role("button", name="Delete: none").click()
        expect(page.locator("#events b").first).to_have_text("right")
    assert problems == []


def test_a_real_hand_recorded_at_640_by_480_is_learnt_and_recognised(tmp_path, shared):
    clips = sorted((shared / "data" / "smarthome").glob("num[25]/s02_*_[12].mp4"))
    folder, camera, problems = tmp_path / "data", tmp_path / "camera.y4m", []
    (folder / "five").mkdir(parents=True)
    for clip in clips:
        if clip.parent.name == "num5":
            shutil.copy(clip, folder / "five")
    write_camera(camera, held_on_a_webcam(clips[0]))
    with chromium(camera) as browser, server(folder) as url:
        page = open_page(browser, problems)
        page.goto(url)
        expect(page.locator("#live-status")).to_have_text("1 hand")
        card = add_gesture(page, "two")
        record(card, 1)
        expect(card.locator(".doubtful")).to_have_count(0)
        assert next(read_frames(next((folder / "two").iterdir()))).rgb().shape == (480, 640, 3)
        expect(page.locator("#known")).to_have_text("Try five, two.")
        page.reload()
        expect(page.locator("#events b").first).to_have_text("two")

        page.evaluate(HANDS_SEEN, 15)
        page.get_by_role("button", name="Not a gesture").first.click()
        expect(page.get_by_text("That really is two")).to_be_visible()
        expect(card_of(page, "none")).to_contain_text("It looks like two")
        page.reload()
        expect(page.locator("#events b").first).to_have_text("two")
    assert problems == []


def test_teach_from_files_on_a_phone_without_a_camera(tmp_path, videos):
    folder, problems = tmp_path / "data", []
    with chromium() as browser:
        page = open_page(browser, problems, viewport={"width": 360, "height": 740})
        with server(folder) as url:
            page.goto(url)
            expect(page.get_by_text("The camera was refused")).to_be_visible()
            add_gesture(page, "a/b")
            expect(page.locator(".toast.error")).to_contain_text("no slashes")
            card = add_gesture(page, "left")
            card.locator("[type=file]").set_input_files(videos / "left0.mp4")
            drop(card, videos / "room.mp4")
            expect(card.locator(".doubtful")).to_have_count(1)

            card.get_by_role("button", name="Play left0.mp4").click()
            expect(page.locator("#player-video")).to_have_js_property("videoWidth", 320)
            page.keyboard.press("Escape")
            card.get_by_role("button", name="Delete room.mp4").click()
            expect(card.locator(".take")).to_have_count(1)
            page.get_by_role("button", name="Undo").click()
            expect(card.locator(".take")).to_have_count(2)
            card.get_by_role("button", name="Rename").click()
            page.keyboard.type("w" * 60 + "\n")
            expect(page.locator(".gesture h3")).to_have_text(["w" * 60])
            card = add_gesture(page, "right")
            expect(card).to_be_visible()

        card.locator("[type=file]").set_input_files(videos / "right0.mp4")
        expect(card.get_by_text("Saving…")).to_be_visible()
        with server(folder, port=urlsplit(url).port):  # the take waited for it
            expect(page.locator("#model-status")).to_contain_text("2 gestures")
            with page.expect_download() as download:
                page.get_by_role("link", name="Download").click()
            assert download.value.suggested_filename == "gestures.handcue"
            assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert (folder / "right" / "right0.mp4").read_bytes() == (videos / "right0.mp4").read_bytes()
    assert problems == []
