"""`ui --outputs`: the page's camera runs the rules, and the page shows what is held."""

import json
from itertools import count

import pytest
from support.hands import spot
from support.processes import wait_until
from support.teaching import in_turn, take
from ui.browsing import expect, needs_chromium, open_page
from ui.harness import chromium, message, server, write_camera

from handcue import HandcueError, load
from handcue.demo import render_stream
from handcue.ui.rules import PageRules

RULES = """
[watch]
model = "poses"
[[on]]
gesture = "victory"
key = "w"
when = "held"
[[on]]
gesture = "rock"
webhook = "http://me:sesame@127.0.0.1:9/sesame"
"""


@pytest.fixture(scope="module")
def victory():
    stream = render_stream(["victory"], 1, fps=5, hold=1)
    return list(stream.frames())[round(5 * stream.truth[0][1]) + 2]


@pytest.fixture
def client(tmp_path, desktop):
    from fastapi.testclient import TestClient

    from handcue.ui.app import create_app

    (tmp_path / "rules.toml").write_text(RULES)
    rules = PageRules(tmp_path / "rules.toml", tmp_path / "data")
    with rules.outputs, TestClient(create_app(tmp_path / "data", rules=rules), "http://127.0.0.1") as client:
        yield client


def camera(client):
    return client.websocket_connect("ws://127.0.0.1/api/live?taught=false")


def hold(socket, picture, times):
    """Show the picture until the page is told of a hold."""
    for _ in range(30):
        socket.send_bytes(message(picture, next(times)))
        if (answer := socket.receive_json())["held"]:
            return answer
    raise AssertionError("nothing is held")


@pytest.mark.parametrize(
    "ending", ["the tab closes", "the frames stop", "a take begins", "another tab opens"]
)
def test_the_key_is_let_go_when(client, desktop, victory, ending):
    times = count(0, 0.1)

    def goes_on_until(condition):
        wait_until(lambda: hold(socket, victory, times) and condition())

    with camera(client) as socket:
        answer = hold(socket, victory, times)
        assert [each["label"] for each in answer["held"]] == ["victory"] and "sesame" not in json.dumps(
            answer
        )
        goes_on_until(lambda: desktop.is_down("w"))
        if ending == "the frames stop":
            wait_until(lambda: not desktop.is_down("w"))
        elif ending == "a take begins":
            socket.send_bytes(b"pause")
            goes_on_until(lambda: not desktop.is_down("w"))
        elif ending == "another tab opens":
            with camera(client):
                goes_on_until(lambda: not desktop.is_down("w"))
    wait_until(lambda: not desktop.is_down("w"))


def test_rules_may_name_the_folders_gestures_and_no_others(tmp_path):
    (tmp_path / "data/hello").mkdir(parents=True)
    (file := tmp_path / "a.toml").write_text(
        "[watch]\nwake = 'hello'\n[[on]]\ngesture = 'hello'\ncommand = 'true'"
    )
    assert PageRules(file, tmp_path / "data").to_json()["rules"]["wake"] == "hello"
    with pytest.raises(HandcueError, match=r"a.toml, \[watch\]: there is no gesture 'hello'"):
        PageRules(file, tmp_path / "other")


@needs_chromium
def test_the_page_shows_the_wake_state_holds_and_values(tmp_path):
    stream = render_stream(["call", "victory"], 3, hold=1.5)
    stream.drag((0, -0.3))
    write_camera(tmp_path / "camera.y4m", stream.frames())
    rule = f"[[on]]\ncontrol = 'drag_y'\nwhen = 'end'\ncommand = ['touch', '{tmp_path}/dragged']"
    (tmp_path / "<b>.toml").write_text(f"[watch]\nmodel = 'poses'\nwake = 'call'\n{rule}")
    problems = []
    with (
        server(tmp_path / "data", "--outputs", "<b>.toml") as url,
        chromium(tmp_path / "camera.y4m") as browser,
    ):
        page = open_page(browser, problems)
        page.goto(url)
        held = page.get_by_role("list", name="Holds and controls")
        expect(held).to_contain_text("Rules: <b>.toml")
        expect(page.locator("#known")).to_contain_text("victory")
        held.evaluate("""(list) => new MutationObserver(() => (window.shown += list.innerText))
          .observe(list, { subtree: true, childList: true, characterData: true })""")
        for text in ("Awake", "victory held", "drag_y 1."):
            wait_until(lambda text=text: page.evaluate("(text) => window.shown?.includes(text)", text))
        wait_until((tmp_path / "dragged").exists)
    assert not problems


def test_a_rules_files_own_model_heeds_the_pages_none(tmp_path):
    (tmp_path / "rules.toml").write_text(RULES.replace('key = "w"\nwhen = "held"', 'command = ["true"]'))
    rules, clip = PageRules(tmp_path / "rules.toml"), in_turn("victory", "thumbs_up")[0]
    spotter = rules.spotter(load().partial_fit([take("victory")], [None]), 0.5)
    assert {event.label for event in spot(spotter, clip)} == {"thumbs_up"}
