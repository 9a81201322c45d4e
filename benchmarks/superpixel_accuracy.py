"""Tracking and recognition by the superpixel method, and what each recovery is worth.

python -m benchmarks.superpixel_accuracy DATA [--only tracking strokes recoveries] [--every N]

DATA holds airdigits-easy, airdigits-hard (each with its -truth.csv), airshapes, vot-hand and
digit-strokes.csv.
"""

import argparse
import csv
from collections import defaultdict
from dataclasses import fields
from pathlib import Path

import numpy as np

from benchmarks.keyframe_speed import one_core
from handcue.cues.trajectory import NORMALISATIONS
from handcue.evaluation.run import evaluate
from handcue.recognizer.model import Example
from handcue.recognizer.recipes.superpixel_trajectory import SuperpixelTrajectory, observe_track
from handcue.tracking import Track
from handcue.tracking.superpixel import Recoveries, track_superpixels
from handcue.video import read_frames
from handcue.video.dataset import read_dataset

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


def recoveries(data: Path, options: argparse.Namespace) -> None:
    """Share of frames within NEAR. One run of vot-hand is much luck, so it is also run from other starts."""
    frames, boxes = read_vot(data)
    order = np.arange(len(frames))
    starts = [order[start:] for start in (0, 60, 120)] + [order[start::-1] for start in (266, 206, 146)]
    digits = list(true_paths(data, "airdigits-easy").items())[:: options.every]

    def on_vot(runs: list[np.ndarray], switches: Recoveries) -> float:
        tracks = [track_superpixels([frames[i] for i in run], boxes[run[0]], 30, switches) for run in runs]
        return near(np.concatenate([t.centres for t in tracks]), centres(boxes[np.concatenate(runs)])).mean()

    def on_digits(switches: Recoveries, hide: bool) -> float:
        hits = []
        for clip, path in digits:
            pictures = [frame.rgb() for frame in read_frames(clip)]
            pictures, path, visible = obstructed(pictures, path) if hide else (pictures, path, slice(None))
            hits.append(near(track_superpixels(pictures, recoveries=switches).centres, path)[visible])
        return np.concatenate(hits).mean()

    print("| Switched off | vot-hand | vot-hand, 6 starts | at 10 fps | airdigits-easy | obstructed |")
    print("|---" * 6 + "|")
    variants = {"nothing": {}} | {field.name: {field.name: False} for field in fields(Recoveries)}
    variants["all"] = {field.name: False for field in fields(Recoveries)}
    for name, off in variants.items():
        switches = Recoveries(**off)
        shares = [on_vot(runs, switches) for runs in (starts[:1], starts, [run[::3] for run in starts])]
        shares += [on_digits(switches, hide) for hide in (False, True)]
        print(f"| {name} |", " | ".join(f"{100 * share:.1f}" for share in shares), "|", flush=True)


def obstructed(
    pictures: list[np.ndarray], path: np.ndarray
) -> tuple[list[np.ndarray], np.ndarray, np.ndarray]:
    """The clip with the middle third of its frames cut, as when a stream stalls, and its right side cropped.

    Also gives the true path, and the frames in which the hand is well inside the picture.
    """
    kept = np.setdiff1d(np.arange(len(path)), np.arange(len(path) // 3, 2 * len(path) // 3))
    width = int(np.percentile(path[kept, 0], 90)) // 2 * 2 + 10
    return [pictures[i][:, :width].copy() for i in kept], path[kept], path[kept, 0] < width - NEAR


EXPERIMENTS = {"tracking": tracking, "strokes": strokes, "recoveries": recoveries}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", nargs="+", choices=EXPERIMENTS, default=list(EXPERIMENTS))
    parser.add_argument("--sets", nargs="+", choices=PROTOCOLS, default=list(PROTOCOLS), help="for tracking")
    parser.add_argument("--every", type=int, default=13, help="recoveries use every Nth airdigits clip")
    options = parser.parse_args()
    with one_core():
        for name in options.only:
            EXPERIMENTS[name](options.data, options)


if __name__ == "__main__":
    main()
