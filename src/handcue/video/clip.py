"""What counts as a clip, and what it is called."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from handcue.arrays import Array
from handcue.errors import ClipError
from handcue.files import exists
from handcue.hands.recording import Landmarks
from handcue.redaction import looks_like_url, without_secrets
from handcue.video.views import check_rotation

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

    clip: Clip


@dataclass(frozen=True)
class Rotated:
    """A clip turned clockwise by 90, 180 or 270 degrees, from a camera that is mounted that way."""

    clip: Clip
    degrees: int

    def __post_init__(self) -> None:
        check_rotation(self.degrees)


# The path of a video, a photo, a folder of frames or a landmark recording; a part or a view of one; RGB
# frames as (time, height, width, 3); or a landmark recording's arrays.
Clip = (
    str
    | os.PathLike[str]
    | Excerpt
    | Mirrored
    | Rotated
    | Array
    | Sequence[Array]
    | Landmarks
    | Mapping[str, Array]
)


def viewed(clip: Clip, rotate: int = 0, mirror: bool = False) -> Clip:
    """The clip turned, and then flipped."""
    clip = Rotated(clip, rotate) if rotate else clip
    return Mirrored(clip) if mirror else clip


def with_context(clip: Clip, seconds: float) -> tuple[Clip, float, float]:
    """An excerpt with what lies around it, and where the excerpt starts and ends in that."""
    if isinstance(clip, Mirrored | Rotated):
        inner, start, end = with_context(clip.clip, seconds)
        return replace(clip, clip=inner), start, end
    if not isinstance(clip, Excerpt):
        return clip, 0.0, math.inf
    first = max(clip.start - seconds, 0)
    return Excerpt(clip.path, first, clip.end + seconds), clip.start - first, clip.end - first


def without_span(clip: Clip) -> tuple[Clip, tuple[float, float] | None]:
    """The whole recording that a clip is part of, seen the same way, and which part. None for all of it."""
    if isinstance(clip, Mirrored | Rotated):
        inner, span = without_span(clip.clip)
        return replace(clip, clip=inner), span
    return (clip.path, (clip.start, clip.end)) if isinstance(clip, Excerpt) else (clip, None)


def clip_name(clip: Clip) -> str:
    """What messages call a clip."""
    if isinstance(clip, Mirrored | Rotated):
        return clip_name(clip.clip)
    if isinstance(clip, Excerpt):
        return f"{os.fspath(clip.path)} [{clip.start:.9g}-{clip.end:.9g} s]"
    if not isinstance(clip, str | os.PathLike):
        return "arrays of landmarks" if isinstance(clip, Landmarks | Mapping) else "array of frames"
    return without_secrets(os.fspath(clip))


def is_folder(path: str | os.PathLike[str]) -> bool:
    """Whether a clip on disk is a folder or a file. Anything else, such as a pipe, is a ClipError."""
    name = os.fspath(path)
    if looks_like_url(name):
        raise ClipError(f"{clip_name(name)}: a clip is a file or a folder; only watch takes a URL")
    try:
        if not name or not exists(name):
            raise ClipError(f"{name}: no such file or folder")
        if not (Path(name).is_dir() or Path(name).is_file()):
            raise ClipError(f"{name}: not a file or a folder")
        return Path(name).is_dir()
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: str | os.PathLike[str], error: OSError) -> ClipError:
    return ClipError(f"{os.fspath(path)}: cannot read it: {error.strerror or error}")
