"""The DATA folder that the page edits. It is valid for `handcue train` after every change."""

import hashlib
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from handcue.datasets import NONE, LabelledClip, gesture_name
from handcue.datasets.layout import is_clip, person_of
from handcue.errors import ClipError, HandcueError
from handcue.files import write_atomically
from handcue.ui.disk import move_into, same_content
from handcue.ui.names import LONGEST_NAME, checked_gesture_name, take_file_name, take_folder_name
from handcue.ui.roster import default_id, new_id, read_roster, write_roster
from handcue.video.folders import entries

_OWNER = ".gesture"  # in the trash, beside what was deleted: the identifier of its gesture


class NotFoundError(HandcueError):
    """The page named something that is not there, or no longer."""


@dataclass(frozen=True)
class Take:
    id: str  # changes whenever the file does; the page names takes by it and never by a path
    gesture: str
    path: Path

    @property
    def clip(self) -> LabelledClip:
        return LabelledClip(self.path, self.gesture, person_of(self.path))


@dataclass(frozen=True)
class Gesture:
    id: str
    name: str
    takes: list[Take]


class Library:
    """Gestures and their takes. Whatever is not a take lives in a hidden folder, which `train` skips.

    Where a method takes a `gesture_id` beside a name, the identifier decides: the name may be out of date.
    """

    def __init__(self, folder: Path) -> None:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not nearest.is_dir():
            raise HandcueError(f"{nearest}: not a folder")
        if not os.access(nearest, os.W_OK):
            raise HandcueError(f"{nearest}: the folder is read-only, so no take could be saved")
        self.folder = folder
        self._private = folder / ".handcue"
        self._roster = self._private / "gestures.json"
        self._trash = self._private / "trash"
        self._aside = self._private / "aside"
        self._lock = threading.RLock()

    def survey(self) -> list[Gesture]:
        """Those named in the page in that order, and `none` last."""
        ids, takes = self._look()
        gestures = {name: Gesture(identity, name, []) for name, identity in ids.items()}
        for take in takes:
            gestures[take.gesture].takes.append(take)
        return sorted(gestures.values(), key=lambda gesture: gesture.name == NONE)

    def takes(self) -> list[Take]:
        """In the order of `handcue train`, so that both fit the same model."""
        return self._look()[1]

    def take(self, identity: str) -> Take:
        for take in self.takes():
            if take.id == identity:
                return take
        raise NotFoundError("that take is no longer there")

    def add_gesture(self, text: str) -> str:
        """A gesture gets its folder with its first take, because `train` refuses an empty one."""
        with self._changing():
            return self._enrol(self._unused(text), new_id()).name

    def rename_gesture(self, old: str, text: str, gesture_id: str | None = None) -> str:
        with self._changing():
            gesture, ids = self._existing(old, gesture_id), self._ids()
            new = self._unused(text, apart_from=gesture.name)
            source, target = self._folder_of(gesture), self.folder / new
            if source.is_dir():
                if target.exists() and not target.samefile(source):
                    raise HandcueError(f"{target}: a file or folder of that name is in the way")
                source.rename(target)
            write_roster(self._roster, {new if name == gesture.name else name: ids[name] for name in ids})
        return new

    @contextmanager
    def incoming(self, name: str, frames: bool = False) -> Iterator[Path]:
        """A place for a take until `add_take` moves it in, so that `train` never meets half a file."""
        safe_name = take_folder_name(name) if frames else take_file_name(name)
        scratch = self._private / "incoming" / new_id()
        with self._changing():
            scratch.mkdir(parents=True)
        try:
            yield scratch / safe_name
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def add_take(self, gesture: str, clip: Path, gesture_id: str | None = None) -> Take:
        """Move a clip in. The same one sent twice, as after a lost answer, is kept once."""
        with self._changing():
            home = self._home(gesture, gesture_id)
            for take in home.takes:
                if same_content(take.path, clip):
                    return take
            return self._move_in(clip, home)

    def move_take(self, identity: str, gesture: str, gesture_id: str | None = None) -> Take:
        with self._changing():
            take, home = self.take(identity), self._home(gesture, gesture_id)
            if take.gesture == home.name:
                return take
            with self._taking_from(self._existing(take.gesture)):
                return self._move_in(take.path, home)

    def delete_take(self, identity: str) -> str:
        """Move it to the trash, and return the receipt that `restore` takes."""
        with self._changing():
            take = self.take(identity)
            return self._discard(self._existing(take.gesture), [take])

    def delete_gesture(self, name: str, gesture_id: str | None = None) -> str:
        with self._changing():
            gesture = self._existing(name, gesture_id)
            receipt = self._discard(gesture, gesture.takes)
            write_roster(self._roster, {n: each for n, each in self._ids().items() if n != gesture.name})
        return receipt

    def keep_in_trash(self, gesture: str, clip: Path) -> None:
        """For a recording that was cut into takes, in case a cut was wrong."""
        with self._changing():
            move_into(self._trash / new_id() / gesture, clip)

    def restore(self, receipt: str) -> str:
        """Put deleted takes back into their gesture, and return the name that it has now."""
        with self._changing():
            known = receipt in (path.name for path in _entries_if_any(self._trash))
            if not known or not (deleted := entries(self._trash / receipt)):
                raise NotFoundError("that is no longer in the trash")
            folder, owner = deleted[0], self._trash / receipt / _OWNER
            gesture_id = owner.read_text() if owner.exists() else default_id(folder.name)
            home = self._find(folder.name, gesture_id) or self._bring_back(folder.name, gesture_id)
            for clip in entries(folder):
                self._move_in(clip, home)
            shutil.rmtree(self._trash / receipt)
        return home.name

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except OSError as error:
                raise HandcueError(f"{self.folder}: cannot change it: {error.strerror or error}") from error

    def _look(self) -> tuple[dict[str, str], list[Take]]:
        with self._lock:
            folders = _entries_if_any(self.folder)
            clips = [(gesture_name(each.name), clip) for each in folders for clip in _clips_in(each)]
            ids = read_roster(self._roster, (name for name, _ in clips))
            takes = []
            for name, clip in clips:
                with suppress(OSError):  # another program has just removed it
                    takes.append(_take(name, ids[name], clip))
            return ids, takes

    def _ids(self) -> dict[str, str]:
        return self._look()[0]

    def _find(self, text: str, gesture_id: str | None = None) -> Gesture | None:
        """Case does not tell gestures apart, since macOS and Windows would merge their folders."""
        gestures, folded = self.survey(), gesture_name(text.strip()).casefold()
        if gesture_id:
            return next((each for each in gestures if each.id == gesture_id), None)
        alike = [each for each in gestures if each.name == text or each.name.casefold() == folded]
        return min(alike, key=lambda each: each.name != text, default=None)

    def _existing(self, name: str, gesture_id: str | None = None) -> Gesture:
        if not (gesture := self._find(name, gesture_id)):
            raise NotFoundError(f"there is no gesture called {name}")
        return gesture

    def _home(self, name: str, gesture_id: str | None) -> Gesture:
        """The gesture that a take is meant for, which is made if it is not there."""
        found = self._find(name, gesture_id)
        return found or self._bring_back(checked_gesture_name(name), gesture_id or new_id())

    def _bring_back(self, name: str, gesture_id: str) -> Gesture:
        """Another gesture may have taken the name. The two are kept apart, but there is only one `none`."""
        if name == NONE and (none := self._find(NONE)):
            return none
        names = (name if n == 1 else f"{name[: LONGEST_NAME - 4]} {n}" for n in count(1))
        return self._enrol(next(each for each in names if not self._find(each)), gesture_id)

    def _unused(self, text: str, apart_from: str | None = None) -> str:
        name = checked_gesture_name(text)
        if (other := self._find(name)) and other.name != apart_from:
            raise HandcueError(f"there is already a gesture called {other.name}")
        return name

    def _enrol(self, name: str, gesture_id: str) -> Gesture:
        write_roster(self._roster, self._ids() | {name: gesture_id})
        return Gesture(gesture_id, name, [])

    def _folder_of(self, gesture: Gesture) -> Path:
        return gesture.takes[0].path.parent if gesture.takes else self.folder / gesture.name

    def _move_in(self, clip: Path, gesture: Gesture) -> Take:
        folder = self._folder_of(gesture)
        if not os.path.lexists(folder) and (waiting := _entries_if_any(self._aside / gesture.id)):
            shutil.move(waiting[0], folder)
        return _take(gesture.name, gesture.id, move_into(folder, clip))

    @contextmanager
    def _taking_from(self, gesture: Gesture) -> Iterator[None]:
        """`train` refuses a folder with no takes, so one is set aside, notes and all, until it gets one."""
        write_roster(self._roster, self._ids())  # the gesture outlives its last take
        yield
        for folder in {self._folder_of(gesture), *(take.path.parent for take in gesture.takes)}:
            if folder.is_dir() and not _clips_in(folder):
                move_into(self._aside / gesture.id, folder)

    def _discard(self, gesture: Gesture, takes: list[Take]) -> str:
        receipt = new_id()
        trash = self._trash / receipt / gesture.name
        trash.mkdir(parents=True)
        with write_atomically(trash.with_name(_OWNER)) as file:
            file.write(gesture.id.encode())
        with self._taking_from(gesture):
            for take in takes:
                move_into(trash, take.path)
        return receipt


def _entries_if_any(folder: Path) -> list[Path]:
    return entries(folder) if folder.is_dir() else []


def _clips_in(folder: Path) -> list[Path]:
    clips = []
    with suppress(ClipError):  # a file, or a folder that cannot be listed, is no gesture
        for path in entries(folder):
            with suppress(OSError, ClipError):
                if is_clip(path):
                    clips.append(path)
    return clips


def _take(gesture: str, gesture_id: str, path: Path) -> Take:
    status = path.stat()
    stamp = ascii((gesture_id, path.name, status.st_size, status.st_mtime_ns))
    return Take(hashlib.sha256(stamp.encode()).hexdigest()[:20], gesture, path)
