"""Real clips composited into harder situations: across a room, and beside someone else's hands."""

from collections.abc import Iterator, Sequence
from itertools import cycle

import cv2
import numpy as np

from benchmarks.common import DATA
from handcue.tracking.landmarks import track_landmarks
from handcue.video import Clip, read_frames, resize

ROOM = (1280, 720)


def across_a_room(clip: Clip, height: float, seed: int) -> Iterator[np.ndarray]:
    """The clip in a 720p room with sensor noise, shrunk until its hand is at most `height` pixels tall."""
    random = np.random.default_rng(seed)
    room = cv2.resize(cv2.imread(str(DATA / "airdigits-parts/office.png"))[..., ::-1], ROOM)
    grain = [random.normal(0, 1.5, room.shape).round().astype(np.int8) for _ in range(3)]
    track = track_landmarks(clip)
    scale = height / np.nanquantile(track.boxes[:, 0, 3], 0.9)
    size = tuple(np.minimum(np.multiply(track.size, scale).astype(int), ROOM))
    left, top = random.integers(0, np.subtract(ROOM, size) + 1)
    for frame, noise in zip(read_frames(clip), cycle(grain)):
        room[top : top + size[1], left : left + size[0]] = resize(frame.rgb(), size)
        yield cv2.add(room, noise, dtype=cv2.CV_8U)


def side_by_side(clip: Clip, other: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
    """The clip with `other` playing in a loop on its right, at the same height."""
    for frame, beside in zip(read_frames(clip), cycle(other)):
        width = beside.shape[1] * frame.height // beside.shape[0]
        yield np.hstack([frame.rgb(), cv2.resize(beside, (width, frame.height))])
