"""Spotting in streams of unseen people, beside a sliding window over the peer's classifier.

python -m benchmarks.streams [--only scores false cpu memory] [--no-peer]
"""

import argparse
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice

import numpy as np
from joblib import Parallel, delayed

from benchmarks import stream_baseline
from benchmarks.common import clips_of, examples_of, print_table
from benchmarks.joined import FPS, JoinedStream
from handcue import Event, Recognizer, Spotter, load
from handcue.datasets import NONE, LabelledClip
from handcue.demo import render_empty_room, render_stream
from handcue.evaluation.events import StreamScore, score_events
from handcue.threads import one_thread

HOME = ("fan_on", "fan_up", "fan_down", "light_on", "light_off", "set_thermo", "num2", "num3", "num4", "num5")
REPEATERS = ("s08", "s11")  # in smarthome, they often make a gesture two to four times within one clip


def chosen(name: str) -> list[LabelledClip]:
    return [each for each in clips_of(name) if name != "smarthome" or each.label in HOME]


def taught(name: str, without: str = "") -> Recognizer:
    labels = {each.label for each in chosen(name)} - {NONE}
    return Recognizer().fit_examples(
        [e for e in examples_of(name) if e.label in labels and e.person != without]
    )


def spot(recognizer: Recognizer, frames: Iterable[np.ndarray]) -> list[Event]:
    spotter = Spotter(recognizer, live=False)
    return [
        event for i, frame in enumerate(frames) for event in spotter.push(frame, i / FPS)
    ] + spotter.flush()


def streams_of(name: str) -> dict[str, JoinedStream]:
    people = sorted({each.person for each in chosen(name)})
    return {
        p: JoinedStream([each for each in chosen(name) if each.person == p], seed)
        for seed, p in enumerate(people)
    }


def play(recognizer: Recognizer, stream: JoinedStream) -> tuple[JoinedStream, StreamScore]:
    events = spot(recognizer, stream.frames())
    return stream, score_events(events, stream.truth, stream.seconds)


def row(title: str, score: StreamScore) -> list[object]:
    figures = score.to_json()
    rounded = [f"{figures[key]:.2f}" for key in ("f1", "precision", "recall", "false_per_minute", "delay")]
    return [title, score.gestures, *rounded, score.missed, score.false_events, score.fired_twice]


def score_rows(with_peer: bool) -> Iterator[list[object]]:
    for name in ("smarthome", "airshapes"):
        streams = streams_of(name)
        played = Parallel(-1)(
            delayed(play)(taught(name, person), stream) for person, stream in streams.items()
        )
        scores = dict(zip(streams, (score for _, score in played), strict=True))
        yield row(name, sum(scores.values(), StreamScore()))
        if name == "smarthome":
            once = sum((score for person, score in scores.items() if person not in REPEATERS), StreamScore())
            yield row(f"{name}, without {' and '.join(REPEATERS)}", once)
        if with_peer:
            yield row(
                f"{name}, baseline",
                stream_baseline.best_score([stream for stream, _ in played], chosen(name)),
            )


def false_rows() -> Iterator[list[object]]:
    shapes = taught("airshapes")
    played = Parallel(-1)(delayed(play)(shapes, stream) for stream in streams_of("signs").values())
    score = sum((score for _, score in played), StreamScore())
    yield ["streams of signs", "airshapes", f"{score.seconds / 60:.1f}", score.false_events]
    models = {"airshapes": shapes, "smarthome": taught("smarthome"), "built-in": load()}
    found = Parallel(-1)(
        delayed(_in_empty_room)(recognizer, seed) for seed, recognizer in enumerate(models.values())
    )
    for name, events in zip(models, found, strict=True):
        yield ["rendered empty room", name, 10, len(events)]


def _in_empty_room(recognizer: Recognizer, seed: int) -> list[Event]:
    return spot(recognizer, render_empty_room(600, seed, (320, 240), FPS))


def core_share(recognizer: Recognizer, frames: Iterable[np.ndarray]) -> str:
    """Of one core at 30 frames a second, for `push` alone. The first second loads the networks."""
    spotter, spent = Spotter(recognizer, live=False), []
    for index, frame in enumerate(frames):
        started = time.process_time()
        spotter.push(frame, index / FPS)
        spent.append(time.process_time() - started)
    return f"{np.mean(spent[FPS:]) * FPS:.1%}"


def cpu_rows() -> Iterator[list[object]]:
    size, noise = (640, 480), np.random.default_rng(0)
    room = next(iter(render_empty_room(1, 0, size, FPS)))
    still = [np.clip(room + noise.normal(0, 3, room.shape), 0, 255).astype(np.uint8) for _ in range(16)]
    gestures = ("left", "victory", "clockwise", "up", "thumbs_up", "wave")
    with one_thread():
        for name, recognizer in (("built-in", load()), ("airshapes", taught("airshapes"))):
            busy = core_share(recognizer, streams_of("airshapes")["s08"].frames())
            calm = core_share(recognizer, render_stream(gestures, 1, size, FPS).frames())
            yield [name, busy, calm, core_share(recognizer, islice(cycle(still), 20 * FPS))]


def memory_rows(minutes: Sequence[int] = (5, 30, 60)) -> Iterator[list[object]]:
    fps = 10
    loop = list(render_stream(("left", "clockwise", "up"), 1, (320, 240), fps).frames())
    spotter, frames, events = Spotter(live=False), enumerate(cycle(loop)), 0
    for earlier, minute in zip((0, *minutes), minutes, strict=False):
        events += sum(
            len(spotter.push(frame, i / fps)) for i, frame in islice(frames, (minute - earlier) * 60 * fps)
        )
        with open("/proc/self/statm") as status:  # noqa: PTH123
            yield [minute, events, f"{int(status.read().split()[1]) * 4096 / 1e6:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ("scores", "false", "cpu", "memory")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    if "scores" in arguments.only:
        columns = [
            "F1",
            "Precision",
            "Recall",
            "False a minute",
            "Delay, s",
            "Missed",
            "False",
            "Fired twice",
        ]
        print_table(["Streams", "Gestures", *columns], score_rows(not arguments.no_peer))
    if "false" in arguments.only:
        print_table(["Video", "Model", "Minutes", "Events"], false_rows())
    if "cpu" in arguments.only:
        print_table(["Model", "airshapes stream", "Rendered gestures", "Still scene"], cpu_rows())
    if "memory" in arguments.only:
        print_table(["Minutes of video", "Events", "Resident MB"], memory_rows())


if __name__ == "__main__":
    main()
