"""Moving, deleting, undoing, renaming and dropping, in Chromium with no camera."""

import shutil

import httpx2
import pytest
from PIL import Image
from support.teaching import in_turn, take
from ui.browsing import add_gesture, card_of, drop, expect, needs_chromium, open_page, rename
from ui.harness import PATIENCE, chromium, delete_all, reviewed, server, upload

from handcue.datasets import read_dataset
from handcue.demo import render_gesture

pytestmark = needs_chromium


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("editing") / "data"


@pytest.fixture(scope="module")
def client(folder):
    with server(folder) as url, httpx2.Client(base_url=url, trust_env=False, timeout=PATIENCE) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, client, videos):
    """Three takes each of `left` and `right`."""
    for clip in sorted(videos.glob("*[012].mp4")):
        upload(client, clip.stem[:-1], clip).raise_for_status()
    problems = []
    page = open_page(browser, problems, viewport={"width": 1280, "height": 1100})
    page.goto(str(client.base_url))
    expect(page.locator(".take img:visible")).to_have_count(6)
    yield page
    page.close()
    delete_all(client)
    assert problems == []


def on_disk(folder):
    """As `train` reads it."""
    found = {}
    for each in read_dataset(folder):
        found.setdefault(each.label, []).append(each.clip.stem)
    return found


def expect_counts(page, **counts):
    expect(page.locator(".gesture h3")).to_have_text(list(counts))
    expect(page.locator(".gesture .count")).to_have_text(
        [f"{n} take{'s' * (n != 1)}" for n in counts.values()]
    )


def test_a_misfiled_take_is_moved_by_dragging_by_its_mark_or_from_the_player(page, client, folder, videos):
    upload(client, "left", videos / "spare.mp4", "wrong.mp4")
    marked = card_of(page, "left").get_by_role("listitem").filter(has_text="It looks like right")

    def from_the_player():
        marked.get_by_role("button", name="Play").click()
        page.get_by_role("dialog").get_by_role("button", name="Move").click()

    for move in (
        lambda: marked.locator("img").drag_to(card_of(page, "right")),
        marked.get_by_role("button", name="Move to right").click,
        from_the_player,
    ):
        move()
        expect_counts(page, left=3, right=4)
        assert "wrong" in on_disk(folder)["right"]
        page.keyboard.press("Control+z")
        expect_counts(page, left=4, right=3)


def test_the_model_says_what_it_could_not_test_and_what_to_expect(page, client, tmp_path):
    take("victory").save(tmp_path / "one.npz")
    in_turn(*["thumbs_up"] * 3)[0].save(tmp_path / "three.npz")
    upload(client, "<i>peace", tmp_path / "one.npz")
    upload(client, "good", tmp_path / "three.npz")
    expect(page.locator("#model-status")).to_contain_text("for want of a second take: <i>peace.")
    expect(card_of(page, "good")).to_contain_text("3 repeats, each taught.")
    expected = reviewed(client)["model"]["false_events"]
    assert [name for name, _ in expected] == ["<i>peace", "good", "left", "right"]
    expect(page.locator("#false-events td")).to_contain_text([cell for row in expected for cell in row])


def test_a_double_click_deletes_one(page, folder):
    for name, counts in [("Delete left0.mp4", {"left": 2, "right": 3}), ("Delete: left", {"right": 3})]:
        page.get_by_role("button", name=name).hover()
        for click in (1, 2):  # the second comes once the next bin has slid under the pointer
            page.mouse.down(click_count=click)
            page.mouse.up(click_count=click)
            expect_counts(page, **counts)
    page.keyboard.press("Control+z")  # it waits its turn, so a second deletion would be what it undoes
    expect_counts(page, right=3, left=2)
    page.keyboard.press("Control+z")
    expect_counts(page, right=3, left=3)


def test_undo_does_not_merge_a_gesture_with_one_that_took_its_name(page, folder):
    page.get_by_role("button", name="Delete: left").click()
    expect_counts(page, right=3)
    rename(card_of(page, "right"), "left\n")
    expect_counts(page, left=3)
    expect(page.get_by_role("button", name="Rename: left")).to_be_focused()
    page.keyboard.press("Control+z")
    expect(page.get_by_text("It is back, under the name left 2.")).to_be_visible()
    assert on_disk(folder) == {"left": ["right0", "right1", "right2"], "left 2": ["left0", "left1", "left2"]}


