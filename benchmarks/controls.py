"""Holds, controls and the wake gate against their targets: python -m benchmarks.controls [PART...]"""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import cv2
import numpy as np

from benchmarks.common import DATA, clips_of, print_table
from handcue import Event, HandState, Spotter, load
from handcue.arrays import Array
from handcue.demo import render_stream
from handcue.hands.shape import form_of, openness
from handcue.spotting.grips import CONTROLS
from handcue.tracking.landmarks.crop import Crop
from handcue.tracking.landmarks.detection import read_hand
from handcue.tracking.observer import Observer
from handcue.video import Frame, as_frame, mirrored, read_frames

Row = tuple[str, str]
POSES = ("thumbs_up", "victory", "fist", "call", "open")


def timed(pictures: Iterable[Array], fps: float = 30) -> Iterator[Frame]:
    return (as_frame(picture, number, number / fps) for number, picture in enumerate(pictures))


def spot(spotter: Spotter, frames: Iterable[Frame]) -> list[Event]:
    return [event for frame in frames for event in spotter.push(frame)] + spotter.flush()


def noisy(picture: Array, random: np.random.Generator) -> Array:
    return (picture + 4 * random.standard_normal(picture.shape, np.float32)).clip(0, 255).astype(np.uint8)


def hold_of(name: str, frames: Iterable[Frame], until: float) -> tuple[Event, Event] | None:
    """The start and end of the pose, if it is one hold that lasts `until` its release."""
    events = spot(Spotter(load("poses"), live=False, phases=True), frames)
    edges = [each for each in events if each.label == name and each.phase != "hold"]
    return (edges[0], edges[1]) if len(edges) == 2 and edges[1].fired >= until else None


def holds(tries: int = 50) -> Iterator[Row]:
    """Rendered hands, whose palm is 0.16 of the picture's height. They take 0.2 s to relax."""
    for palms in (0.05, 0.1):
        starts, releases = [], []
        for seed in range(tries):
            stream = render_stream([POSES[seed % len(POSES)]], seed, hold=10, left_hand=seed % 2 == 1)
            stream.shake(0.16 * palms)
            name, start, end = stream.truth[0]
            if hold := hold_of(name.replace("open", "palm"), timed(stream.frames()), end):
                starts.append(hold[0].fired - start)
                releases.append(hold[1].fired - end - 0.1)
        yield f"10 s holds that are one hold, shaking by {palms} palms", f"{len(starts)} of {tries}"
        yield "Pose to `start`: median, longest", f"{np.median(starts):.2f} s, {max(starts):.2f} s"
        yield "Half relaxed to `end`: median, longest", f"{np.median(releases):.2f} s, {max(releases):.2f} s"


def swaying(picture: Array, seconds: float, random: np.random.Generator) -> Iterator[Array]:
    """A photo that trembles at 1 to 8 Hz, by 2 pixels and half a degree (RMS), with sensor noise."""
    rates, phases = random.uniform(1, 8, (3, 4)), random.uniform(0, 2 * np.pi, (3, 4))
    (height, width), copies = picture.shape[:2], [noisy(picture, random) for _ in range(7)]
    for number in range(round(30 * seconds)):
        x, y, turn = np.sin(2 * np.pi * rates * number / 30 + phases).sum(axis=1) / np.sqrt(2)
        warp = cv2.getRotationMatrix2D((width / 2, height / 2), turn / 2, 1)
        warp[:, 2] += 2 * x, 2 * y
        yield cv2.warpAffine(copies[number % 7], warp, (width, height), borderMode=cv2.BORDER_REFLECT)


