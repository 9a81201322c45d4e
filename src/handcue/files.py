"""Writing a file so that it is either whole or unchanged."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from handcue.errors import HandcueError


@contextmanager
def write_atomically(path: str | os.PathLike[str], durable: bool = True) -> Iterator[BinaryIO]:
    """Yield a file that replaces `path` only if the block ends well.

    `durable` also waits for the disk, which a cache entry does not need.
    """
    target = Path(path)
    partial = target.parent / f".{secrets.token_hex(8)}.partial"
    try:
        with partial.open("xb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise HandcueError(f"{target}: cannot write it: {error.strerror or error}") from error
    finally:
        if partial.exists():
            partial.unlink()


def check_writable(path: Path) -> None:
    """Refuse now what would otherwise fail after minutes of work."""
    if path.is_dir():
        raise HandcueError(f"{path}: cannot write it: it is a folder")
    if not path.parent.is_dir():
        raise HandcueError(f"{path}: cannot write it: there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK):
        raise HandcueError(f"{path}: cannot write it: its folder is read-only")
