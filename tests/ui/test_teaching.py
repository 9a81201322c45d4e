import io
import json
import shlex
import shutil
import struct
import threading
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("fastapi")
from fastapi.testclient import TestClient
from PIL import Image
from support.clips import encode
from typer.testing import CliRunner
from ui.harness import PATIENCE, delete_all, learnt, message, reviewed, upload, wait_for

from handcue import cli
from handcue.demo import render_gesture, render_stream
from handcue.recognizer.model import Model
from handcue.ui import app, sockets
from handcue.ui.learner import Learner
from handcue.ui.live import LEAD_IN, Watcher
from handcue.ui.workspace import Workspace
from handcue.video import read_frames, write_video

LIVE = "ws://localhost/api/live"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("page") / "data"


@pytest.fixture(scope="module")
def running(folder):
    with TestClient(app.create_app(folder), base_url="http://localhost") as client:
        yield client


@pytest.fixture
def client(running, videos):
    """A server that was taught `left` and `right`, and is emptied afterwards."""
    for name in ("left", "right"):
        for seed in range(3):
            upload(running, name, videos / f"{name}{seed}.mp4").raise_for_status()
    learnt(running)
    yield running
    delete_all(running)


@pytest.fixture(scope="module")
def performance(tmp_path_factory):
    stream = render_stream(["left", "right"], seed=1)
    write_video(path := tmp_path_factory.mktemp("stream") / "stream.mp4", stream.frames())
    return stream, path


def answers_to(client, path, query=""):
    with client.websocket_connect(LIVE + query) as live:
        for frame in read_frames(path):
            live.send_bytes(message(frame.rgb(), frame.time))
            yield live.receive_json()


def events_of(answers):
    return [event for answer in answers for event in answer["events"]]


def takes_of(client, name, once=learnt):
    return next(gesture["takes"] for gesture in once(client)["gestures"] if gesture["name"] == name)


