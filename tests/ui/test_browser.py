import base64
from urllib.parse import urlsplit

import numpy as np
import pytest

pytest.importorskip("fastapi")
expect = pytest.importorskip("playwright.sync_api").expect

from ui.harness import BROWSER, PATIENCE, chromium, server, write_camera  # noqa: E402

from handcue.demo import render_gesture, render_stream  # noqa: E402
from handcue.video import read_frames  # noqa: E402

pytestmark = pytest.mark.skipif(not BROWSER, reason="no Chromium on the PATH")

MARKUP = "<img src=x onerror=alert(1)>"
SEED = 2


def open_page(browser, problems, **options):
    page = browser.new_page(**options)
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on(
        "request",
        lambda sent: urlsplit(sent.url).hostname in ("127.0.0.1", None) or problems.append(sent.url),
    )
    return page


def add_gesture(page, name):
    field = page.get_by_label("Name of a new gesture")
    field.fill(name)
    field.press("Enter")
    return page.get_by_role("article", name=name)


def drop(card, path):
    card.evaluate(
        """(card, [name, content]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt())], name));
          card.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }""",
        [path.name, base64.b64encode(path.read_bytes()).decode()],
    )


def test_teach_by_camera_recognise_and_restart(tmp_path):
    """The gestures are held poses, so the test need not keep time with the camera."""
    folder, camera, problems = tmp_path / "data", tmp_path / "camera.y4m", []
    lessons = {"peace": ("victory", 3), MARKUP: ("thumbs_up", 1)}
    with chromium(camera) as browser:
        page = open_page(browser, problems)
        with server(folder) as url:
            for name, (pose, takes) in lessons.items():
                held = render_gesture(pose, SEED, hold=1)[15:35]
                write_camera(camera, held)
                page.goto(url)
                expect(page.locator("#live-status")).to_have_text("1 hand")
                page.get_by_label("Takes in a row").select_option(str(takes))
                page.get_by_label("Length of a take").select_option("1")
                card = add_gesture(page, name)
                expect(card.get_by_role("button", name="Record")).to_be_focused()
                page.keyboard.press("Enter")
                expect(card.locator(".take img:visible")).to_have_count(takes)
                expect(card.locator(".doubtful")).to_have_count(0)

                recorded = next(read_frames(next((folder / name).iterdir()))).rgb().astype(int)
                assert np.abs(recorded - held[0]).mean() < np.abs(recorded - held[0, :, ::-1]).mean() / 2

            write_camera(camera, render_stream(["victory", "thumbs_up"], SEED, hold=2).frames())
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
            expect(page.locator("#events li").first).to_be_attached()
            page.locator("#events button").last.click()
            expect(page.get_by_role("article", name="none").locator(".take img")).to_be_visible()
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
            with page.expect_download() as download:
                page.get_by_role("link", name="Download").click()
            assert download.value.suggested_filename == "gestures.handcue"
            assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert (folder / "right" / "right0.mp4").read_bytes() == (videos / "right0.mp4").read_bytes()
    assert problems == []
