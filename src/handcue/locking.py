"""Taking turns with other processes at a file that each reads, changes and replaces."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait for the turn. Nothing is left on disk, and a holder that is killed lets go."""
    descriptor = _acquire(Path(os.path.realpath(path)))
    try:
        yield
    finally:
        os.close(descriptor)


def _acquire(path: Path) -> int:
    if sys.platform == "win32":
        lock = path.with_name(f".{path.name}.lock")
        while True:
            with suppress(FileExistsError):
                return os.open(lock, os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)  # deleted as it closes
            time.sleep(0.05)
    else:
        import fcntl

        folder = os.open(path.parent, os.O_RDONLY)  # a lock on the file would go when it is replaced
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(folder, fcntl.LOCK_EX)
        return folder
