"""CPU time and peak memory of every feature, through each interface: python -m benchmarks.sweep

The inputs are rendered or generated, and nothing was tuned on them. The first run makes them, which takes
some minutes more. A command's figures include its start, and it gets one core.
"""

import argparse
import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

import numpy as np
import psutil
from websockets.sync.client import connect

import handcue
from benchmarks.common import cpu_ms, print_table
from benchmarks.scale import run
from benchmarks.sweep_inputs import FOLDER, SCENE_SECONDS, made
from handcue.cues.auto.timeline import Timeline
from handcue.demo import render_gesture
from handcue.hands.pairing import find_performer
from handcue.recognizer.recipes import METHODS, make_recipe
from handcue.recognizer.recipes.keyframe_fusion import CUES
from handcue.service import Service
from handcue.spotting.grips import CONTROLS
from handcue.threads import one_thread
from handcue.video import read_frames
from handcue.video.landmarks import is_landmarks, landmarks_of
from tests.ui.harness import message, server_process, wait_for

Row = list[str]

CACHE = FOLDER / "cache"
SETS = {
    "4 gestures, 12 clips": "few",
    "The same as landmark files": "landmarks",
    "Those, and an hour of `none`": "with-none",
    "4 poses, 12 photos of 12 MP": "photos",
    "100 gestures, 200 clips": "many",
}
CLIPS = {
    "2 s, 320x240": "small.mp4",
    "5 s, 1080p HEVC": "hevc.mp4",
    "2 s, 4K": "4k.mp4",
    "1 min, 320x240": "minute.mp4",
    "A photo, 12 MP": "photo.jpg",
    "2 min of landmarks": "minutes.npz",
}
# The recording, the set that is taught (or None for the built-in swipes), and the controls.
SCENES = {
    "One hand": ("one.mp4", None, ()),
    "Four hands": ("four.mp4", None, ()),
    "Four hands, as landmarks": ("four.npz", None, ()),
    "A far hand": ("far.mp4", None, ()),
    "A drag, with every control": ("drag.mp4", None, CONTROLS),
    "4 gestures taught": ("taught.mp4", "few", ()),
    "With an hour of `none`": ("taught.mp4", "with-none", ()),
    "100 gestures taught": ("taught.mp4", "many", ()),
}
SPARSE = {"21 hours, video": "21h.mkv", "21 hours, landmarks": "21h.npz"}
SPARSE |= {"59 minutes, video": "59min.mkv", "59 minutes, landmarks": "59min.npz"}


def command(*arguments: object, may_fail: bool = False) -> str:
    cost = run(*arguments, cache=CACHE, may_fail=may_fail)
    return f"{cost.cpu_seconds:.1f} s, {cost.megabytes:.0f} MB"


def seconds(work: Callable[..., object], *arguments: object) -> str:
    return f"{cpu_ms(work, *arguments) / 1000:.2f} s"


def model_of(data: str) -> Path:
    return train(data, "auto")[0]


@cache
def train(data: str, method: str) -> tuple[Path, str]:
    """The model and what it cost. Its clips are in the cache afterwards."""
    path = FOLDER / f"{data}-{method}.handcue"
    return path, command("train", made(data), "-o", path, "--method", method, "--jobs", 1)


@contextmanager
def page(data: str, *options: object) -> Iterator[tuple[psutil.Process, str]]:
    """`handcue ui` and its address, once it has learnt and reviewed a copy of the set."""
    with TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(made(data), Path(scratch, data)))
        with server_process(folder, *options) as (process, url):
            url = url.rstrip("/")
            wait_for(
                lambda: json.load(build_opener(ProxyHandler({})).open(f"{url}/api/state")),
                lambda state: not state["learning"] and state["model"] and state["model"]["review"],
                pause=0.5,
            )
            yield psutil.Process(process.pid), url


def cpu_of(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:4])


def teaching() -> Iterator[Row]:
    yield ["Set", "`train`, with its review", "`fit`, cached", "`info`", "`predict`, 2 s clip", "Model, MB"]
    for title, data in SETS.items():
        model, cost = train(data, "auto")
        fit = seconds(handcue.Recognizer(n_jobs=1).fit, made(data))
        used = command("info", model), command("predict", made("small.mp4"), "-m", model)
        yield [title, cost, fit, *used, f"{model.stat().st_size / 1e6:.1f}"]


def methods() -> Iterator[Row]:
    yield ["12 clips", "`train`", "`evaluate`, cached"]
    for method in METHODS:
        yield [method, train("few", method)[1], command("evaluate", made("few"), "--method", method)]


def clips() -> Iterator[Row]:
    def row(title: str, cost: Callable[[Path], str], needs_pixels: bool) -> Row:
        return [title, *("" if needs_pixels and is_landmarks(path) else cost(path) for path in paths)]

    paths = [made(name) for name in CLIPS.values()]
    yield ["", *CLIPS]
    yield row("Decoding alone", lambda path: seconds(lambda: sum(1 for _ in read_frames(path))), True)
    for method in METHODS:
        model = train("few", method)[0]
        yield row(f"`predict`, {method}", lambda p, m=model: command("predict", p, "-m", m), method != "auto")
    recognizer = handcue.load(model_of("few"))
    recognizer.recognize(paths[0])
    yield row("`recognize`, auto", lambda path: seconds(recognizer.recognize, path), False)
    yield row("`watch`", lambda path: command("watch", path), False)
    yield row("`keyframes`", lambda path: command("keyframes", path), True)
    yield row("`track`", lambda path: command("track", path, "--json"), True)


