"""Every command, method and cue on small and large inputs: python -m benchmarks.sweep [PART...]

The inputs are rendered, and nothing was tuned on them. They are made once and kept.
"""

import argparse
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from time import perf_counter

import av
import cv2
import numpy as np

import handcue
from benchmarks.common import cpu_ms, print_table
from benchmarks.environments import SCRATCH
from benchmarks.scale import run
from handcue.cues.auto.timeline import Timeline
from handcue.demo import render_gesture, render_stream, render_stroke
from handcue.hands.pairing import find_performer
from handcue.recognizer.recipes import METHODS, make_recipe
from handcue.recognizer.recipes.keyframe_fusion import CUES
from handcue.threads import one_thread
from handcue.video import read_frames, write_video

FOLDER = SCRATCH / "sweep"
GESTURES = ("left", "right", "clockwise", "zigzag")
CLIPS = {
    "2 s, 320x240": "small.mp4",
    "5 s, 1080p HEVC": "hevc.mp4",
    "5 s, 4K": "4k.mp4",
    "10 min, 320x240": "long.mp4",
}


def encode(path: Path, codec: str, size: tuple[int, int], frames: list[np.ndarray]) -> None:
    """Enlarged, with grain and at a phone's bit rate, since smooth pictures would decode too cheaply."""
    grain = np.random.default_rng(0).integers(0, 10, (size[1] + 8, size[0], 3), np.uint8)
    with av.open(path, "w") as container:
        stream = container.add_stream(
            codec, 30, options={"preset": "superfast", "x265-params": "log-level=none"}
        )
        stream.width, stream.height, stream.bit_rate = *size, 5 * size[0] * size[1]
        for index, frame in enumerate(frames):
            large = cv2.add(cv2.resize(frame, size), grain[index % 8 :][: size[1]])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(large, "rgb24")))
        container.mux(stream.encode(None))


def make_inputs() -> None:
    if (FOLDER / "complete").exists():
        return
    random = np.random.default_rng(0)
    strokes = {f"many/g{number}": random.random((4, 2)) for number in range(100)}
    for name in (*strokes, *(f"few/{gesture}" for gesture in GESTURES)):
        (FOLDER / name).mkdir(parents=True, exist_ok=True)
        for person in range(2 if name in strokes else 3):
            frames = (
                render_stroke(strokes[name], person)
                if name in strokes
                else render_gesture(Path(name).name, person)
            )
            write_video(FOLDER / name / f"p{person}_take.mp4", frames)
    write_video(FOLDER / "small.mp4", render_gesture("zigzag", 9))
    wide = list(islice(render_stream(GESTURES, 9, (640, 360)).frames(), 150))
    encode(FOLDER / "hevc.mp4", "libx265", (1920, 1080), wide)
    encode(FOLDER / "4k.mp4", "libx264", (3840, 2160), wide)
    write_video(FOLDER / "long.mp4", islice(cycle(list(render_stream(GESTURES, 9).frames())), 18_000))
    (FOLDER / "complete").touch()


def timed(*arguments: object) -> str:
    seconds, megabytes = run(*arguments, cache=FOLDER / "cache")
    return f"{seconds:.1f} s, {megabytes:.0f} MB"


def decoding(clip: Path) -> str:
    return f"{cpu_ms(lambda: sum(1 for _ in read_frames(clip))) / 1000:.2f} s"


def training_rows() -> Iterator[list[str]]:
    for method in METHODS:
        options = ("--method", method, "--no-cache")
        sets = ("few", "many")
        yield [
            f"`train`, {method}",
            *(timed("train", FOLDER / s, "-o", FOLDER / f"{s}-{method}.handcue", *options) for s in sets),
        ]
    models = [FOLDER / f"{each}-auto.handcue" for each in ("few", "many")]
    for each in ("few", "many"):
        timed("train", FOLDER / each, "-o", FOLDER / "cached.handcue")
    yield [
        "`train`, auto, cached",
        *(timed("train", FOLDER / s, "-o", FOLDER / "cached.handcue") for s in ("few", "many")),
    ]
    yield ["`evaluate`, auto, cached", *(timed("evaluate", FOLDER / each) for each in ("few", "many"))]
    yield ["`info`", *(timed("info", model) for model in models)]
    for command in ("predict", "watch"):
        yield [
            f"`{command}`, 2 s clip",
            *(timed(command, FOLDER / "small.mp4", "-m", model) for model in models),
        ]


def command_rows() -> Iterator[list[str]]:
    clips = [FOLDER / name for name in CLIPS.values()]
    yield ["Decoding alone, in process", *map(decoding, clips)]
    commands = {f"`predict`, {m}": ("predict", "-m", FOLDER / f"few-{m}.handcue") for m in METHODS} | {
        "`watch`, built-in": ("watch",),
        "`keyframes`": ("keyframes",),
        "`track`, landmarks": ("track", "--json"),
    }
    for title, command in commands.items():
        yield [title, *(timed(*command, clip) for clip in clips)]


def python_rows() -> Iterator[list[str]]:
    clips = [FOLDER / name for name in list(CLIPS.values())[:-1]]
    for method in METHODS:
        recognizer = handcue.load(FOLDER / f"few-{method}.handcue")
        recognizer.recognize(clips[0])
        yield [
            f"`recognize`, {method}",
            *(f"{cpu_ms(recognizer.recognize, clip) / 1000:.2f} s" for clip in clips),
        ]


def cue_rows() -> Iterator[list[str]]:
    def typical_ms(work, *arguments) -> str:
        def once() -> float:
            start = perf_counter()
            work(*arguments)
            return 1000 * (perf_counter() - start)

        return f"{median(once() for _ in range(5)):.2f}"

    auto = make_recipe("auto")
    seen = auto.observe(FOLDER / "small.mp4", 30)
    timeline = Timeline(seen, find_performer(seen.hands))
    yield [
        "auto",
        ", ".join(f"{cue.name} {typical_ms(cue.measure, timeline)}" for cue in auto.cues()),
    ]
    frames = render_gesture("zigzag", 9)[::8][:5]
    for kind, names in CUES.items():
        cues = [
            make_recipe("keyframe-fusion", {"appearance": "none", "motion": "none", kind: name}).cues()[0]
            for name in names
        ]
        yield [
            f"keyframe-fusion, {kind}",
            ", ".join(f"{cue.name} {typical_ms(cue.extract, frames)}" for cue in cues),
        ]


PARTS = {
    "training": (["Command", "4 gestures, 12 clips", "100 gestures, 200 clips"], training_rows),
    "commands": (["Command", *CLIPS], command_rows),
    "python": (["Python, warm", *list(CLIPS)[:-1]], python_rows),
    "cues": (["Method", "ms a clip"], cue_rows),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", default=list(PARTS), help=f"{', '.join(PARTS)}; the first makes the models"
    )
    chosen = parser.parse_args().parts
    make_inputs()
    with one_thread():
        for part in chosen:
            header, rows = PARTS[part]
            print_table(header, rows())
