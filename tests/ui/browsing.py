"""What a user does in the page, for the tests in Chromium."""

from urllib.parse import urlsplit

import pytest
from ui.harness import BROWSER, PATIENCE

pytest.importorskip("fastapi")
expect = pytest.importorskip("playwright.sync_api").expect

needs_chromium = pytest.mark.skipif(not BROWSER, reason="no Chromium on the PATH")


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


def card_of(page, name):
    return page.get_by_role("article", name=name, exact=True)


def add_gesture(page, name):
    field = page.get_by_label("Name of a new gesture")
    field.fill(name)
    field.press("Enter")
    return card_of(page, name)


def rename(card, name):
    """Type the name, and leave it to the caller to confirm it."""
    card.get_by_role("button", name="Rename").click()
    card.page.keyboard.type(name)


def drop(target, *paths):
    """Drop files or folders as a desktop does."""
    target.scroll_into_view_if_needed()
    box, session = target.bounding_box(), target.page.context.new_cdp_session(target.page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send(
            "Input.dispatchDragEvent", {"type": step, "x": box["x"] + 9, "y": box["y"] + 9, "data": data}
        )


def start_recording(card, takes=1):
    card.page.get_by_label("Takes in a row").select_option(str(takes))
    card.page.get_by_label("Length of a take").select_option("1")
    card.get_by_role("button", name="Record").click()
    expect(card.page.locator("#cue")).to_be_visible()


def finish_recording(card, takes=1):
    """On a busy machine the page refuses some takes, and they are recorded again as it asks."""
    page = card.page
    again = page.locator("#refusals").get_by_role("button", name="Record")
    for _ in range(30):
        expect(page.locator("#cue")).to_be_hidden()
        expect(page.get_by_text("Saving…")).to_have_count(0)
        if not again.count():
            break
        again.first.click()
    expect(card.locator(".take img:visible")).to_have_count(takes)


def record(card, takes):
    start_recording(card, takes)
    finish_recording(card, takes)
