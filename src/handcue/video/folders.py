"""What a folder holds, in natural order and without the files that operating systems add."""

import os
import re
from pathlib import Path

from handcue.errors import ClipError
from handcue.files import exists
from handcue.hands import recording
from handcue.video.clip import unreadable

PICTURE_SUFFIXES = frozenset([".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"])
VIDEO_SUFFIXES = frozenset(
    {".3gp", ".asf", ".avi", ".flv", ".gif", ".h264", ".h265", ".hevc", ".m2ts", ".m4v", ".mjpeg", ".mjpg"}
    | {".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts", ".webm", ".wmv", ".y4m"}
)
_LITTER = frozenset({"__MACOSX", "__pycache__", "@eaDir", "$RECYCLE.BIN", "System Volume Information"})


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts `frame2` before `Frame10`."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name


def entries(folder: str | os.PathLike[str]) -> list[Path]:
    try:
        found = [path for path in Path(folder).iterdir() if path.name[0] != "." and path.name not in _LITTER]
        for path in found:
            exists(path)  # or a folder that is out of reach would pass for a stray file
    except OSError as error:
        raise unreadable(folder, error) from error
    return sorted(found, key=lambda path: (natural_order(path.stem), path.name))


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def is_clip_file(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES | PICTURE_SUFFIXES | {recording.SUFFIX}


def recordings(folder: str | os.PathLike[str]) -> list[Path]:
    """The videos and landmark recordings in a folder and below it. Links to folders are not followed."""
    found = []
    for path in entries(folder):
        if path.is_dir():
            found += [] if path.is_symlink() else recordings(path)
        elif is_clip_file(path) and not is_picture(path):
            found.append(path)
    return found


def frame_files(folder: str | os.PathLike[str]) -> list[Path]:
    files = [path for path in entries(folder) if is_picture(path)]
    if not files:
        raise ClipError(f"{os.fspath(folder)}: a folder of frames must hold pictures, and this has none")
    return files
