"""The DATA folder that the page edits. It is valid for `handcue train` after every change."""

import filecmp
import hashlib
import json
import os
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from handcue.datasets import NONE, LabelledClip, gesture_name
from handcue.datasets.layout import short_name
from handcue.errors import ClipError, HandcueError
from handcue.files import write_atomically
from handcue.ui.names import checked_gesture_name, take_file_name
from handcue.video.folders import VIDEO_SUFFIXES, entries, is_picture


class NotFoundError(HandcueError):
    """The page named something that is not there, or no longer."""


@dataclass(frozen=True)
class Take:
    id: str  # changes whenever the file does; the page names takes by it and never by a path
    gesture: str
    path: Path

    @property
    def clip(self) -> LabelledClip:
        return LabelledClip(self.path, self.gesture, short_name(self.path).split("_")[0])


class Library:
    """Gestures and their takes. Whatever is not a take lives in a hidden folder, which `train` skips."""

    def __init__(self, folder: Path) -> None:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not nearest.is_dir():
            raise HandcueError(f"{nearest}: not a folder")
        if not os.access(nearest, os.W_OK):
            raise HandcueError(f"{nearest}: the folder is read-only, so no take could be saved")
        self.folder = folder
        self._private = folder / ".handcue"
        self._trash = self._private / "trash"
        self._lock = threading.RLock()

    def gestures(self) -> dict[str, list[Take]]:
        """The takes of each gesture: those named in the page in that order, and `none` last."""
        with self._lock:
            found: dict[str, list[Take]] = {name: [] for name in self._named()}
            for take in self.takes():
                found.setdefault(take.gesture, []).append(take)
        return dict(sorted(found.items(), key=lambda pair: pair[0] == NONE))

    def takes(self) -> list[Take]:
        """In the order of `handcue train`, so that both fit the same model."""
        with self._lock:
            folders = entries(self.folder) if self.folder.is_dir() else []
            return [take for folder in folders for take in _takes_in(folder)]

    def take(self, identity: str) -> Take:
        for take in self.takes():
            if take.id == identity:
                return take
        raise NotFoundError("that take is no longer there")

    def add_gesture(self, text: str) -> str:
        """A gesture gets its folder with its first take, because `train` refuses an empty one."""
        with self._changing():
            name = self._unused(text)
            self._remember([*self.gestures(), name])
        return name

    def rename_gesture(self, old: str, text: str) -> str:
        with self._changing():
            takes, names = self._takes_of(old), list(self.gestures())
            new = self._unused(text, apart_from=old)
            target = self.folder / new
            if takes:
                if target.exists() and not target.samefile(takes[0].path.parent):
                    raise HandcueError(f"{target}: a file or folder of that name is in the way")
                takes[0].path.parent.rename(target)
            for deleted in list(self._trash.glob("*/*")):  # so that undo brings a take back to it
                if deleted.name == old:
                    deleted.rename(deleted.with_name(new))
            self._remember([new if name == old else name for name in names])
        return new

    @contextmanager
    def incoming(self, file_name: str) -> Iterator[Path]:
        """A place for a video until `add_take` moves it in, so that `train` never meets half a file."""
        name = take_file_name(file_name)
        scratch = self._private / "incoming" / secrets.token_hex(8)
        with self._changing():
            scratch.mkdir(parents=True)
        try:
            yield scratch / name
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def add_take(self, gesture: str, video: Path) -> Take:
        """Move a video in. The same file sent twice, as after a lost answer, is kept once."""
        with self._changing():
            name = self._namesake(gesture) or checked_gesture_name(gesture)
            for take in self.gestures().get(name, []):
                if take.path.is_file() and filecmp.cmp(take.path, video, shallow=False):
                    return take
            return _take(name, self._move_in(video, name))

    def delete_take(self, identity: str) -> str:
        """Move it to the trash, and return the receipt that `restore` takes."""
        with self._changing():
            take = self.take(identity)
            self._remember(list(self.gestures()))  # the gesture outlives its last take
            return self._discard(take.gesture, [take])

    def delete_gesture(self, name: str) -> str:
        with self._changing():
            receipt = self._discard(name, self._takes_of(name))
            self._remember([other for other in self.gestures() if other != name])
        return receipt

    def restore(self, receipt: str) -> None:
        with self._changing():
            if not self._trash.is_dir() or receipt not in (path.name for path in entries(self._trash)):
                raise NotFoundError("that is no longer in the trash")
            for folder in entries(self._trash / receipt):
                name = self._namesake(folder.name) or folder.name
                self._remember(list(dict.fromkeys([*self.gestures(), name])))
                for clip in entries(folder):
                    self._move_in(clip, name)
            shutil.rmtree(self._trash / receipt)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except OSError as error:
                raise HandcueError(f"{self.folder}: cannot change it: {error.strerror or error}") from error

    def _takes_of(self, name: str) -> list[Take]:
        if name not in (gestures := self.gestures()):
            raise NotFoundError(f"there is no gesture called {name}")
        return gestures[name]

    def _namesake(self, text: str) -> str | None:
        """Case does not tell gestures apart, since macOS and Windows would merge their folders."""
        names, folded = self.gestures(), gesture_name(text.strip()).casefold()
        return text if text in names else next((name for name in names if name.casefold() == folded), None)

    def _unused(self, text: str, apart_from: str | None = None) -> str:
        name = checked_gesture_name(text)
        if (other := self._namesake(name)) not in (None, apart_from):
            raise HandcueError(f"there is already a gesture called {other}")
        return name

    def _move_in(self, clip: Path, gesture: str) -> Path:
        takes = self.gestures().get(gesture)
        folder = takes[0].path.parent if takes else self.folder / gesture
        folder.mkdir(exist_ok=True)
        names = (clip.name if n == 1 else f"{clip.stem}_{n}{clip.suffix}" for n in count(1))
        target = next(folder / name for name in names if not os.path.lexists(folder / name))
        shutil.move(clip, target)
        _sync(folder)
        _sync(self.folder)
        return target

    def _discard(self, gesture: str, takes: list[Take]) -> str:
        receipt = secrets.token_hex(8)
        trash = self._trash / receipt / gesture
        trash.mkdir(parents=True)
        for take in takes:
            shutil.move(take.path, trash / take.path.name)
            if not entries(take.path.parent):  # hidden files may remain, so the folder is set aside whole
                shutil.move(take.path.parent, self._trash / f".{secrets.token_hex(8)}")
        return receipt

    def _named(self) -> list[str]:
        try:
            names = json.loads((self._private / "gestures.json").read_bytes())
            return [name for name in names if name[0] != "." and Path(name).name == name]
        except (OSError, ValueError, TypeError, LookupError):
            return []  # only the order and the gestures without takes are lost

    def _remember(self, names: list[str]) -> None:
        self._private.mkdir(parents=True, exist_ok=True)
        with write_atomically(self._private / "gestures.json") as file:
            file.write(json.dumps(names).encode())


def _takes_in(folder: Path) -> list[Take]:
    takes = []
    with suppress(ClipError):  # a file, or a folder that cannot be listed, is no gesture
        for path in entries(folder):
            with suppress(OSError, ClipError):
                if any(map(is_picture, entries(path))) if path.is_dir() else _is_video(path):
                    takes.append(_take(gesture_name(folder.name), path))
    return takes


def _is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def _take(gesture: str, path: Path) -> Take:
    status = path.stat()
    stamp = repr((path.parent.name, path.name, status.st_size, status.st_mtime_ns))
    return Take(hashlib.sha256(stamp.encode()).hexdigest()[:20], gesture, path)


def _sync(folder: Path) -> None:
    """Make a rename outlast a power cut. Windows cannot open a folder, and journals renames anyway."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