def run(*arguments):
    result = CliRunner().invoke(cli.app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_the_page_its_download_and_its_folder_agree_with_watch(client, folder, performance, tmp_path):
    stream, video = performance
    answers = list(answers_to(client, video))
    assert [event["label"] for event in events_of(answers)] == ["left", "right"]
    palm = np.mean(np.array(answers[-1]["hands"][0])[[0, 5, 9, 13, 17]], axis=0)
    assert palm == pytest.approx(stream.palm_centres[-1] / stream.size, abs=0.05)

    (tmp_path / "downloaded").write_bytes(client.get("/api/model").content)
    run("train", folder, "-o", tmp_path / "trained", "--jobs", 1)
    downloaded, trained = (
        run("watch", video, "-m", tmp_path / name, "--json") for name in ("downloaded", "trained")
    )
    assert downloaded == trained
    watched = list(map(json.loads, downloaded.splitlines()))
    assert [event["label"] for event in watched] == ["left", "right"]
    assert [e["fired"] for e in watched] == pytest.approx([e["fired"] for e in events_of(answers)], abs=0.35)


def test_a_taught_gesture_that_is_rejected_is_kept_unmirrored_and_goes_on_firing(client, folder, performance):
    event = events_of(answers_to(client, performance[1]))[0]
    saved = client.post(f"/api/events/{event['id']}/none").json()
    assert saved["looks_like"] == "left"
    assert [(take["learnt"], take["looks_like"]) for take in takes_of(client, "none", reviewed)] == [
        (True, "left")
    ]
    assert [event["label"] for event in events_of(answers_to(client, performance[1]))] == ["left", "right"]
    kept = list(read_frames(folder / "none" / saved["name"]))
    assert kept[-1].time >= event["end"] - event["start"]
    source = next(frame for frame in read_frames(performance[1]) if frame.time >= event["start"] - LEAD_IN)
    assert np.abs(kept[0].grey().astype(int) - source.grey()).mean() < 4
    assert client.post("/api/events/unknown/none").status_code == 404


def test_a_rejected_built_in_gesture_stays_silent_until_that_is_undone(running, performance):
    def replayed():
        learnt(running)
        return events_of(answers_to(running, performance[1], "?taught=false"))

    first, second = replayed()
    assert (first["label"], second["label"]) == ("right", "left")  # as their user sees them
    saved = running.post(f"/api/events/{second['id']}/none").json()
    assert (saved["looks_like"], [event["label"] for event in replayed()]) == (None, ["right"])
    running.delete("/api/gestures?name=none").raise_for_status()
    assert [event["label"] for event in replayed()] == ["right", "left"]


def test_one_recording_of_repeats_becomes_separate_takes(running, folder, tmp_path):
    stream = render_stream(["victory"] * 3, seed=2, fps=15)
    frames = list(stream.frames())
    write_video(tmp_path / "me_1.mp4", frames, 15)
    answer = upload(running, "peace", tmp_path / "me_1.mp4", seconds=len(frames) / 15).json()
    shown = [(take["name"], take["repeats"], take["doubt"]) for take in takes_of(running, "peace", reviewed)]
    running.delete("/api/gestures?name=peace").raise_for_status()
    assert (answer["repeats"], shown) == (3, [(f"me_1-{number}.mp4", 1, None) for number in (1, 2, 3)])
    (whole,) = (folder / ".handcue" / "trash").rglob("me_1.mp4")
    assert whole.read_bytes() == (tmp_path / "me_1.mp4").read_bytes()


def test_a_slow_server_answers_only_the_newest_frame(running, monkeypatch):
    started, released, waits = threading.Event(), threading.Event(), []
    push, receive = Watcher.push, sockets._receive

    def slow_push(watcher, shot):
        started.set()
        assert released.wait(PATIENCE)
        return push(watcher, shot)

    monkeypatch.setattr(Watcher, "push", slow_push)
    monkeypatch.setattr(sockets, "_receive", lambda socket: waits.append(socket) or receive(socket))
    picture = np.zeros((48, 64, 3), np.uint8)
    with running.websocket_connect(LIVE) as live:
        for time in range(10):
            live.send_bytes(message(picture, time))
            assert started.wait(PATIENCE)
        wait_for(lambda: len(waits) == 11)
        released.set()
        assert [live.receive_json()["time"] for _ in range(2)] == [0, 9]


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        (b"", "its time"),
        (struct.pack("<d", 1) + b"text", "must be a JPEG"),
        (message(np.zeros((8, 2000, 3), np.uint8), 1), "at most 1920"),
        (message(np.zeros((48, 64, 3), np.uint8), float("nan")), "its time"),
    ],
    ids=["empty", "text", "huge", "no time"],
)
def test_a_bad_frame_is_explained(running, bad, why):
    with running.websocket_connect(LIVE) as live:
        live.send_bytes(bad)
        assert why in live.receive_json()["error"]


def test_takes_that_look_wrong_are_pointed_out(client, videos):
    upload(client, "left", videos / "room.mp4")
    upload(client, "left", videos / "spare.mp4", "wrong.mp4")
    doubts = {take["name"]: take["doubt"] for take in takes_of(client, "left", reviewed) if take["doubt"]}
    assert doubts.keys() == {"room.mp4", "wrong.mp4"}
    assert doubts["wrong.mp4"] == "it looks like right"
    assert ["left", "right"] in [pair[:2] for pair in reviewed(client)["model"]["review"]["confusions"]]
    offers = {take["name"]: take["looks_like"] for take in takes_of(client, "left") if take["looks_like"]}
    assert offers == {"wrong.mp4": "right"}


