"""smarthome under harder conditions, by models that were taught with other people's clips as they are.

python -m benchmarks.robustness [--only cameras far bystander landmarks] [--boxes SHEET.png]
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.common import DATA, clips_of, examples_of, on_every_core, percent, print_table
from benchmarks.composites import CAMERAS, across_a_room, filmed_by, rate_of, side_by_side
from benchmarks.replay import models_of
from fitting.sources import fold_of
from handcue import Landmarks
from handcue.evaluation.streams import events_in
from handcue.hands.observation import Observation
from handcue.recognizer.prediction import Prediction
from handcue.tracking.landmarks import track_landmarks
from handcue.tracking.observer import observe
from handcue.video import read_frames

SET = "smarthome"
POSES = ("num1", "num2", "num3", "num4", "num5")
HEIGHTS = (45, 60, 80, 100)  # pixels
BOXES = 300


def as_filmed_by(camera: str, clip: Path, number: int) -> Observation:
    with tempfile.TemporaryDirectory() as folder:
        return observe(filmed_by(camera, clip, Path(folder, "clip.mp4")))


def from_afar(height: int, clip: Path, number: int) -> Observation:
    return observe(across_a_room(clip, height, number), rate_of(clip))


def beside_a_talker(clip: Path, number: int) -> Observation:
    talkers = [
        each for each in examples_of("everyday") if sum(len(h.times) for h in each.observation.hands) > 150
    ]
    frames = read_frames(DATA / "everyday" / Path(talkers[number % len(talkers)].name).name)
    return observe(side_by_side(clip, [frame.rgb(640) for frame in frames]), rate_of(clip))


def as_landmarks(clip: Path, number: int) -> Observation:
    track = track_landmarks(clip)
    return observe(Landmarks.from_tracks(track.times, track.hands, track.size))


def observed(how: Callable[[Path, int], Observation], numbers: Sequence[int]) -> dict[int, Observation]:
    seen = on_every_core(how, [clips_of(SET)[number].clip for number in numbers], numbers)
    return dict(zip(numbers, seen, strict=True))


def as_recorded() -> dict[int, Observation]:
    return {number: example.observation for number, example in enumerate(examples_of(SET))}


def answers(seen: dict[int, Observation]) -> dict[int, Prediction]:
    return {
        n: models_of(SET)[fold_of(SET, examples_of(SET)[n])].predict([each])[0] for n, each in seen.items()
    }


def scored(title: str, seen: dict[int, Observation]) -> list[object]:
    right = [
        (each.best == (label := examples_of(SET)[n].label), each.label == label)
        for n, each in answers(seen).items()
    ]
    return [title, len(seen), *map(percent, np.mean(right, axis=0))]


def camera_rows() -> Iterator[list[object]]:
    yield scored("As recorded", as_recorded())
    for camera in CAMERAS:
        yield scored(camera, observed(partial(as_filmed_by, camera), list(as_recorded())))


def far_rows() -> Iterator[list[object]]:
    numbers = [
        n for n, each in enumerate(examples_of(SET)) if each.label in POSES and each.observation.hands
    ][::2]
    yield scored("Poses as recorded", {number: as_recorded()[number] for number in numbers})
    for height in HEIGHTS:
        yield scored(f"Poses {height} px tall in 720p", observed(partial(from_afar, height), numbers))


def bystander_rows() -> Iterator[list[object]]:
    def fires(number: int, observation: Observation) -> bool:
        example = examples_of(SET)[number]
        return example.label in [
            e.label for e in events_in(models_of(SET)[fold_of(SET, example)].detector, observation)
        ]

    alone = [number for number, each in as_recorded().items() if fires(number, each)][::3]
    still = [fires(*each) for each in observed(beside_a_talker, alone).items()]
    yield ["Still fires beside a talker's hands", len(alone), percent(np.mean(still))]


def landmark_rows() -> Iterator[list[object]]:
    video, exported = answers(as_recorded()), answers(observed(as_landmarks, list(as_recorded())))
    same = [video[number].best == exported[number].best for number in video]
    yield ["The same `best` from its landmarks", len(same), percent(np.mean(same))]


def box_sheet() -> np.ndarray:
    """Boxes drawn by chance from all of everyday's, to be looked at and counted."""
    boxes = [
        (clip.clip, time, points[:, :2])
        for clip, example in zip(clips_of("everyday"), examples_of("everyday"), strict=True)
        for hand in example.observation.hands
        for time, points in zip(hand.times, hand.points, strict=True)
    ]
    tiles = []
    for number in np.sort(np.random.default_rng(0).choice(len(boxes), BOXES, replace=False)):
        clip, time, points = boxes[number]
        picture = next(frame for frame in read_frames(clip) if frame.time >= time).rgb()
        low, high = (each * max(picture.shape) for each in (points.min(axis=0), points.max(axis=0)))
        side = round(1.3 * (high - low).max())
        tiles.append(
            cv2.resize(cv2.getRectSubPix(picture, (side, side), ((low + high) / 2).tolist()), (72, 72))
        )
    return np.vstack([np.hstack(tiles[first : first + 20]) for first in range(0, BOXES, 20)])


_SCORED, _SHARE = ["Test clips", "Clips", "`best` right, %", "`label` right, %"], ["", "Clips", "%"]
TABLES = {
    "cameras": (_SCORED, camera_rows),
    "far": (_SCORED, far_rows),
    "bystander": (_SHARE, bystander_rows),
    "landmarks": (_SHARE, landmark_rows),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="*", choices=TABLES, default=list(TABLES))
    parser.add_argument("--boxes")
    arguments = parser.parse_args()
    for header, rows in map(TABLES.get, arguments.only):
        print_table(header, rows())
    if arguments.boxes:
        cv2.imwrite(arguments.boxes, box_sheet()[..., ::-1])


if __name__ == "__main__":
    main()
