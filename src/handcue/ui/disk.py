"""Moving and comparing takes on disk. A take is a file, or a folder of frames."""

import filecmp
import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from handcue.video.folders import entries


def move_into(folder: Path, path: Path) -> Path:
    """Nothing is ever replaced: a name that is in use gets a number."""
    folder.mkdir(parents=True, exist_ok=True)
    names = (path.name if n == 1 else f"{path.stem}_{n}{path.suffix}" for n in count(1))
    target = next(folder / name for name in names if not os.path.lexists(folder / name))
    shutil.move(path, target)
    _sync(folder)
    _sync(folder.parent)
    return target


def same_content(one: Path, other: Path) -> bool:
    if one.is_dir() and other.is_dir():
        first, second = entries(one), entries(other)
        return len(first) == len(second) and all(map(same_content, first, second, strict=True))
    return filecmp.cmp(one, other, shallow=False)


def _sync(folder: Path) -> None:
    """Make a rename outlast a power cut. Windows cannot open a folder, and journals renames anyway."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