def pushed(spotter: handcue.Spotter, path: Path) -> list[str]:
    """The cost of a push, decoding aside. Hands and events show that the work was really done."""
    if recording := landmarks_of(path):
        push = spotter.push_landmarks
        frames = ((*frame, recording.size) for frame in zip(recording.points, recording.time, strict=True))
    else:
        push, frames = spotter.push, ((frame,) for frame in read_frames(path))
    costs, hands, events = [], [], []
    for frame in frames:
        costs.append(cpu_ms(lambda frame=frame: events.extend(push(*frame))))
        hands.append(len(spotter.hands))
    return [f"{np.mean(costs):.1f} / {max(costs[1:]):.0f}", f"{np.mean(hands):.1f}", str(len(events))]


def live() -> Iterator[Row]:
    yield [f"{SCENE_SECONDS} s at 720p", "`watch`", "`push`, ms: mean / slowest", "Hands", "Events"]
    for title, (name, data, controls) in SCENES.items():
        model = model_of(data) if data else "gestures"
        cost = command("watch", made(name), "-m", model, *(f"--control={each}" for each in controls))
        yield [title, cost, *pushed(handcue.Spotter(handcue.load(model), controls=controls), made(name))]


def served() -> Iterator[Row]:
    """The page's server, sent frames as the browser sends them. benchmarks.page measures the browser."""
    yield ["The page, 720p camera", "Start and learn, cached, s", "ms a frame", "Hands", "Memory, MB"]
    rules = FOLDER / "controls.toml"
    idle_rule = '[[on]]\ngesture = "clockwise"\ncommand = ["true"]\n'  # a file of rules must have one
    rules.write_text(f"[watch]\ncontrols = {json.dumps(list(CONTROLS))}\n{idle_rule}")
    for title, (name, data, controls) in SCENES.items():
        if is_landmarks(made(name)):
            continue
        model_of(data or "few")  # fills the cache
        messages = [message(frame.rgb(), frame.time) for frame in read_frames(made(name))]
        with page(data or "few", *(["--outputs", rules] * bool(controls))) as (server, url):
            learning, hands = cpu_of(server), []
            with connect(f"{url.replace('http', 'ws')}/api/live?taught={bool(data)}", proxy=None) as socket:
                for each in messages:
                    socket.send(each)
                    hands.append(len(json.loads(socket.recv())["hands"]))
            frame_ms = 1000 * (cpu_of(server) - learning) / len(messages)
            figures = learning, frame_ms, np.mean(hands)
            yield [title, *(f"{each:.1f}" for each in figures), f"{server.memory_info().rss / 1e6:.0f}"]


def cameras() -> Iterator[Row]:
    yield [f"Cameras, each {SCENE_SECONDS} s at 720p", "`serve`", "`Service.run`"]
    for count in (1, 4):
        source, path = json.dumps(str(made("one.mp4"))), FOLDER / "cameras.toml"
        path.write_text("".join(f'[[camera]]\nname = "c{n}"\nsource = {source}\n' for n in range(count)))
        yield [str(count), command("serve", path), seconds(list, Service(path).run())]


def sparse() -> Iterator[Row]:
    """`train` leaves out an example of over an hour, and says so with its exit status."""
    yield ["70 frames over", "`predict`", "`watch`", "`train`, with 12 others"]
    model = model_of("few")
    for title, name in SPARSE.items():
        with TemporaryDirectory() as scratch:
            data = shutil.copytree(made("few"), Path(scratch, "data"))
            shutil.copy(made(name), data / "left")
            taught = command("train", data, "-o", Path(scratch, "model.handcue"), may_fail=True)
        yield [title, *(command(each, made(name), "-m", model) for each in ("predict", "watch")), taught]


def cues() -> Iterator[Row]:
    def typical_ms(work: Callable[..., object], given: object) -> str:
        return f"{median(cpu_ms(work, given) for _ in range(5)):.2f}"

    yield ["Method", "ms a clip"]
    auto = make_recipe("auto")
    seen = auto.observe(made("small.mp4"), 30)
    timeline = Timeline(seen, find_performer(seen.hands))
    yield ["auto", ", ".join(f"{cue.name} {typical_ms(cue.measure, timeline)}" for cue in auto.cues())]
    frames = render_gesture("zigzag", 9)[::8][:5]
    for kind, names in CUES.items():
        alone = ({"appearance": "none", "motion": "none", kind: name} for name in names)
        found = [make_recipe("keyframe-fusion", options).cues()[0] for options in alone]
        yield [
            f"keyframe-fusion, {kind}",
            ", ".join(f"{c.name} {typical_ms(c.extract, frames)}" for c in found),
        ]


# Each yields its header, and then its rows.
TABLES = {each.__name__: each for each in (teaching, methods, clips, live, cameras, sparse, cues)}
TABLES["page"] = served


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES), help="the tables to print")
    chosen = parser.parse_args().only
    shutil.rmtree(CACHE, ignore_errors=True)
    os.environ["HANDCUE_CACHE"] = str(CACHE)
    start = time.monotonic()
    with one_thread():
        for name in chosen:
            rows = TABLES[name]()
            print_table(next(rows), rows)
    print(f"\nThe sweep took {time.monotonic() - start:.0f} s.")


if __name__ == "__main__":
    main()