def test_the_model_follows_deleting_undoing_and_renaming(client):
    receipt = client.delete("/api/gestures?name=left").json()["receipt"]
    assert learnt(client)["model"]["gestures"] == ["right"]
    last = client.delete("/api/gestures?name=right").json()["receipt"]
    assert learnt(client)["model"] is None
    assert client.get("/api/model").status_code == 404
    client.post(f"/api/trash/{last}/restore")
    client.post(f"/api/trash/{receipt}/restore")
    client.patch("/api/gestures?name=left&to=back")
    client.delete(f"/api/takes/{takes_of(client, 'right')[0]['id']}")
    model = learnt(client)["model"]
    assert (model["gestures"], model["takes"]) == (["back", "right"], 5)


def test_files_put_into_the_folder_are_noticed(client, folder, videos):
    shutil.copy(videos / "room.mp4", folder / "left")
    (folder / "left" / "torn.mp4").write_bytes(b"not video")
    room, torn = takes_of(client, "left")[-2:]
    assert room["learnt"]
    assert not torn["learnt"] and torn["error"] == "not a video file, or a damaged one"


def test_a_take_has_a_strip_and_plays(client, videos, tmp_path):
    address = f"/api/takes/{takes_of(client, 'left')[0]['id']}"
    assert Image.open(io.BytesIO(client.get(f"{address}/strip").content)).size == (646, 120)
    (tmp_path / "played.mp4").write_bytes(client.get(f"{address}/video").content)
    assert len(list(read_frames(tmp_path / "played.mp4"))) == len(list(read_frames(videos / "left0.mp4")))
    assert client.get("/api/takes/unknown/video").status_code == 404


@pytest.mark.parametrize(
    ("content", "status", "why"),
    [
        (b"text", 400, "a.mp4: not a video file, or a damaged one"),
        (b"", 400, "a.mp4: the file is empty"),
        (bytes(10**6 + 1), 413, "a.mp4: over the limit of 1 MB"),
        (iter([bytes(10**6), b"1"]), 413, "a.mp4: over the limit of 1 MB"),
    ],
    ids=["text", "empty", "large", "large with no stated length"],
)
def test_a_bad_upload_leaves_nothing(running, folder, monkeypatch, content, status, why):
    monkeypatch.setattr(app, "UPLOAD_MEGABYTES", 1)
    answer = running.post("/api/takes?gesture=wave&name=a.mp4", content=content)
    assert (answer.status_code, answer.json()) == (status, {"error": why})
    assert learnt(running)["gestures"] == []
    assert list(folder.rglob("a.mp4")) == []


