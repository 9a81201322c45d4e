"""Work for worker processes, which must be able to import it."""

import os
import signal
import time
from pathlib import Path


def shout(name):
    print("a library's chatter")
    return name.upper()


def standard_input(_):
    return os.read(0, 1)


def process_id(_):
    return os.getpid()


def crash_on_bad(name):
    if Path(name).name == "bad":
        os.kill(os.getpid(), signal.SIGKILL)
    return name


def crash_once(marker):
    if not Path(marker).exists():
        Path(marker).touch()
        crash_on_bad("bad")
    return marker


def hang(marker):
    Path(marker).touch()
    time.sleep(3600)
