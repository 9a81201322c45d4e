"""Reading a user's text, and writing a file so that it is either whole or unchanged."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from handcue.errors import HandcueError

PARTIAL = ".partial"  # the end of an unfinished file's name
_OPEN_FILES = Path("/proc/self/fd")


@dataclass(frozen=True)
class FileKind:
    """What an output may replace: a file with one of these suffixes, or that starts as `signature` says."""

    name: str
    suffixes: tuple[str, ...]
    signature: bytes | None = None  # a regular expression


MODEL_FILE = FileKind("a model", (".handcue",), rb"PK\x03\x04.{26}header\.npy")
MP4_FILE = FileKind("an MP4 video", (".mp4",), rb"....ftypisom")
LANDMARK_FILE = FileKind("a landmark recording", (".npz",))
HTML_FILE = FileKind("an HTML page", (".html", ".htm"), rb"(?i)<!doctype html")


def read_text(path: str | os.PathLike[str]) -> str:
    """A text file that a user wrote."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise HandcueError(f"{os.fspath(path)}: not UTF-8 text; save it with the encoding UTF-8") from error
    except OSError as error:
        raise HandcueError(f"{os.fspath(path)}: cannot read it: {error.strerror or error}") from None


def exists(path: str | os.PathLike[str]) -> bool:
    """Raises what else is wrong, such as a missing permission. `Path.exists` would only say no."""
    try:
        Path(path).stat()
    except FileNotFoundError, NotADirectoryError, ValueError:
        return False
    return True


@contextmanager
def write_atomically(
    path: str | os.PathLike[str], durable: bool = True, kind: FileKind | None = None
) -> Iterator[BinaryIO]:
    """Yield a file that replaces `path` only if the block ends well.

    `durable` also waits for the disk, which a cache entry does not need. Give the `kind` wherever the
    user chooses the name.
    """
    target = Path(os.path.realpath(path))  # a link keeps pointing at the file
    partial = target.parent / f".{secrets.token_hex(8)}{PARTIAL}"
    try:
        _check_replaceable(Path(path), kind)
        nameless = _open_nameless(target.parent)
        with nameless or partial.open("xb") as file:
            yield file
            file.flush()
            if durable:
                os.fsync(file.fileno())
            if nameless:
                with suppress(FileExistsError):
                    _give_name(file, target)
                    return
                _give_name(file, partial)
        with suppress(OSError):
            shutil.copymode(target, partial)  # a private file stays private
        partial.replace(target)
    except OSError as error:
        raise _cannot_write(path, error.strerror or error) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def check_writable(path: Path, kind: FileKind) -> None:
    """Refuse now what would otherwise fail after minutes of work."""
    try:
        _check_replaceable(path, kind)
        if not path.parent.is_dir():
            raise _cannot_write(path, f"there is no folder {path.parent}")
    except OSError as error:
        raise _cannot_write(path, error.strerror) from error
    if not os.access(Path(os.path.realpath(path)).parent, os.W_OK):
        raise _cannot_write(path, "its folder is read-only")


def check_not_input(output: Path, read: str | Path, title: str) -> None:
    """Refuse to write over a file that the same command reads. `title` names that one in the message."""
    if output.resolve() == Path(read).resolve():
        raise HandcueError(f"{output}: writing it would overwrite {title}; give another name")


def _check_replaceable(path: Path, kind: FileKind | None) -> None:
    """Renaming would replace anything, even a device, a protected file or one named by mistake."""
    if exists(path):
        if not path.is_file():
            raise _cannot_write(path, "it is a folder" if path.is_dir() else "it is not an ordinary file")
        if not os.access(path, os.W_OK):
            raise _cannot_write(path, "it is read-only")
        if kind and not _is_of_kind(path, kind):
            raise HandcueError(f"{path}: this is not {kind.name}, so it is not overwritten")


def _is_of_kind(path: Path, kind: FileKind) -> bool:
    """An empty file, as `mktemp` makes, is of any kind."""
    if Path(os.path.realpath(path)).suffix.lower() in kind.suffixes:
        return True
    with path.open("rb") as file:
        start = file.read(64)
    return not start or bool(kind.signature and re.match(kind.signature, start, re.S))


def _open_nameless(folder: Path) -> BinaryIO | None:
    """A file that vanishes if the process is killed. Only Linux has them, and not on every file system."""
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


def _give_name(file: BinaryIO, path: Path) -> None:
    # Python follows the link to the open file only when given a folder's descriptor; its value goes unused.
    os.link(_OPEN_FILES / str(file.fileno()), path, src_dir_fd=file.fileno())


def _cannot_write(path: str | os.PathLike[str], cause: object) -> HandcueError:
    return HandcueError(f"{os.fspath(path)}: cannot write it: {cause}")