def photos() -> Iterator[Row]:
    """Real hands, which the built-in poses were fitted on: this measures keeping a pose, not finding it."""
    random, fired, kept = np.random.default_rng(0), 0, 0
    for name in load("poses").classes_:
        for photo in sorted((DATA / "poses" / name).iterdir())[:6]:
            frames = timed(swaying(next(read_frames(photo)).rgb(480), 10, random))
            events = spot(Spotter(load("poses"), live=False, phases=True), frames)
            ends = [each.fired for each in events if (each.label, each.phase) == (name, "end")]
            fired, kept = fired + bool(ends), kept + (len(ends) == 1 and ends[0] > 9.9)
    yield "Trembling photos that fire and are one 10 s hold", f"{kept} of {fired}"


def every_frame_gaps(frames: Sequence[Frame]) -> Array:
    """The landmark network alone, each crop taken from its last reading."""
    observer, gaps, points = Observer(with_scene=False), np.full(len(frames), np.nan), None
    for number, frame in enumerate(frames):
        if points is None:
            observer.push(frame)
            points = next((track.points[-1] for track in observer.tracks(frame.time)), None)
        if points is not None:
            reading = read_hand(frame, Crop.around_landmarks(points))
            points = reading.points if reading.presence > 0.5 else None
            gaps[number] = np.nan if points is None else openness(form_of(points[None]))[0, 2]
    return gaps


def gap() -> Iterator[Row]:
    clips = sorted([*(DATA / "closeups/pinch").iterdir(), *(DATA / "closeups/zoom").iterdir()])
    correlations, lags = [], []
    for clip in clips:
        frames = list(read_frames(clip))
        truth, values = every_frame_gaps(frames), np.full(len(frames), np.nan)
        spotter = Spotter(live=False, controls=["gap"])
        for number, frame in enumerate(frames):
            for event in spotter.push(frame):
                if event.kind == "control" and event.phase != "end":
                    values[number] = event.value
        both = ~np.isnan(truth + values)
        if both.any() and np.ptp(truth[both]) > 0.4:  # it was engaged while the fingers moved
            fits = [_correlation(truth[: len(truth) - lag], values[lag:]) for lag in range(8)]
            correlations.append(fits[0])
            lags.append(int(np.argmax(fits)))
    yield "Pinches and zooms that `gap` follows", f"{len(lags)} of {len(clips)}"
    yield "Correlation: median, lowest", f"{np.median(correlations):.3f}, {min(correlations):.3f}"
    yield "Longest lag", f"{max(lags)} frame(s)"


def _correlation(first: Array, second: Array) -> float:
    both = ~np.isnan(first + second)
    return float(np.corrcoef(first[both], second[both])[0, 1])


def drags() -> Iterator[Row]:
    """Photos of real pinches, moved so that the palm goes one hand size up and turns 45 degrees."""
    errors, pinches = [], sorted((DATA / "poses/ok").iterdir())
    shares = np.r_[np.zeros(90), np.linspace(0, 1, 30), np.ones(15)]
    for photo in pinches:
        picture = next(read_frames(photo)).rgb(640)
        if hand := _top_hand(timed([picture] * 10)):
            size, lift = picture.shape[1::-1], np.array([[0, 0, 0], [0, 0, -hand.size]])
            palm = hand.x * size[0], hand.y * size[1]
            warps = (cv2.getRotationMatrix2D(palm, -45 * share, 1) + share * lift for share in shares)
            frames = timed(cv2.warpAffine(picture, warp, size) for warp in warps)
            events = spot(Spotter(live=False, controls=["drag_y", "dial"]), frames)
            ends = {
                each.label: each.value for each in events if (each.kind, each.phase) == ("control", "end")
            }
            errors += [np.abs([ends["drag_y"] - 1, ends["dial"] - 45])] if ends else []
    yield "Pinching photos that engage", f"{len(errors)} of {len(pinches)}"
    for name, column in zip(
        ("`drag_y`, in hand sizes", "`dial`, in degrees"), np.transpose(errors), strict=True
    ):
        yield f"Error of {name}: median, most", f"{np.median(column):.2f}, {column.max():.2f}"


