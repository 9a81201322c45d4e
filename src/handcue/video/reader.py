"""One reader for video files, frame folders and arrays."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import cv2

from handcue.arrays import Array
from handcue.errors import ClipError
from handcue.video.frame import ArrayFrame, DecodedFrame, Frame

DEFAULT_FPS = 30.0

# A video file, a folder of frames, or RGB frames as (time, height, width, 3).
Clip = str | os.PathLike[str] | Array | Sequence[Array]


def clip_name(clip: Clip) -> str:
    """What messages call a clip."""
    return os.fspath(clip) if isinstance(clip, str | os.PathLike) else "array of frames"


def read_frames(clip: Clip, fps: float = DEFAULT_FPS) -> Iterator[Frame]:
    """Yield at least one upright frame, timed from 0, or raise ClipError."""
    if not isinstance(clip, str | os.PathLike):
        yield from (ArrayFrame(i, i / fps, pixels) for i, pixels in enumerate(clip))
    elif Path(clip).is_dir():
        files = sorted(Path(clip).iterdir(), key=lambda f: [int(n) for n in re.findall(r"\d+", f.name)])
        yield from (
            ArrayFrame(i, i / fps, cv2.imread(str(f), cv2.IMREAD_COLOR_RGB)) for i, f in enumerate(files)
        )
    else:
        try:
            with av.open(os.fspath(clip)) as container:
                container.streams.video[0].thread_count = 1
                scaler = av.video.reformatter.VideoReformatter()
                for i, frame in enumerate(container.decode(video=0)):
                    yield DecodedFrame(i, frame.time, frame, scaler)
        except av.FFmpegError as error:
            raise ClipError(f"{clip_name(clip)}: {error.strerror}") from error
