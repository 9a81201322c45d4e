"""Observations on disk, keyed by a clip's content. The cache only saves time: any fault in it is a miss."""

import hashlib
import json
import math
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from handcue import __version__
from handcue.arrays import Arrays
from handcue.errors import HandcueError
from handcue.files import PARTIAL, write_atomically

_DEFAULT_MEGABYTES = 4000
_SPARE_BYTES = 100 * 10**6  # of the disk, which the cache leaves for the model
_TRIM_EVERY = 0.05  # of the limit, in bytes written
_ABANDONED_SECONDS = 3600
_DIGEST_BYTES = 32
_ENTRY = ".observation"


def default_folder() -> Path:
    return Path(os.environ.get("HANDCUE_CACHE") or user_cache_path("handcue"))


class Cache:
    """Any number of processes may share one: entries appear whole, and nothing is locked."""

    def __init__(self, folder: Path) -> None:
        # A subfolder of our own, so that trimming cannot touch a user's files.
        self.folder = folder / "observations"
        self._limit = _limit()

    def key(self, content: str, observer: str, fps: float) -> str:
        """`observer` names everything but the clip and its rate that decides the observation."""
        return hashlib.sha256(repr((content, observer, float(fps), __version__)).encode()).hexdigest()

    def get(self, key: str) -> Arrays | None:
        path = self._path(key)
        try:
            entry = path.read_bytes()
        except OSError:
            return None
        packed = entry[_DIGEST_BYTES:]
        if entry[:_DIGEST_BYTES] != _digest(key, packed):
            return None
        with suppress(OSError):
            os.utime(path)  # marks it as recently used
        return _unpack(packed)

    def put(self, key: str, observation: Arrays) -> None:
        packed = _pack(observation)
        with suppress(OSError, HandcueError):
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            if shutil.disk_usage(self.folder).free > _SPARE_BYTES + len(packed):
                with write_atomically(self._path(key), durable=False) as file:
                    file.write(_digest(key, packed) + packed)
        # Trim about once for every _TRIM_EVERY of the limit that is written. Processes share no counter, so
        # each write trims with a chance that follows its size, and the key serves as the random number.
        if int(key[:8], 16) / 16**8 * _TRIM_EVERY * self._limit < len(packed):
            self.trim()

    def trim(self) -> None:
        """Delete the entries unused for longest until the rest fit the limit."""
        entries = []
        with suppress(OSError), os.scandir(self.folder) as listing:
            for each in listing:
                with suppress(OSError):  # another process may just have deleted it
                    status = each.stat()
                    if each.name.endswith(_ENTRY):
                        entries.append((status.st_mtime, status.st_size, each.name))
                    elif each.name.endswith(PARTIAL) and time.time() - status.st_mtime > _ABANDONED_SECONDS:
                        Path(each).unlink()
        room = self._limit
        for _, size, name in sorted(entries, reverse=True):
            room -= size
            if room < 0:
                with suppress(OSError):
                    (self.folder / name).unlink()

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}{_ENTRY}"


def _pack(observation: Arrays) -> bytes:
    """A line of JSON, then the arrays' bytes. An .npz of many small arrays is far slower to read."""
    layout = [(name, array.dtype.str, array.shape) for name, array in observation.items()]
    return b"".join(
        [json.dumps(layout).encode(), b"\n", *(array.tobytes() for array in observation.values())]
    )


def _unpack(packed: bytes) -> Arrays:
    observation, start = {}, packed.index(b"\n") + 1
    for name, kind, shape in json.loads(packed[:start]):
        observation[name] = np.frombuffer(packed, kind, math.prod(shape), start).reshape(shape).copy()
        start += observation[name].nbytes
    return observation


def _digest(key: str, packed: bytes) -> bytes:
    """It covers the key, so an entry under another's name is a miss too."""
    return hashlib.sha256(f"{key}{_ENTRY}".encode() + packed).digest()


def _limit() -> float:
    setting = os.environ.get("HANDCUE_CACHE_MB") or _DEFAULT_MEGABYTES
    with suppress(ValueError):
        if float(setting) >= 0:
            return float(setting) * 1e6
    raise HandcueError(f"HANDCUE_CACHE_MB must be a number of megabytes, not {setting!r}")
