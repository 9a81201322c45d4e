"""A hash of what a clip holds, whatever it is called and wherever it lies."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np

from handcue.errors import ClipError
from handcue.hands.recording import Landmarks
from handcue.video.clip import Clip, Excerpt, Mirrored, Rotated, clip_name, is_folder, unreadable
from handcue.video.folders import frame_files
from handcue.video.landmarks import landmarks_of


def fingerprint(clip: Clip) -> str:
    """Hex digits that change whenever the content does. Any numeric array will do, not only frames."""
    if isinstance(clip, Mirrored):
        return hashlib.sha256(f"{fingerprint(clip.clip)} mirrored".encode()).hexdigest()
    if isinstance(clip, Rotated):
        return hashlib.sha256(f"{fingerprint(clip.clip)} rotated {clip.degrees}".encode()).hexdigest()
    if isinstance(clip, Landmarks | Mapping) and (landmarks := landmarks_of(clip)):
        return _hash_arrays([landmarks.time, landmarks.points, landmarks.size])
    if not isinstance(clip, Excerpt | str | os.PathLike):
        return _hash_arrays(clip)
    path = clip.path if isinstance(clip, Excerpt) else clip
    folder = is_folder(path)
    files = tuple(frame_files(path) if folder else [Path(path)])
    try:
        if not isinstance(clip, Excerpt):
            return _hash_files(files, folder)
        stamps = tuple((s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in map(Path.stat, files))
        whole = _hash_recording(files, folder, stamps)
    except OSError as error:
        raise unreadable(error.filename or path, error) from error
    return hashlib.sha256(f"{whole} {float(clip.start)} {float(clip.end)}".encode()).hexdigest()


def _hash_files(files: tuple[Path, ...], folder: bool) -> str:
    # Processors have instructions for SHA-256, which makes it the fastest hash in the standard library.
    digest = hashlib.sha256(b"folder" if folder else b"file")
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


@lru_cache(maxsize=256)
def _hash_recording(files: tuple[Path, ...], folder: bool, stamps: object) -> str:
    """Hash a long recording once for all its excerpts, and again when its `stamps` change."""
    return _hash_files(files, folder)


def _hash_arrays(clip: Clip) -> str:
    problem = ClipError(f"{clip_name(clip)}: expected a path, a numeric array or a list of them")
    # Hashing an iterator would use it up.
    if not isinstance(clip, Iterable) or not hasattr(clip, "__len__"):
        raise problem
    digest = hashlib.sha256(b"arrays")
    try:
        for item in clip:
            array = np.asarray(item)
            if array.dtype.kind not in "buif":
                raise problem
            digest.update(f"{array.dtype.str}{array.shape}".encode())
            digest.update(np.ascontiguousarray(array).data)
    except TypeError, ValueError:
        raise problem from None
    return digest.hexdigest()
