"""Real clips made harder: across a room, beside someone else's hands, or seen by a worse camera."""

import subprocess
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np

from benchmarks.common import DATA
from handcue.tracking.landmarks import track_landmarks
from handcue.video import Clip, read_frames, resize

ROOM = (1280, 720)
_TO_PQ = (
    "scale=out_color_matrix=bt709:out_range=tv,"
    "zscale=min=709:tin=709:pin=709:m=2020_ncl:t=smpte2084:p=2020:npl=203,format=yuv420p10le"
)
# As filters of an `ffmpeg` with zscale, whose conversions owe nothing to those under test.
CAMERAS = {
    "PQ HDR": _TO_PQ,
    "A fifth of the brightness": "lutrgb=r=val/5:g=val/5:b=val/5,format=yuv420p",
    "Sensor noise": "noise=alls=30:allf=t",
    "Night-vision grey": "hue=s=0",
}


def filmed_by(camera: str, clip: Clip, target: Path) -> Path:
    reading = ["ffmpeg", "-v", "error", "-filter_threads", "1", "-threads", "1", "-i", str(clip)]
    writing = ["-an", "-c:v", "libx264", "-preset", "ultrafast", "-qp", "20", "-threads", "1", str(target)]
    subprocess.run([*reading, "-vf", CAMERAS[camera], *writing], check=True)
    return target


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
    """The clip with `other` playing to and fro on its right, at the same height."""
    for frame, beside in zip(read_frames(clip), cycle([*other, *other[::-1]])):
        width = beside.shape[1] * frame.height // beside.shape[0]
        yield np.hstack([frame.rgb(), cv2.resize(beside, (width, frame.height))])


def rate_of(clip: Clip) -> float:
    times = [frame.time for frame in read_frames(clip)]
    return (len(times) - 1) / times[-1]
