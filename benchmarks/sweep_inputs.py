"""The sweep's inputs. Each is rendered or generated on first use, and then kept."""

import shutil
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import count, cycle, islice
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter1d

from benchmarks.environments import SCRATCH
from handcue.arrays import Array
from handcue.demo import render_gesture, render_stream, render_stroke
from handcue.hands.skeleton import POSES, RELAXED, seen_by_camera
from handcue.tracking.landmarks import track_landmarks
from handcue.video import write_video
from tests.support import hands

FOLDER = SCRATCH / "sweep"
GESTURES = ("left", "right", "clockwise", "zigzag")
HELD = ("thumbs_up", "victory", "fist", "open")
PEOPLE = 3
HD = (1280, 720)
SCENE_SECONDS = 8


def made(name: str) -> Path:
    """The path of one of `MAKERS`."""
    path = FOLDER / name
    if not path.exists():
        unfinished = FOLDER / "unfinished" / name
        unfinished.parent.mkdir(parents=True, exist_ok=True)
        MAKERS[name](unfinished)
        unfinished.replace(path)
    return path


def encode(
    path: Path,
    frames: Iterable[Array],
    size: tuple[int, int],
    codec: str = "libx264",
    ticks: Iterable[int] = (),
) -> None:
    """With grain and at a phone's bit rate, since smooth pictures would decode too cheaply.

    `ticks` are the frames' times in thirtieths of a second, if they are not consecutive.
    """
    grain = np.random.default_rng(0).integers(0, 10, (size[1] + 8, size[0], 3), np.uint8)
    with av.open(path, "w") as container:
        options = {"preset": "superfast"} | ({"x265-params": "log-level=none"} if codec == "libx265" else {})
        stream = container.add_stream(codec, 30, options=options)
        stream.cctx.width, stream.cctx.height, stream.cctx.bit_rate = *size, 5 * size[0] * size[1]
        for tick, frame in zip(ticks or count(), frames, strict=False):
            grainy = cv2.add(cv2.resize(frame, size), grain[tick % 8 :][: size[1]])
            picture = av.VideoFrame.from_ndarray(grainy, "rgb24")
            picture.pts, picture.time_base = tick, Fraction(1, 30)
            container.mux(stream.encode(picture))
        container.mux(stream.encode(None))


def takes(folder: Path, names: Iterable[str], people: int, suffix: str) -> Iterable[tuple[str, int, Path]]:
    for name in names:
        (folder / name).mkdir(parents=True, exist_ok=True)
        yield from ((name, person, folder / name / f"p{person}_take{suffix}") for person in range(people))


def few(folder: Path) -> None:
    for name, person, path in takes(folder, GESTURES, PEOPLE, ".mp4"):
        write_video(path, render_gesture(name, person))


def many(folder: Path) -> None:
    random = np.random.default_rng(0)
    strokes = {f"g{number}": random.random((4, 2)) for number in range(100)}
    for name, person, path in takes(folder, strokes, 2, ".mp4"):
        write_video(path, render_stroke(strokes[name], person))


