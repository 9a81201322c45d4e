"""What counts as a clip, and what it is called."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from handcue.arrays import Array
from handcue.errors import ClipError
from handcue.redaction import looks_like_url, without_secrets

DEFAULT_FPS = 30.0


@dataclass(frozen=True)
class Excerpt:
    """The frames of a file or folder from `start` up to `end`, in seconds from its first frame."""

    path: str | os.PathLike[str]
    start: float
    end: float

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end:
            raise ClipError(f"{clip_name(self)}: an excerpt starts at 0 or later and ends after its start")


@dataclass(frozen=True)
class Mirrored:
    """A clip with left and right swapped."""

    clip: "Clip"


# A video file, a folder of frames, a part of either, or RGB frames as (time, height, width, 3).
Clip = str | os.PathLike[str] | Excerpt | Mirrored | Array | Sequence[Array]


def clip_name(clip: Clip) -> str:
    """What messages call a clip."""
    if isinstance(clip, Mirrored):
        return clip_name(clip.clip)
    if isinstance(clip, Excerpt):
        return f"{os.fspath(clip.path)} [{clip.start:.9g}-{clip.end:.9g} s]"
    if not isinstance(clip, str | os.PathLike):
        return "array of frames"
    return without_secrets(os.fspath(clip))


def is_folder(path: str | os.PathLike[str]) -> bool:
    """Whether a clip on disk is a folder or a file. Anything else, such as a pipe, is a ClipError."""
    name = os.fspath(path)
    if looks_like_url(name):
        raise ClipError(f"{clip_name(name)}: a clip is a file or a folder; only watch takes a URL")
    try:
        if not name or not Path(name).exists():
            raise ClipError(f"{name}: no such file or folder")
        if not (Path(name).is_dir() or Path(name).is_file()):
            raise ClipError(f"{name}: not a file or a folder")
        return Path(name).is_dir()
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: str | os.PathLike[str], error: OSError) -> ClipError:
    return ClipError(f"{os.fspath(path)}: cannot read it: {error.strerror or error}")
