"""From a clip to its key frames, in memory that does not grow with the clip's length."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.errors import ClipError, HandcueError
from handcue.files import write_atomically
from handcue.keyframes.entropy import image_entropy
from handcue.keyframes.selectors import check_selection, select_key_frames
from handcue.video import DEFAULT_FPS, ArrayFrame, Clip, Frame, clip_name, read_frames

# The key frames are known only at the clip's end. Up to this many pixels are kept until then (13 s of
# 320x240, and 90 MB as RGB). A longer clip is decoded a second time instead.
KEPT_PIXELS = 30_000_000


@dataclass(frozen=True)
class KeyFrames:
    """The key frames of one clip."""

    clip: Clip
    entropy: Array  # (T,) bits
    indices: Array  # (N,) counted from 0
    times: Array  # (N,) seconds
    _fps: float = field(repr=False)
    _longest: int | None = field(repr=False)
    _kept: list[Frame] = field(repr=False)

    def frames(self) -> Iterator[Frame]:
        """The chosen frames in time order. A long clip is decoded again to get them."""
        if self._kept:
            yield from self._kept
            return
        wanted = set(self.indices.tolist())
        for position, frame in enumerate(read_frames(self.clip, self._fps)):
            if position in wanted:
                yield _shrunk(frame, self._longest)
            if position == self.indices[-1]:
                return
        raise ClipError(f"{clip_name(self.clip)}: it changed while it was being read")

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write each chosen frame as a PNG file, named by its number."""
        if isinstance(self.clip, str | os.PathLike) and Path(folder).resolve() == Path(self.clip).resolve():
            raise HandcueError(f"{folder}: saving there would overwrite or add to the clip's own frames")
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise HandcueError(f"{folder}: cannot make this folder: {error.strerror}") from error
        for frame in self.frames():
            _, encoded = cv2.imencode(".png", cv2.cvtColor(frame.rgb(), cv2.COLOR_RGB2BGR))
            with write_atomically(Path(folder) / f"{frame.index:06}.png", durable=False) as file:
                file.write(encoded.tobytes())


def find_key_frames(
    clip: Clip,
    count: int = 5,
    selector: str = "density-peaks",
    kernel: str = "gaussian",
    fps: float = DEFAULT_FPS,
    longest: int | None = None,
) -> KeyFrames:
    """Measure each frame's entropy and choose `count` frames by it (Tang et al., Algorithm 1).

    With `longest`, the chosen frames are shrunk until no side exceeds it. The choice is the same, and a
    clip of large frames need not be decoded twice.
    """
    check_selection(count, selector, kernel)
    entropy, times, kept, pixels = [], [], [], 0
    for frame in read_frames(clip, fps):
        entropy.append(image_entropy(frame.rgb()))
        times.append(frame.time)
        pixels += math.prod(frame.size_within(longest))
        if pixels <= KEPT_PIXELS:
            kept.append(_shrunk(frame, longest))
        else:
            kept.clear()
    indices = select_key_frames(entropy, count, selector, kernel)
    chosen = [kept[index] for index in indices] if kept else []
    return KeyFrames(clip, np.array(entropy), indices, np.array(times)[indices], fps, longest, chosen)


def _shrunk(frame: Frame, longest: int | None) -> Frame:
    return frame if longest is None else ArrayFrame(frame.index, frame.time, frame.rgb(longest))
