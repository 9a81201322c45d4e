"""Users' text as the names of folders and files."""

import re
import unicodedata
from pathlib import Path
from tempfile import TemporaryDirectory

from handcue.datasets import gesture_name
from handcue.errors import HandcueError
from handcue.video.folders import entries, is_clip_file

LONGEST_NAME = 60


def checked_gesture_name(text: str) -> str:
    """The name, if a folder of exactly that name would be read back as a gesture."""
    name = gesture_name(text.strip())
    if not name:
        raise HandcueError("a gesture needs a name")
    if len(name) > LONGEST_NAME:
        raise HandcueError(f"a gesture's name has at most {LONGEST_NAME} characters")
    if name.startswith(".") or any(c in "/\\" or unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise HandcueError(
            "a gesture's name is a folder's name: no slashes, no control characters and no dot in front"
        )
    if not _survives_as_folder(name):
        raise HandcueError(f"{name}: this system cannot use it as a folder's name")
    return name


def take_file_name(given: str) -> str:
    """An upload's name, reduced to what any file system takes. It still starts with the person."""
    path = Path(re.split(r"[/\\]", given)[-1])
    if not is_clip_file(path):
        raise HandcueError(f"{path.name or 'the file'}: not a video or a photo, such as .mp4, .mov or .jpg")
    return take_folder_name(path.stem) + path.suffix.lower()


def take_folder_name(given: str) -> str:
    name = re.sub(r"[^\w .()-]", "-", unicodedata.normalize("NFC", given))[:LONGEST_NAME].strip(". ")
    return name or "take"


def _survives_as_folder(name: str) -> bool:
    """Ask the system: each has its own forbidden characters and reserved names."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        if folder.parent != Path(scratch):  # a drive letter, on Windows
            return False
        try:
            folder.mkdir()
        except OSError, UnicodeError:
            return False
        return [gesture_name(path.name) for path in entries(scratch)] == [name]
