"""`watch` and `serve` left running, on loopback cameras, a real broker and a virtual desktop."""

import json
import shutil
import signal
import threading
from pathlib import Path

import pytest
from support.acting import acted, saved
from support.commands import json_lines, printed
from support.processes import handcue, posix_only, run, wait_until
from support.servers import Camera, as_jpeg, showing

from handcue import HandcueError
from handcue.demo import render_stream
from handcue.service import Service
from handcue.video import live, write_video

EXAMPLES = Path(__file__).parents[2] / "examples"
HOLD_W = "[[on]]\ngesture = 'victory'\nkey = 'w'\nwhen = 'held'\n"


@pytest.fixture(scope="module")
def poses():
    """A JPEG of each, of one person in one room."""
    stream = render_stream(["victory", "fist"], 1, fps=5, hold=1)
    frames = list(stream.frames())
    return {name: as_jpeg(frames[round(5 * start) + 2]) for name, start, _ in stream.truth}


@pytest.fixture
def camera(poses, monkeypatch):
    """Starts one that shows a pose for as long as its `jpeg` is not changed."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    cameras = []

    def start(pose):
        cameras.append(new := Camera(showing(lambda: new.jpeg)))
        new.jpeg, new.url = poses[pose], f"http://me:sesame@127.0.0.1:{new.port}/video"
        return new

    yield start
    for each in cameras:
        each.stop()


def table(name, source, more=""):
    return f"[[camera]]\nname = '{name}'\nsource = '{source}'\n{more}\n"


def test_cameras_come_and_go_without_disturbing_each_other(
    camera, broker, desktop, tmp_path, caplog, monkeypatch
):
    monkeypatch.setattr(live, "_SILENCE", 1.5)
    desk, hall = camera("victory"), camera("fist")
    hall.stop()
    cameras = table("desk", desk.url) + table("hall", hall.url)
    (tmp_path / "a.toml").write_text(
        f"[mqtt]\nurl = '{broker.url}'\n[watch]\nmodel = 'poses'\n{cameras}{HOLD_W}"
    )
    service, events = Service(tmp_path / "a.toml"), []

    def wait_for(name, status, key_down):
        wait_until(
            lambda: (broker.states.get(f"handcue/{name}/status"), desktop.is_down("w")) == (status, key_down)
        )

    with broker:
        (running := threading.Thread(target=lambda: events.extend(service.run()))).start()
        try:
            wait_for("desk", "online", True)
            wait_for("hall", "offline", True)
            hall.start()
            wait_until(lambda: "fist" in broker.states.get("handcue/hall/event", ""))
            shown, desk.jpeg = desk.jpeg, None  # it hangs, with its connection open
            wait_for("desk", "offline", False)
            desk.jpeg = shown
            wait_for("desk", "online", True)
            desk.stop()
            wait_for("desk", "offline", False)
            wait_for("hall", "online", False)
        finally:
            service.stop()
            running.join()
        wait_for("hall", "offline", False)
    entity = json.loads(broker.said("homeassistant/event/handcue_2fhall/config")[0])
    assert [each["topic"] for each in entity["availability"]] == ["handcue/status", "handcue/hall/status"]
    assert {(each.camera, each.label) for each in events} == {("desk", "victory"), ("hall", "fist")}
    assert [each.phase for each in events].count("start") == [each.phase for each in events].count("end")
    assert "hall: http://127.0.0.1" in caplog.text and "sesame" not in caplog.text


@posix_only
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "Ctrl-C"])
def test_a_signal_ends_the_hold_and_scores_the_truth(camera, desktop, start, tmp_path, number):
    (tmp_path / "rules.toml").write_text(HOLD_W)
    (tmp_path / "truth.csv").write_text("label,start,end\nvictory,0,1000")
    options = [
        "--outputs",
        "rules.toml",
        "--truth",
        "truth.csv",
        "--annotations",
        "a.srt",
        "--phases",
        "--json",
    ]
    process = start(handcue("watch", camera("victory").url, "-m", "poses", *options), cwd=tmp_path)
    wait_until(lambda: desktop.is_down("w"))
    process.send_signal(number)
    *_, end, score = map(json.loads, process.communicate()[0].splitlines())
    assert (process.returncode, desktop.is_down("w")) == (0, False)
    assert (end["phase"], score["recall"]) == ("end", 1) and "time" in end
    assert "victory" in (tmp_path / "a.srt").read_text()


@posix_only
@pytest.mark.parametrize("command", ["watch", "serve"])
def test_it_waits_for_a_camera_that_is_down_at_the_start(camera, broker, start, tmp_path, command):
    (late := camera("fist")).stop()
    own, topic = (table("a", late.url), "handcue/a") if command == "serve" else ("", "handcue")
    (file := tmp_path / "a.toml").write_text(f"[mqtt]\nurl = '{broker.url}'\n[watch]\nmodel = 'poses'\n{own}")
    with broker:
        process = start(handcue(command, *([file] if own else [late.url, "--wait", "--outputs", file])))
        wait_until(lambda: broker.said(f"{topic}/status"))
        assert set(broker.said(f"{topic}/status")) == {"offline"}
        late.start()
        assert "fist" in process.stdout.readline()
        wait_until(lambda: broker.states[f"{topic}/status"] == "online")
        process.terminate()
        assert "waiting for it" in process.communicate()[1] and process.returncode == 0
        wait_until(lambda: broker.states[f"{topic}/status"] == "offline")


def test_each_camera_has_its_own_model_and_zone(tmp_path):
    clip = acted(("fist", 1), ("open", 0.4), ("open", 0.5, (-3, 0)), ("open", 0.3), at=(550, 190))
    source = saved(tmp_path / "a.npz", clip)
    own = {"swipes": "model = 'gestures'", "poses": "", "door": "zone = [0, 0, 0.4, 1]"}
    cameras = "".join(table(name, source, more) for name, more in own.items())
    (tmp_path / "a.toml").write_text(f"[watch]\nmodel = 'poses'\n{cameras}")
    found = {(each["camera"], each["label"]) for each in json_lines("serve", tmp_path / "a.toml")}
    assert found - {("poses", "palm")} == {("swipes", "left"), ("poses", "fist")}


SECRET = "rtsp://me:sesame@127.0.0.1"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[mqtt]\nurl = 'mqtt://127.0.0.1'", "has no cameras"),
        (table("a", SECRET) * 2, "two cameras have the name 'a'"),
        (table("a/#", SECRET), r"\[\[camera\]\] 1: name must be letters"),
        (table("a", SECRET) + "[[camera]]\nname = 'b'", r"\[\[camera\]\] 2: source is missing"),
        (table("a", SECRET, "zone = [0, 0, 640, 480]"), r"\[\[camera\]\] 1: .*zone"),
        (table("a", SECRET, "model = 'gone.handcue'"), r"\[\[camera\]\] 1: gone.handcue"),
        (table("a", SECRET, "wake = 'cal'"), "no gesture 'cal' to wake by"),
        (table("a", SECRET.replace("rtsp", "rstp")), r"\[\[camera\]\] 1: .*a stream URL starts with"),
        (table("a", SECRET, "ca_file = 'gone.pem'"), r"\[\[camera\]\] 1: gone.pem: cannot read it"),
        (table("a", "gone.mp4"), r"\[\[camera\]\] 1: gone.mp4"),
        (
            table("a", SECRET) + "[[on]]\ngesture = 'up'\ncamera = 'b'\ncommand = 'true'",
            "rule 1: .*no camera",
        ),
    ],
)
def test_checking_a_wrong_file(tmp_path, text, cause):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(HandcueError, match=f"a.toml.*{cause}") as caught:
        printed("serve", tmp_path / "a.toml", "--check")
    assert "sesame" not in str(caught.value)


def test_the_example_is_in_order():
    pytest.importorskip("paho.mqtt.client")
    assert printed("serve", EXAMPLES / "service/handcue.toml", "--check").endswith("for desk, kitchen\n")


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_the_unit_passes_systemds_check():
    done = run(["systemd-analyze", "verify", EXAMPLES / "service/handcue.service"])
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_media_player_from_video_to_keys(desktop, tmp_path):
    rules, stream = EXAMPLES / "media_player/player.toml", render_stream(["victory", "right", "left"], 3)
    stream.drag((0, -0.3))
    stream.drag((0, 0.18))
    write_video(tmp_path / "a.mp4", stream.frames())
    printed("watch", tmp_path / "a.mp4", "--outputs", rules)
    keys = ["Play", "Next", "Prev", "RaiseVolume", "LowerVolume"]
    counts = [desktop.count(f"XF86_Audio{key}") for key in keys]
    assert counts[:3] == [1, 1, 1] and counts[3:] == pytest.approx([6, 4], abs=1)
    assert len(desktop.typed()) == sum(counts) and len(rules.read_text().splitlines()) < 30
