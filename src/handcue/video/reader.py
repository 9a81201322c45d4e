"""One reader for video files, photos, frame folders, excerpts and arrays."""

import math
import os
from collections.abc import Generator, Iterable, Iterator
from copy import copy
from pathlib import Path

import numpy as np

from handcue.errors import ClipError
from handcue.video.clip import DEFAULT_FPS, Clip, Excerpt, Mirrored, Rotated, clip_name, is_folder
from handcue.video.folders import frame_files, is_picture
from handcue.video.frame import ArrayFrame, Frame, as_frame, fitted
from handcue.video.landmarks import is_landmarks
from handcue.video.limits import ROUNDING, check_fps, check_length
from handcue.video.views import mirrored, rotated

_PHOTO_SECONDS, _PHOTO_FPS = 2, 10  # a photo is a pose that is held this long


def read_frames(clip: Clip, fps: float = DEFAULT_FPS) -> Generator[Frame]:
    """Yield at least one upright frame, or raise ClipError.

    Times start at 0 and strictly increase, and every frame has the size of the first. `fps` is the rate
    of clips that carry no times.
    """
    check_fps(fps)
    name = clip_name(clip)
    if is_landmarks(clip):
        raise ClipError(
            f"{name}: this needs pixels, and landmarks hold none; only the method auto reads them"
        )
    if isinstance(clip, Excerpt):
        frames = _excerpt(clip, fps)
    elif isinstance(clip, Mirrored):
        frames = map(mirrored, read_frames(clip.clip, fps))
    elif isinstance(clip, Rotated):
        frames = (rotated(frame, clip.degrees) for frame in read_frames(clip.clip, fps))
    elif isinstance(clip, str | os.PathLike):
        frames = _on_disk(os.fspath(clip), fps)
    else:
        frames = _in_memory(clip, fps)
    size = None
    for frame in frames:
        check_length(name, frame.time)
        size = size or (frame.width, frame.height)
        yield fitted(frame, size)
    if size is None:
        raise ClipError(f"{name}: holds no frames")


def _on_disk(name: str, fps: float, start: float = 0.0, end: float = math.inf) -> Iterator[Frame]:
    # PyAV and Pillow are imported late: most runs need only one of them.
    if is_folder(name):
        from handcue.video.pictures import read_picture

        files = frame_files(name)
        check_length(name, min(end, len(files) / fps) - start)
        for index in range(int(min(start * fps, len(files))), len(files)):
            yield ArrayFrame(index, index / fps, read_picture(files[index]))
    elif _is_photo(name):
        from handcue.video.pictures import read_picture

        photo = ArrayFrame(0, 0.0, read_picture(Path(name)))
        for index in range(_PHOTO_SECONDS * _PHOTO_FPS):
            frame = copy(photo)  # the copies share its scaled pictures
            frame.index, frame.time = index, index / _PHOTO_FPS
            yield frame
    else:
        from handcue.video.container import decode_file

        yield from decode_file(name, fps, start, end)


def _is_photo(name: str) -> bool:
    """Both its extension and its content must be a picture's, since a video may have any name."""
    if not is_picture(Path(name)):
        return False
    from handcue.video.pictures import check_picture

    return check_picture(Path(name), name)


def _excerpt(excerpt: Excerpt, fps: float) -> Iterator[Frame]:
    count, origin = 0, 0.0
    for frame in _on_disk(os.fspath(excerpt.path), fps, excerpt.start, excerpt.end):
        if frame.time >= excerpt.end - ROUNDING:
            return
        if frame.time >= excerpt.start - ROUNDING:
            origin = origin if count else frame.time
            frame.index, frame.time = count, frame.time - origin
            count += 1
            yield frame
    if not count:
        raise ClipError(f"{clip_name(excerpt)}: starts after the last frame; start and end are in seconds")


def _in_memory(clip: Clip, fps: float) -> Iterator[Frame]:
    name = clip_name(clip)
    if isinstance(clip, np.ndarray) and clip.dtype != object:
        if clip.dtype.kind == "f" and clip.shape[-2:] == (21, 3):
            raise ClipError(
                "landmarks need their times and picture size: use handcue.Landmarks(time, points, size)"
            )
        if clip.ndim not in (3, 4) or (clip.ndim == 3 and clip.shape[2] <= 4):
            raise ClipError(f"{name}: expected shape (time, height, width, 3), got {clip.shape}")
        check_length(name, len(clip) / fps)
    if not isinstance(clip, Iterable) or isinstance(clip, bytes):
        raise ClipError(f"a clip is a path or an array of frames, got {type(clip).__name__}")
    for index, pixels in enumerate(clip):
        try:
            frame = as_frame(pixels, index, index / fps)
        except ClipError as error:
            raise ClipError(f"{name}: {error}") from None
        yield frame
