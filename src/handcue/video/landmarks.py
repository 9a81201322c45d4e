"""Clips that are landmark recordings, and so have no frames."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from handcue.errors import ClipError
from handcue.hands.geometry import MIRROR
from handcue.hands.recording import SUFFIX, Landmarks, read_landmarks
from handcue.video.clip import Clip, Excerpt, Mirrored, Rotated, clip_name, is_folder
from handcue.video.limits import ROUNDING, check_length


def is_landmarks(clip: Clip) -> bool:
    if isinstance(clip, Mirrored | Rotated):
        return is_landmarks(clip.clip)
    if isinstance(clip, Excerpt):
        return is_landmarks(clip.path)
    if isinstance(clip, str | os.PathLike):
        return Path(clip).suffix.lower() == SUFFIX and not is_folder(clip)
    return isinstance(clip, Landmarks | Mapping)


def landmarks_of(clip: Clip) -> Landmarks | None:
    """The recording, with times that start at 0; None for a clip of pictures."""
    if not is_landmarks(clip):
        return None
    found = _read(clip)
    check_length(clip_name(clip), found.time[-1] - found.time[0])
    return replace(found, time=found.time - found.time[0])


def _read(clip: Clip) -> Landmarks:
    if isinstance(clip, Mirrored):
        whole = _read(clip.clip)
        return replace(whole, points=whole.points * MIRROR + np.array([1, 0, 0], np.float32))
    if isinstance(clip, Rotated):
        return turned(_read(clip.clip), clip.degrees)
    if isinstance(clip, Excerpt):
        status = Path(clip.path).stat()
        whole = _read_once(os.fspath(clip.path), (status.st_ino, status.st_mtime_ns, status.st_size))
        since = whole.time - whole.time[0]
        rows = slice(*np.searchsorted(since, (clip.start - ROUNDING, clip.end - ROUNDING)))
        if rows.start == rows.stop:
            raise ClipError(f"{clip_name(clip)}: holds no frames; start and end are in seconds")
        return replace(whole, time=whole.time[rows], points=whole.points[rows])
    if isinstance(clip, str | os.PathLike):
        return read_landmarks(clip)
    try:
        return clip if isinstance(clip, Landmarks) else Landmarks.from_arrays(clip)  # type: ignore[arg-type]
    except ClipError as error:
        raise ClipError(f"{clip_name(clip)}: {error}") from None


@lru_cache(maxsize=1)
def _read_once(path: str, stamp: object) -> Landmarks:
    """A long recording is read once for all its excerpts, and again when its `stamp` changes."""
    return read_landmarks(path)


def turned(landmarks: Landmarks, degrees: int) -> Landmarks:
    """As in the picture turned clockwise."""
    for _ in range(degrees // 90):
        (x, y, z), (width, height) = np.moveaxis(landmarks.points, -1, 0), landmarks.size
        landmarks = Landmarks(
            landmarks.time, np.stack([1 - y, x, z * width / height], -1), landmarks.size[::-1]
        )
    return landmarks