def test_an_undo_that_did_not_get_through_can_be_tried_again(page, folder):
    for name, counts in [("left0", (2, 3)), ("right0", (2, 2))]:
        page.get_by_role("button", name=f"Delete {name}.mp4").click()
        expect_counts(page, left=counts[0], right=counts[1])
    failure = page.locator(".toast").filter(has_text="Not undone")
    for again, counts in [
        (lambda: page.keyboard.press("Control+z"), (2, 3)),
        (failure.get_by_role("button", name="Undo").click, (3, 3)),
    ]:
        page.route("**/restore*", lambda route: route.abort("connectionrefused"), times=1)
        page.keyboard.press("Control+z")
        expect(failure).to_be_visible()
        again()
        expect_counts(page, left=counts[0], right=counts[1])
        expect(failure).to_have_count(0)


def test_a_typed_name_is_kept_on_a_click_elsewhere_and_dropped_by_escape(page, folder):
    rename(card_of(page, "left"), "back")
    page.get_by_role("heading", name="Teach").first.click()
    expect_counts(page, back=3, right=3)

    rename(card_of(page, "back"), "dropped")
    page.keyboard.press("Escape")
    rename(card_of(page, "back"), "right")
    page.get_by_role("heading", name="Teach").first.click()
    expect(page.locator(".toast.error")).to_contain_text("already a gesture called right")
    field = card_of(page, "back").get_by_label("New name")
    expect(field).to_have_value("right")

    field.fill("gone")  # the click that ends the editing still does its own job
    page.get_by_role("button", name="Delete: back").click()
    expect_counts(page, right=3)


def test_refusals_stay_listed_until_dismissed(page, folder, videos, tmp_path):
    page.clock.install()
    page.reload()
    bad = [tmp_path / name for name in ("<b>torn.mp4", "notes.txt", "empty.mov", "also.mp4")]
    for path in bad:
        path.write_text("" if path.stem == "empty" else "not video")
    drop(card_of(page, "left"), *bad[:2], videos / "room.mp4", *bad[2:], videos / "right0.mp4")
    expect_counts(page, left=5, right=3)
    page.clock.fast_forward(60_000)
    expect(page.locator("#refusals li")).to_contain_text(
        ["torn.mp4: not a video", "notes.txt", "empty.mov", "also.mp4"]
    )
    page.locator("#refusals").get_by_role("button", name="Dismiss").click()
    expect(page.locator("#refusals")).to_be_hidden()


def test_dropped_folders_are_read_as_a_data_folder_is(page, folder, videos, tmp_path):
    for path in ("more/deeper", "more/frames", "set/bow", "set/wave"):
        (tmp_path / path).mkdir(parents=True)
    for path in ("more", "more/deeper", "set/bow", "set/wave"):
        shutil.copy(videos / "room.mp4", tmp_path / path)
    (tmp_path / "more" / ".DS_Store").touch()
    pictures = render_gesture("left", 5, (160, 120), fps=120)
    assert len(pictures) > 100  # more than the browser lists at once
    for number, picture in enumerate(pictures):
        Image.fromarray(picture).save(tmp_path / "more" / "frames" / f"{number}.jpg")

    drop(card_of(page, "left"), tmp_path / "more")
    expect_counts(page, left=5, right=3)
    expect(page.locator("#refusals li")).to_contain_text(["more/deeper: a folder within a folder"])
    assert len(list((folder / "left" / "frames").iterdir())) == len(pictures)

    drop(page.get_by_role("heading", name="handcue"), tmp_path / "set")
    expect(page.locator(".take img:visible")).to_have_count(10)
    assert [on_disk(folder)[name] for name in ("bow", "wave")] == [["room"], ["room"]]
    expect(page.locator("#refusals li")).to_have_count(1)


def test_photos_are_one_take_each(page, client, folder, tmp_path):
    for seed, path in enumerate(["a.jpg", "Peace/b.png", "Peace/c.jpg", "holiday/d.jpg", "holiday/e.jpg"]):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        Image.fromarray(render_gesture("victory", seed, hold=1)[25]).save(tmp_path / path)
    card = add_gesture(page, "peace")
    drop(card, tmp_path / "a.jpg", tmp_path / "Peace", tmp_path / "holiday")
    page.get_by_role("button", name="They are separate photos").click()
    expect(card.locator(".take img:visible")).to_have_count(5)
    assert on_disk(folder)["peace"] == list("abcde")
    assert reviewed(client)["model"]["takes"] == 11
    card.get_by_role("button", name="Play a.jpg").click()
    expect(page.locator("#player-video")).to_have_js_property("videoWidth", 320)