def test_the_python_snippet_runs(client, performance, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gestures.handcue").write_bytes(client.get("/api/model").content)
    exec(learnt(client)["snippets"]["python"].replace('"0"', repr(str(performance[1]))))
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["left", "right"]


def test_the_retrain_command_runs_in_another_folder(client, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(folder.parent)
    state = TestClient(app.create_app(Path(folder.name)), base_url="http://localhost").get("/api/state")
    monkeypatch.chdir(tmp_path)
    run(*shlex.split(state.json()["snippets"]["train"])[1:])
    assert (tmp_path / "gestures.handcue").is_file()


def test_a_review_gives_way_to_a_new_take(client, videos, tmp_path, monkeypatch):
    write_video(eighth := tmp_path / "eighth.mp4", render_gesture("left", 4))
    sizes, in_fold, uploaded, fit = [], threading.Event(), threading.Event(), Model.fit

    def noting_the_size(recipe, examples, *more):
        sizes.append(len(examples))
        if len(examples) < 7 and not in_fold.is_set():
            in_fold.set()
            uploaded.wait(PATIENCE)
        return fit(recipe, examples, *more)

    reviewed(client)
    monkeypatch.setattr(Model, "fit", noting_the_size)
    upload(client, "right", videos / "spare.mp4").raise_for_status()
    assert in_fold.wait(PATIENCE)
    upload(client, "left", eighth).raise_for_status()
    uploaded.set()
    assert learnt(client)["model"]["takes"] == 8
    assert (sizes[0], sizes[2]) == (7, 8)  # with one fold between them, and not three


@pytest.mark.parametrize("query", ["", "?taught=true"])
def test_no_built_in_fires_while_a_restarted_server_learns(client, folder, performance, monkeypatch, query):
    released, learn = threading.Event(), Learner._learn
    monkeypatch.setattr(Learner, "_learn", lambda *given: released.wait(PATIENCE) and learn(*given))
    monkeypatch.setattr(Workspace, "_warm_up", lambda workspace: workspace.warm.set())  # this process is warm
    with TestClient(app.create_app(folder), base_url="http://localhost") as restarted:
        try:
            assert restarted.get("/api/state").json()["model_due"]
            answers = list(answers_to(restarted, performance[1], query))
        finally:
            released.set()
    assert events_of(answers) == []
    assert answers[-1]["hands"]


@pytest.mark.parametrize(
    ("gesture", "times", "fault"),
    [
        ("wave", [0], "1 frame in 2 s"),
        ("wave", np.arange(30) / 30, "no picture for 1.0 s"),
        ("wave", [*np.arange(15) / 30, *np.arange(40, 60) / 30], "no picture for 0.9 s"),
        ("wave", np.arange(10) / 5, None),
        ("none", np.arange(30) / 30, None),
        ("none", [0], "1 frame in 2 s"),
    ],
    ids=["one frame", "cut short", "a stall", "a slow camera", "a stall in none", "one frame of none"],
)
def test_a_choppy_recording_is_not_learnt(running, tmp_path, gesture, times, fault):
    video = encode(tmp_path / "me_1.mkv", [render_gesture("left", 0)[0]] * len(times), times=times)
    answer = upload(running, gesture, video, seconds=2)
    kept = running.delete("/api/gestures", params={"name": gesture}).is_success
    assert (answer.status_code, kept) == ((422, False) if fault else (200, True))
    assert not fault or answer.json()["error"].endswith(f"{fault}. Record it again.")


def test_a_folder_of_frames_is_one_take_in_the_order_of_its_names(client, folder):
    pictures = {f"frame{n}.jpg": message(each, 0)[8:] for n, each in enumerate(render_gesture("left", 5))}
    names = sorted(pictures)  # frame10 before frame2
    index = json.dumps([[name, len(pictures[name])] for name in names]).encode()
    body = b"".join([index, b"\n", *map(pictures.get, names)])
    for _ in range(2):
        client.post("/api/takes?gesture=left&name=z&frames=true", content=body).raise_for_status()
    assert [take["learnt"] for take in takes_of(client, "left")] == [True] * 4
    assert [path.read_bytes() for path in sorted((folder / "left" / "z").iterdir())] == [*pictures.values()]


@pytest.mark.parametrize(
    "body", [b"", b"[]\n", b"7\n", b'[["a.jpg", 9]]\nab', b'[["a.sh", 1]]\na', b'[["a.jpg", 1]]\na']
)
def test_bad_frames_are_refused(running, body):
    answer = running.post("/api/takes?gesture=wave&name=z&frames=true", content=body)
    assert answer.status_code == 400 and answer.json()["error"].startswith("z")
    assert learnt(running)["gestures"] == []


def test_a_pose_held_while_the_model_relearns_is_one_event(client, videos, tmp_path, monkeypatch):
    write_video(tmp_path / "peace.mp4", render_gesture("victory", 2))
    upload(client, "peace", tmp_path / "peace.mp4")
    learnt(client)
    write_video(tmp_path / "held.mp4", render_stream(["victory"], 2, fps=15, hold=6).frames(), 15)
    handed_over, hand_over = threading.Event(), Watcher.hand_over
    monkeypatch.setattr(Watcher, "hand_over", lambda *given: (hand_over(*given), handed_over.set()))
    events = []
    for answer in answers_to(client, tmp_path / "held.mp4"):
        events += answer["events"]
        if events and not handed_over.is_set():
            upload(client, "none", videos / "room.mp4")
            assert handed_over.wait(PATIENCE)
    assert [event["label"] for event in events] == ["peace"]
