"""Taking turns with other processes at a file that each reads, changes and replaces."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait for the turn. Nothing is left on disk, and a holder that is killed lets go."""
    with ExitStack() as held:
        # Some network file systems have no locks. If the folder is out of reach, the write will say so.
        with suppress(OSError):
            _acquire(Path(os.path.realpath(path)), held)
        yield


def _acquire(path: Path, held: ExitStack) -> None:
    if sys.platform == "win32":
        # Windows deletes the lock file when its holder closes it or dies.
        lock, refusals = path.with_name(f".{path.name}.lock"), 0
        while refusals < 20:
            try:
                held.callback(os.close, os.open(lock, os.O_CREAT | os.O_EXCL | os.O_TEMPORARY))
                return
            except (FileExistsError, PermissionError) as error:
                # A file that is being deleted refuses for a moment. A read-only folder always does.
                refusals += isinstance(error, PermissionError)
                time.sleep(0.05)
    else:
        import fcntl

        folder = os.open(path.parent, os.O_RDONLY)  # a lock on the file would go when it is replaced
        held.callback(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX)