def photos(folder: Path) -> None:
    for name, person, path in takes(folder, HELD, PEOPLE, ".jpg"):
        frames = render_gesture(name, person, (640, 480))
        Image.fromarray(frames[len(frames) // 2]).resize((4032, 3024)).save(path)


def tracked(frames: Array) -> tuple[Array, Array]:
    """The times and points of a landmark recording of one hand."""
    (hand, *_), (height, width) = track_landmarks(frames).hands, frames.shape[1:3]
    return hand.times, hand.points * (1, width / height, 1 / 0.4)


def landmarks(folder: Path) -> None:
    for name, person, path in takes(folder, GESTURES, PEOPLE, ".npz"):
        time, points = tracked(render_gesture(name, person))
        np.savez(path, time=time, points=points, size=(320, 240))


def fidgeting(path: Path, minutes: float) -> None:
    """Two generated hands that wander and change shape, and never repeat themselves."""
    random, time = np.random.default_rng(0), hands.times_of(60 * minutes)

    def drift(seconds: float, columns: int) -> Array:
        noise = gaussian_filter1d(random.normal(size=(len(time), 2, columns)), seconds * hands.FPS, axis=0)
        return noise / noise.std()

    shapes = np.array([seen_by_camera(pose) for pose in (RELAXED, *POSES.values())])
    blend = np.exp(2 * drift(0.5, len(shapes)) + 3 * np.eye(len(shapes))[0])
    points = 45 * np.tensordot(blend / blend.sum(axis=-1, keepdims=True), shapes, 1)
    points[:, 1, :, 0] *= -1
    points[..., :2] += (25 * drift(0.3, 2) + [(200, 240), (440, 240)])[:, :, None]
    np.savez(path, time=time, points=np.float32(points / (*hands.SIZE, 256)), size=hands.SIZE)


def with_none(folder: Path) -> None:
    shutil.copytree(made("landmarks"), folder, dirs_exist_ok=True)
    (folder / "none").mkdir(exist_ok=True)
    fidgeting(folder / "none/p0_hour.npz", 60)


def swiping(x: float, y: float, palm: float, delay: float = 0) -> hands.Hand:
    """To and fro by four palms, with a rest at each end."""
    stops = [
        (1 + delay + 1.6 * (n // 2) + 0.5 * (n % 2), x + 4 * palm * ((n + 1) // 2 % 2), y) for n in range(10)
    ]
    return hands.Hand(tuple(stops), palm=palm)


def scene(*shown: hands.Hand) -> Callable[[Path], None]:
    return lambda path: encode(path, hands.rendered(*shown, seconds=SCENE_SECONDS, size=HD), HD)


def dragging(path: Path) -> None:
    stream = render_stream([], 9, HD)
    for shift in (0.4, -0.4, 0.4):
        stream.drag((shift, 0))
    encode(path, islice(stream.frames(), 30 * SCENE_SECONDS), HD)


def four_tracks(path: Path) -> None:
    recording = hands.generated(*FOUR, seconds=SCENE_SECONDS, size=HD)
    np.savez(path, time=recording.time, points=recording.points, size=HD)


def looped(frames: int, size: tuple[int, int]) -> Iterable[Array]:
    return islice(cycle(render_stream(GESTURES, 9, size).frames()), frames)


def sparse(seconds: int) -> Callable[[Path], None]:
    """70 frames in two bursts, one at each end of so many seconds."""
    ticks = [*range(35), *range(30 * seconds - 35, 30 * seconds)]

    def make(path: Path) -> None:
        frames = np.array(list(looped(70, (320, 240))))
        if path.suffix == ".npz":
            points = np.resize(tracked(frames)[1], (70, 21, 3))
            np.savez(path, time=np.divide(ticks, 30), points=points, size=(320, 240))
        else:
            encode(path, frames, (320, 240), ticks=ticks)

    return make


FOUR = [swiping(150 + 640 * (n % 2), 200 + 330 * (n // 2), 70, delay=0.3 * n) for n in range(4)]
MAKERS: dict[str, Callable[[Path], None]] = {
    "few": few,
    "many": many,
    "photos": photos,
    "landmarks": landmarks,
    "with-none": with_none,
    "small.mp4": lambda path: write_video(path, render_gesture("zigzag", 9)),
    "hevc.mp4": lambda path: encode(path, looped(150, (640, 360)), (1920, 1080), "libx265"),
    "4k.mp4": lambda path: encode(path, looped(60, (640, 360)), (3840, 2160)),
    "minute.mp4": lambda path: write_video(path, looped(1800, (320, 240))),
    "photo.jpg": lambda path: shutil.copyfile(made("photos") / "victory/p0_take.jpg", path),
    "minutes.npz": lambda path: fidgeting(path, 2),
    "one.mp4": scene(swiping(450, 400, 90)),
    "taught.mp4": lambda path: encode(path, looped(30 * SCENE_SECONDS, HD), HD),
    "four.mp4": scene(*FOUR),
    "far.mp4": scene(swiping(600, 400, 24)),
    "drag.mp4": dragging,
    "four.npz": four_tracks,
    "21h.mkv": sparse(21 * 3600),
    "21h.npz": sparse(21 * 3600),
    "59min.mkv": sparse(59 * 60),
    "59min.npz": sparse(59 * 60),
}
