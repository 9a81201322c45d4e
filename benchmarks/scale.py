"""How handcue scales with clips, length and cores: python -m benchmarks.scale [PART...]

Only `accuracy` uses filmed clips. The other parts run on rendered video, which measures cost alone.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice, permutations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

import handcue
from benchmarks.common import examples_of, percent, print_table
from handcue.arrays import Arrays
from handcue.demo import render_gesture, render_stream, render_stroke
from handcue.evaluation.run import evaluate, plan
from handcue.hands.observation import Observation
from handcue.recognizer.model import Effort
from handcue.recognizer.recipes import make_recipe
from handcue.storage.cache import Cache
from handcue.video import DEFAULT_FPS, fingerprint, write_video

Row = dict[str, object]

AUTO = make_recipe("auto")
# 24 ways through three corners of a square, and one through all four.
CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))
STROKES = (*permutations(CORNERS, 3), CORNERS)
RENDERED_TAKES = 3
SWIPES = ("left", "right", "up", "down")
SETS = ("smarthome", "airshapes", "signs", "airdigits-easy", "airdigits-hard", "cambridge90")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # at the peak of its largest process


def run(*arguments: object, cache: Path, may_fail: bool = False) -> Cost:
    """What a whole handcue command costs."""
    # A process inherits the peak memory of the one that starts it, so a small one stands between.
    starter = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        f"subprocess.run(sys.argv[1:], check={not may_fail}, stdout=subprocess.DEVNULL);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    command = [sys.executable, "-c", starter, sys.executable, "-m", "handcue", *map(str, arguments)]
    printed = subprocess.check_output(command, env=os.environ | {"HANDCUE_CACHE": str(cache)})
    seconds, cpu_seconds, peak = map(float, printed.split())
    return Cost(seconds, cpu_seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)


def perturbed(observation: Arrays, random: np.random.Generator) -> Arrays:
    """Another take: at another pace, slanted, resized and with noise on everything that was measured."""
    pace, slant = random.uniform(0.8, 1.25), np.eye(2) + random.normal(0, 0.08, (2, 2))
    take = dict(observation)
    for name, array in observation.items():
        if name == "span" or name.endswith(".time"):
            take[name] = array * pace
        elif name.endswith(".points"):
            points = array + random.normal(0, 0.01, array.shape) * (
                array.std(axis=1, keepdims=True, dtype=float)
            )
            points[..., :2] = points[..., :2] @ slant
            take[name] = points.astype(array.dtype)
        elif name.endswith(".grid"):
            take[name] = np.minimum(array * random.uniform(0.8, 1.2, array.shape), 255).astype(array.dtype)
    return take


def cached_clips(folder: Path, count: int, takes: list[list[Observation]], video: bytes) -> None:
    """A data set in `folder`/clips, whose entries in the cache `folder` are perturbed copies of `takes`.

    The files are one rendered clip with a serial number at its end. They are hashed and never decoded.
    """
    cache, random = Cache(folder), np.random.default_rng(0)
    for serial in range(count):
        take, gesture = divmod(serial, len(takes))
        path = folder / "clips" / f"stroke{gesture}" / f"p{take % RENDERED_TAKES}_{take}.mp4"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(video + str(serial).encode())
        observation = perturbed(takes[gesture][take % RENDERED_TAKES].to_arrays(), random)
        cache.put(cache.key(fingerprint(path), AUTO.observer, DEFAULT_FPS), observation)


def fit(scratch: Path, options: argparse.Namespace) -> Iterator[Row]:
    """`train` on cached clips of 25 gestures, at a tenth of the size and in full."""
    rendered = [
        [AUTO.observe(render_stroke(stroke, 100 * take + number), 30) for take in range(RENDERED_TAKES + 1)]
        for number, stroke in enumerate(STROKES)
    ]
    write_video(scratch / "clip.mp4", render_stroke(CORNERS, 0))
    for count in (options.clips // 10, options.clips):
        cached_clips(scratch / str(count), count, rendered, (scratch / "clip.mp4").read_bytes())
        yield time_training(scratch / str(count), [takes[-1] for takes in rendered])


def time_training(folder: Path, unseen: list[Observation]) -> Row:
    path = folder / "model.handcue"
    seconds, _, peak = run("train", folder / "clips", "-o", path, cache=folder)
    handcue.load()  # so that imports do not count as loading
    start = time.perf_counter()
    model = handcue.load(path).model
    loading, delays, right = time.perf_counter() - start, [], 0
    for number, observation in enumerate(unseen):
        start = time.perf_counter()
        right += model.predict([observation])[0].best == f"stroke{number}"
        delays.append(1000 * (time.perf_counter() - start))
    return {
        "Cached clips": len(model.examples),
        "train, s": f"{seconds:.1f}",
        "Peak MB": round(peak),
        "Model MB": round(path.stat().st_size / 1e6),
        "Load, s": f"{loading:.2f}",
        "Classify, median ms": f"{np.median(delays):.1f}",
        "Unseen renders right": f"{right} of {len(unseen)}",
    }


def length(scratch: Path, options: argparse.Namespace) -> Iterator[Row]:
    """`predict` with the built-in gestures on a recording, and on the same played ten times."""
    frames = list(render_stream(SWIPES, 0).frames())
    for count in (len(frames), 10 * len(frames)):
        write_video(scratch / "long.mp4", islice(cycle(frames), count))
        seconds, _, peak = run("predict", scratch / "long.mp4", cache=scratch)
        yield {"Video, s": round(count / DEFAULT_FPS), "predict, s": f"{seconds:.2f}", "Peak MB": round(peak)}


def cores(scratch: Path, options: argparse.Namespace) -> Iterator[Row]:
    """`train` from an empty cache on one core, on two, and on two Dask workers; then from a full cache."""
    from distributed import LocalCluster

    for gesture in SWIPES:
        folder = scratch / "clips" / gesture
        folder.mkdir(parents=True)
        for person in range(3):
            write_video(scratch / "clip.mp4", render_gesture(gesture, person, (480, 360), speed=0.4))
            for copy in range(options.videos // (3 * len(SWIPES))):  # a serial number makes each a new clip
                (folder / f"p{person}_{copy}.mp4").write_bytes(
                    (scratch / "clip.mp4").read_bytes() + bytes(8 + copy)
                )

    def train(cache: str, *flags: object) -> float:
        return run("train", scratch / "clips", "-o", scratch / "model", *flags, cache=scratch / cache)[0]

    one, two, again = train("one", "-j", 1), train("two", "-j", 2), train("two")
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        env={"HANDCUE_CACHE": str(scratch / "workers")},
    ) as cluster:
        remote = train("unused", "--cluster", cluster.scheduler_address)
    runs = {"One core": one, "Two cores": two, "Two Dask workers": remote, "Cached": again}
    for name, seconds in runs.items():
        yield {"Run": name, "train, s": f"{seconds:.1f}", "Speed-up": f"{one / seconds:.2f}"}


def accuracy(scratch: Path, options: argparse.Namespace) -> Iterator[Row]:
    """Unseen people, with every training clip a prototype and with half of them."""
    for name in options.sets:
        examples = examples_of(name)
        splits = plan("people", [str(each.label) for each in examples], [each.person for each in examples])
        half = min(len(train) for train, _ in splits) // 2
        exact, large = (
            evaluate(AUTO, examples, "people", effort=Effort(most_prototypes=n))
            for n in (len(examples), half)
        )
        yield {
            "Set": name,
            "Prototypes": half,
            "Change in accuracy, points": f"{100 * (large.accuracy - exact.accuracy):+.1f}",
            "Right answers kept, %": f"{percent(exact.kept)} / {percent(large.kept)}",
        }


PARTS = {part.__name__: part for part in (fit, length, cores, accuracy)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all by default")
    parser.add_argument("--clips", type=int, default=20_000, help="for fit")
    parser.add_argument("--videos", type=int, default=96, help="for cores")
    parser.add_argument("--sets", nargs="+", default=SETS, help="for accuracy")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"unknown part {unknown.pop()}")
    for name in options.parts or PARTS:
        print(f"\n{name}: {PARTS[name].__doc__}", flush=True)
        with TemporaryDirectory() as scratch:
            rows = list(PARTS[name](Path(scratch), options))
        print_table(list(rows[0]), (list(row.values()) for row in rows))


if __name__ == "__main__":
    main()
