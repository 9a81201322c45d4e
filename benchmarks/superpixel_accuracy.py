"""Tracking and recognition by the superpixel method, and what each recovery is worth.

python -m benchmarks.superpixel_accuracy DATA [--only tracking strokes recoveries] [--every N]

DATA holds airdigits-easy, airdigits-hard (each with its -truth.csv), airshapes, vot-hand and
digit-strokes.csv.
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path

import cv2
import numpy as np

from handcue.cues.trajectory import NORMALISATIONS
from handcue.datasets import read_dataset
from handcue.evaluation.run import evaluate
from handcue.recognizer.model import Example
from handcue.recognizer.recipes.superpixel_trajectory import SuperpixelTrajectory, observe_track
from handcue.threads import one_thread
from handcue.tracking import Track
from handcue.tracking.superpixel import Recoveries, track_superpixels
from handcue.video import read_frames

Staged = tuple[list[np.ndarray], np.ndarray]  # frames, and the true centre in each

NEAR = 20  # pixels
PROTOCOLS = {
    "airdigits-easy": ("takes", "other-takes", "people"),
    "airdigits-hard": ("takes", "people"),
    "airshapes": ("people",),
}


def read_paths(file: Path, *keys: str) -> dict[tuple[str, ...], np.ndarray]:
    """The x and y columns of a table, grouped by the columns `keys`."""
    paths = defaultdict(list)
    with file.open(newline="") as lines:
        for row in csv.DictReader(lines):
            paths[tuple(row[key] for key in keys)].append((float(row["x"]), float(row["y"])))
    return {key: np.array(points) for key, points in paths.items()}


def true_paths(data: Path, name: str) -> dict[Path, np.ndarray]:
    file = data / f"{name}-truth.csv"
    paths = read_paths(file, "clip") if file.exists() else {}
    return {data / name / clip: path for (clip,), path in paths.items()}


def read_vot(data: Path) -> tuple[list[np.ndarray], np.ndarray]:
    """The frames of vot-hand and their true boxes."""
    frames = [frame.rgb() for frame in read_frames(data / "vot-hand/frames")]
    return frames, np.loadtxt(data / "vot-hand/groundtruth.txt", delimiter=",")


def centres(boxes: np.ndarray) -> np.ndarray:
    return boxes[:, :2] + boxes[:, 2:] / 2


def near(found: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return np.hypot(*(found - truth).T) <= NEAR


def was_found(track: Track, truth: np.ndarray) -> bool:
    """Whether the box that the tracker chose to start from is on the hand."""
    return "found" in track.states and near(track.centres, truth)[track.states.index("found")]


def print_accuracies(examples: list[Example], protocols: tuple[str, ...]) -> None:
    for protocol in protocols:
        scores = [
            evaluate(SuperpixelTrajectory(name), examples, protocol).accuracy for name in NORMALISATIONS
        ]
        print(
            f"  {protocol}:", ", ".join(f"{n} {s:.1%}" for n, s in zip(NORMALISATIONS, scores, strict=True))
        )


def tracking(data: Path, options: argparse.Namespace) -> None:
    for name in options.sets:
        clips, truth = read_dataset(data / name), true_paths(data, name)
        tracks = {Path(each.clip): track_superpixels(each.clip) for each in clips}
        print(name)
        if truth:
            found = np.mean([was_found(tracks[clip], path) for clip, path in truth.items()])
            close = np.concatenate([near(tracks[clip].centres, path) for clip, path in truth.items()]).mean()
            print(f"  found in {found:.1%} of clips, within {NEAR} px in {close:.1%} of frames")
        examples = [Example(observe_track(tracks[Path(c.clip)]), c.label, person=c.person) for c in clips]
        print_accuracies(examples, PROTOCOLS[name])


def strokes(data: Path, options: argparse.Namespace) -> None:
    paths = read_paths(data / "digit-strokes.csv", "person", "digit", "take")
    observe = SuperpixelTrajectory().observe
    examples = [
        Example(observe(path, 30), digit, person=person) for (person, digit, _), path in paths.items()
    ]
    print("digit-strokes")
    print_accuracies(examples, ("people",))


def stalled(pictures: list[np.ndarray], path: np.ndarray) -> Staged:
    """The middle third of the frames is cut, so that the hand jumps."""
    kept = np.setdiff1d(np.arange(len(path)), np.arange(len(path) // 3, 2 * len(path) // 3))
    return [pictures[i] for i in kept], path[kept]


def decoyed(pictures: list[np.ndarray], path: np.ndarray) -> Staged:
    """As `stalled`, and the jump reveals a plain disc in the colour of the palm, as it might a face."""
    last = len(path) // 3 - 1
    pictures, path = stalled(pictures, path)
    colour = np.median(cv2.getRectSubPix(pictures[last], (13, 13), path[last].tolist()), (0, 1))
    rows, columns = np.ogrid[: pictures[0].shape[0], : pictures[0].shape[1]]

    def around(centre: np.ndarray, radius: float) -> np.ndarray:
        return np.hypot(columns - centre[0], rows - centre[1]) < radius

    for i in range(last + 1, len(path)):
        pictures[i] = pictures[i].copy()
        pictures[i][around(path[last], NEAR) & ~around(path[i], 1.5 * NEAR)] = colour
    return pictures, path


def cropped(pictures: list[np.ndarray], path: np.ndarray) -> Staged:
    """The bottom of the picture is cut off, so that the hand leaves. NaN marks it as well outside."""
    height = int(path[:, 1].min() + 0.5 * np.ptp(path[:, 1])) // 2 * 2
    outside = path[:, 1:] > height + NEAR
    return [picture[:height].copy() for picture in pictures], np.where(outside, np.nan, path)


def recoveries(data: Path, options: argparse.Namespace) -> None:
    """Per cent of frames that are right: within NEAR, or without a box when the hand is outside.

    One run of vot-hand is much luck, so it is also run from other starts, forwards and backwards.
    """
    frames, boxes = read_vot(data)
    order = np.arange(len(frames))
    starts = [order[start:] for start in (0, 60, 120)] + [order[start::-1] for start in (266, 206, 146)]
    digits = list(true_paths(data, "airdigits-easy").items())[:: options.every]

    def on_vot(run: np.ndarray, switches: Recoveries) -> np.ndarray:
        track = track_superpixels([frames[i] for i in run], boxes[run[0]], recoveries=switches)
        return near(track.centres, centres(boxes[run]))

    def on_digit(
        clip: Path, path: np.ndarray, stage: Callable[..., Staged], switches: Recoveries
    ) -> np.ndarray:
        pictures, path = stage([frame.rgb() for frame in read_frames(clip)], path)
        found = track_superpixels(pictures, recoveries=switches).centres
        return near(found, path) | (np.isnan(found) & np.isnan(path))[:, 0]

    print("| Switched off | vot-hand | 6 starts | every 3rd frame | stalled | decoyed | cropped |")
    print("|---" * 7 + "|")
    names = [field.name for field in fields(Recoveries)]
    for title, off in ({"nothing": []} | {name: [name] for name in names} | {"all": names}).items():
        switches = Recoveries(**dict.fromkeys(off, False))
        whole = [on_vot(run, switches) for run in starts]
        columns = [whole[:1], whole, [on_vot(run[::3], switches) for run in starts]]
        columns += [
            [on_digit(*digit, stage, switches) for digit in digits] for stage in (stalled, decoyed, cropped)
        ]
        print(
            f"| {title} |",
            " | ".join(f"{100 * np.concatenate(c).mean():.1f}" for c in columns),
            "|",
            flush=True,
        )


EXPERIMENTS = {"tracking": tracking, "strokes": strokes, "recoveries": recoveries}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", nargs="+", choices=EXPERIMENTS, default=list(EXPERIMENTS))
    parser.add_argument("--sets", nargs="+", choices=PROTOCOLS, default=list(PROTOCOLS), help="for tracking")
    parser.add_argument("--every", type=int, default=23, help="recoveries use every Nth airdigits clip")
    options = parser.parse_args()
    with one_thread():
        for name in options.only:
            EXPERIMENTS[name](options.data, options)


if __name__ == "__main__":
    main()
