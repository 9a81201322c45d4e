"""Observations on disk, keyed by a clip's content. The cache only saves time: any fault in it is a miss."""

import hashlib
import io
import os
from contextlib import suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from handcue import __version__
from handcue.cues.cue import Observation
from handcue.errors import HandcueError
from handcue.files import write_atomically
from handcue.recognizer.recipes import Recipe

_DEFAULT_MEGABYTES = 4000
_DIGEST_BYTES = 32


def default_folder() -> Path:
    return Path(os.environ.get("HANDCUE_CACHE") or user_cache_path("handcue"))


class Cache:
    def __init__(self, folder: Path) -> None:
        # A subfolder of our own, so that trimming cannot touch a user's files.
        self.folder = folder / "observations"

    def key(self, content: str, recipe: Recipe, fps: float) -> str:
        return hashlib.sha256(
            repr((content, recipe, recipe.observer_version, float(fps), __version__)).encode()
        ).hexdigest()

    def get(self, key: str) -> Observation | None:
        path = self._path(key)
        try:
            entry = path.read_bytes()
        except OSError:
            return None
        if entry[:_DIGEST_BYTES] != _digest(key, entry[_DIGEST_BYTES:]):
            return None
        with suppress(OSError):
            path.touch()  # marks it as recently used
        with np.load(io.BytesIO(entry[_DIGEST_BYTES:])) as arrays:
            return dict(arrays)

    def put(self, key: str, observation: Observation) -> None:
        packed = io.BytesIO()
        np.savez(packed, allow_pickle=False, **observation)
        with suppress(OSError, HandcueError):
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            with write_atomically(self._path(key), durable=False) as file:
                file.write(_digest(key, packed.getvalue()) + packed.getvalue())

    def trim(self) -> None:
        """Delete the entries unused for longest until the rest fit the limit."""
        room = _limit()
        with suppress(OSError):
            entries = [
                (path.stat(), path)
                for end in ("observation", "partial")
                for path in self.folder.glob(f"*.{end}")
            ]
            for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
                room -= status.st_size
                if room < 0:
                    path.unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.observation"


def _digest(key: str, packed: bytes) -> bytes:
    return hashlib.sha256(key.encode() + packed).digest()


def _limit() -> float:
    setting = os.environ.get("HANDCUE_CACHE_MB") or _DEFAULT_MEGABYTES
    try:
        return float(setting) * 1e6
    except ValueError:
        raise HandcueError(f"HANDCUE_CACHE_MB must be a number of megabytes, not {setting!r}") from None