def jitter() -> Iterator[Row]:
    """Photos of pointing hands, with fresh sensor noise in every frame."""
    random, spreads = np.random.default_rng(0), []
    pointing = sorted((DATA / "poses/point").iterdir())
    for photo in pointing:
        picture = next(read_frames(photo)).rgb(640)
        frames = timed(noisy(picture, random) for _ in range(90))
        events = spot(Spotter(live=False, controls=["pointer"]), frames)
        if places := [(each.x, each.y) for each in events if each.phase == "move"]:
            spreads.append(100 * np.hypot(*np.std(places, axis=0)))
    yield "Pointing photos that engage", f"{len(spreads)} of {len(pointing)}"
    yield "Their jitter (RMS): median, most", f"{np.median(spreads):.2f}%, {max(spreads):.2f}% of the picture"


def talk() -> Iterator[Row]:
    """The two spotters see the same frames."""
    engaged: list[Event] = []
    gated: list[Event] = []
    free = Spotter(live=False, controls=CONTROLS)
    asleep = Spotter(load("gestures", "poses"), live=False, controls=CONTROLS, wake="call")
    for clip in clips_of("everyday"):
        for frame in read_frames(clip.clip):
            engaged += free.push(frame)
            gated += asleep.push(frame)
        engaged += free.flush()
        gated += asleep.flush()
    starts = [each for each in engaged if each.kind == "control" and each.phase == "start"]
    count = len({(each.start, each.hand, each.x) for each in starts})
    yield "Engagements in talk, all controls on", f"{count}, or {3600 * count / free.seconds:.1f} an hour"
    yield "Events in talk behind `--wake call`", str(len(gated))


def cpu() -> Iterator[Row]:
    stream = render_stream([], 1, (640, 480))
    stream.drag((0.3, 0), seconds=6)
    spotter, pictures = Spotter(load("gestures", "poses"), controls=CONTROLS, phases=True), stream.frames()
    spent = []
    for frame in timed(pictures):
        start = time.process_time()
        events = spotter.push(frame)
        if any(event.phase == "move" for event in events):
            spent.append(time.process_time() - start)
    yield "A core's share while engaged, 640x480 at 30 fps", f"{3000 * np.mean(spent):.1f}%"


def sides() -> Iterator[Row]:
    """Each real clip and its mirror image should give opposite sides."""
    pairs = []
    for clip in [*clips_of("smarthome")[::8], *clips_of("closeups")[::4], *clips_of("flicks")[::2]]:
        frames = list(islice(read_frames(clip.clip), 45))
        pairs.append((_top_hand(frames), _top_hand(map(mirrored, frames))))
    found = [(first.side, second.side) for first, second in pairs if first and second]
    yield "Clips whose mirror image has the other `side`", f"{sum(a != b for a, b in found)} of {len(found)}"
    # An upright right hand with its palm to the camera has its index finger right of its little one.
    right = []
    for pose, palm_shows in (("palm", True), ("stop", True), ("four", True), ("stop_inverted", False)):
        for photo in sorted((DATA / "poses" / pose).iterdir()):
            frames = list(timed([next(read_frames(photo)).rgb(640)] * 10))
            for hand in filter(None, map(_top_hand, (frames, map(mirrored, frames)))):
                is_right = (hand.points[5, 0] > hand.points[17, 0]) == palm_shows
                right.append(is_right == (hand.side == "right"))
    yield (
        "Photos of palms and backs, and their mirror images, with the right `side`",
        f"{sum(right)} of {len(right)}",
    )


def _top_hand(frames: Iterable[Frame]) -> HandState | None:
    spotter = Spotter(live=False)
    for frame in frames:
        spotter.push(frame)
    return min(spotter.hand_states, key=lambda hand: hand.y, default=None)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (holds, photos, gap, drags, jitter, talk, cpu, sides)}
    print_table(["Measure", "Result"], (row for name in sys.argv[1:] or parts for row in parts[name]()))
